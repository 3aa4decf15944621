#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace leveldb {
class RandomAccessFile;
class Table;
} // namespace leveldb

namespace gs {

class InputFile;

using TableEntries = std::map<std::string, std::string>;

/// The sorted file of keys and values that both versions of checkpoints are built on. Damage throws.
class SortedTable {
public:
    static bool recognises(const InputFile& file);
    static std::string encode(const TableEntries& entries);

    explicit SortedTable(std::filesystem::path file);
    ~SortedTable();

    std::optional<std::string> find(std::string_view key) const;
    TableEntries entries() const;
    [[noreturn]] void failAsDamaged(std::string_view detail) const;

private:
    /// Visits the entries from `key` on, while the visitor returns true.
    void scan(std::string_view key, const std::function<bool(std::string_view, std::string_view)>& visit) const;

    std::filesystem::path m_path;
    std::unique_ptr<leveldb::RandomAccessFile> m_file;
    std::unique_ptr<leveldb::Table> m_table;
};

} // namespace gs
