#pragma once

#include "engine/io/checkpoints/slice.h"

#include <filesystem>

namespace gs {

/// Turns a file's name into the path to open, or throws if that file is out of bounds.
using PathGuard = std::function<std::filesystem::path(const std::string&)>;

/// A checkpoint of either version, open for reading.
class Checkpoint {
public:
    /// A V2 checkpoint's prefix, or a V1 checkpoint's file, prefix of shards or wildcard pattern.
    static std::unique_ptr<Checkpoint> open(const std::string& prefix, const PathGuard& guard);
    static bool exists(const std::filesystem::path& prefix);
    /// Every name that open() may ask its guard about.
    static std::vector<std::filesystem::path> namesOf(const std::filesystem::path& prefix);
    /// The prefix of the checkpoint that the file is part of, going by its name.
    static std::filesystem::path prefixOf(const std::filesystem::path& file);

    virtual ~Checkpoint() = default;

    /// A whole tensor, or the part that a slice text asks for (see Slice::parse), which may span saved parts.
    Tensor read(const std::string& name, std::string_view slice = {}) const;

protected:
    struct Part {
        Slice slice;
        std::function<Tensor()> load;
    };
    struct Entry {
        DType dtype = DType::Invalid;
        Shape shape;
        std::vector<Part> parts;
    };

    virtual std::optional<Entry> find(const std::string& name) const = 0;

private:
    std::string m_prefix;
};

struct SavedTensor {
    std::string name;
    std::string slice; ///< Empty for a whole tensor.
    Tensor value;

    /// Throws unless the value has the slice's shape.
    Slice box() const;
};

// V2 checkpoints, which TensorFlow calls bundles.
std::unique_ptr<Checkpoint> openBundle(const std::string& prefix, const PathGuard& guard);
void writeBundle(const std::string& prefix, std::span<const SavedTensor> tensors);
/// Makes one bundle of several, which are used up.
void mergeBundles(std::span<const std::string> prefixes, const std::string& merged);
std::string bundleDataFile(const std::string& prefix, int shard, int shardCount);

// V1 checkpoints.
std::unique_ptr<Checkpoint> openSliceTables(const std::vector<std::filesystem::path>& files);
void writeSliceTable(const std::filesystem::path& file, std::span<const SavedTensor> tensors);

} // namespace gs
