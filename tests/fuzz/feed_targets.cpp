// What users feed: typed values, arrays, tables, pictures and sounds.

#include "engine/io/feed.h"
#include "engine/io/files.h"
#include "engine/io/media/image.h"
#include "engine/io/media/wav.h"
#include "engine/io/npy.h"
#include "engine/tensor/text.h"
#include "tests/fuzz/targets.h"

namespace gs::fuzz {
namespace {

namespace fs = std::filesystem;

const std::vector<FeedTarget> tensors{
    {"x"},
    {"x", DType::String, {unknownDim}},
    {"x", DType::Float32, {unknownDim, 4, 4, 3}},
    {"x", DType::Int16, {unknownDim, 2}},
    {"x", DType::Complex64, {}},
};

/// Passes if it suits any tensor of numbers. A string can hold whatever there is.
void feed(const std::string& text, const fs::path& folder)
{
    int fits = 0;
    for (const FeedTarget& target : tensors)
        fits += succeeds([&] { tensorText(readFeed(text, target, folder)); }) && isNumeric(target.dtype);
    require(fits > 0, "it fits no tensor");
}

auto feedingFile(const std::string& name)
{
    return [=](std::string_view input) { feed('@' + name, scratchFile("feeds/" + name, input).parent_path()); };
}

/// The pictures or sounds that a recorded case decodes.
Seeds filesFedTo(std::initializer_list<const char*> cases)
{
    constexpr size_t shortestFile = 30;
    Seeds seeds;
    for (const char* name : cases) {
        for (const auto& [key, array] : readNpz(fs::path("corpus/recorded") / name / "arrays.npz")) {
            if (array.dtype() == DType::String && array.size() == 1 && array.item<std::string>().size() > shortestFile)
                seeds.push_back(array.item<std::string>());
        }
    }
    return seeds;
}

Seeds pictures()
{
    const Tensor pixels = readFeed("random?shape=9,9,3", {"", DType::UInt8});
    Seeds seeds = filesFedTo({"DecodeBmp", "DecodeGif", "DecodeJpeg", "DecodePng"});
    seeds.insert(seeds.end(), {encodePng(pixels), encodeJpeg(pixels, {.progressive = true})});
    return seeds;
}

void decodePicture(std::string_view bytes)
{
    succeeds([&] { decodeImage(bytes, {.channels = 1, .sixteenBits = true, .withQuirks = true, .shrinkBy = 2}); });
    succeeds([&] { decodeImage(bytes, {.allowTruncated = true, .crop = std::array<int64_t, 4>{1, 2, 3, 4}}); });
    decodeImage(bytes);
    feedingFile("picture")(bytes);
}

Seeds sounds()
{
    Seeds seeds = filesFedTo({"DecodeWav"});
    seeds.push_back(encodeWav(readFeed("random?shape=20,2", {"", DType::Float32}), 8000));
    return seeds;
}

Seeds arrays()
{
    Seeds seeds;
    const fs::path file = scratchFile("seed/array.npy", "");
    for (const DType dtype : {DType::Float32, DType::Int16, DType::Bool, DType::Complex128, DType::String}) {
        writeNpy(file, readFeed(dtype == DType::String ? R"([["a", "bcde"]])" : "ones?shape=2,3", {"", dtype}));
        seeds.push_back(readFile(file));
    }
    const auto variant = [&](std::string seed, std::string_view from, std::string_view to) {
        seeds.push_back(seed.replace(seed.find(from), from.size(), to));
    };
    variant(seeds[0], "False", "True ");
    variant(seeds[3], "<", ">");
    variant(seeds[4], "|S4", "<U1");
    return seeds;
}

const Seeds tables{
    "a,b\n1,2\n3,4\n",
    "Title\n\n# remark\n\"a\";b\n1,5;(2)\n1.003,25;4%\nTotal;6\n",
    ",x,y\r\n0,$3,TRUE\r\n1,\"1,000\",FALSE\r\n",
    "1 2  3\n4 5 nan\n",
    "| a | b |\n| 1 | 2e3 |\n",
    std::string("\xff\xfe"
                "1\0\t\0"
                "2\0\n\0",
                10),
};

const Seeds typedFeeds{
    "-1.5e3",
    "1+2j",
    "[[1, 2], [3, 4]]",
    "[[1. 2.]\n [nan -inf]]",
    R"([b'a\x00', "\u00e9\n"])",
    "range(1, 7, 2)?shape=3,1",
    "linspace(-3, 3, 48)",
    "random(7)?shape=8,2&scale=-1..1",
    "normal(2)",
    "zeros",
    "cells(a\tb\n1\t2)?header=yes&columns=b,1",
    R"(example(age=41, weight=72.5, town="Oslo", ids=[1, 2]; age=7))",
    "@table?columns=1-2&rows=0:2&delimiter=comma&decimal=point",
    "@table?as=lines&rows=::-1",
    "@picture?fit=crop&resize=4x4&method=nearest&order=bgr&scale=-1..1&mean=1,2,3&std=2",
    "@sound?channel=mix&length=30",
    "@array?rows=1",
    "@records?rows=0",
};

void feedTyped(std::string_view text)
{
    static const fs::path folder = [] {
        scratchFile("typed/picture", pictures().back());
        scratchFile("typed/sound", sounds().back());
        scratchFile("typed/array", arrays().front());
        scratchFile("typed/records", smallFiles({"corpus"}, "*tfevents*").front());
        return scratchFile("typed/table", tables.front()).parent_path();
    }();
    require(text.find('@') == text.npos || text.find_first_of("/%") == text.npos, "it may name a file elsewhere");
    feed(std::string(text), folder);
}

} // namespace

std::vector<Target> feedTargets()
{
    return {
        {"typed_feed", [] { return typedFeeds; }, feedTyped},
        {"table", [] { return tables; }, feedingFile("table.csv")},
        {"npy", arrays, [](std::string_view input) { tensorText(readNpy(scratchFile("feeds/a.npy", input))); }},
        {"npz",
         [] {
             return smallFiles({"corpus/examples", "corpus/formats"}, "*.npz");
         },
         [](std::string_view input) { readNpz(scratchFile("feeds/a.npz", input)); }},
        {"picture", pictures, decodePicture},
        {"sound", sounds, feedingFile("sound.wav")},
    };
}

} // namespace gs::fuzz
