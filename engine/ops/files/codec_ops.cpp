// Pictures and sounds, to and from the bytes of their files.

#include "engine/io/media/image.h"
#include "engine/io/media/wav.h"
#include "engine/ops/registry.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

int intAttr(const Node& node, std::string_view name, int fallback = 0)
{
    return static_cast<int>(std::clamp<int64_t>(node.attrOr<int64_t>(name, fallback), INT32_MIN, INT32_MAX));
}

ImageOptions imageOptions(const Node& node)
{
    const auto method = node.attrOr<std::string>("dct_method", "");
    const int ratio = intAttr(node, "ratio", 1);
    require(method.empty() || method == "INTEGER_FAST" || method == "INTEGER_ACCURATE", "unknown dct_method {:?}",
            method);
    require(ratio == 1 || ratio == 2 || ratio == 4 || ratio == 8, "the ratio must be 1, 2, 4 or 8, not {}", ratio);
    return {.channels = intAttr(node, "channels"),
            .sixteenBits = node.outputTypes[0] != DType::UInt8,
            .withQuirks = true,
            .shrinkBy = ratio,
            .fancyUpscaling = node.attrOr("fancy_upscaling", true),
            .fastTransform = method != "INTEGER_ACCURATE",
            .allowTruncated = node.attrOr("try_recover_truncated", false)};
}

/// TensorFlow divides 8-bit and 16-bit pixels each by their own top value, which can differ in the last bit.
Tensor scaledToOne(const Tensor& image)
{
    const float scale = image.dtype() == DType::UInt8 ? 1.0F / 255 : 1.0F / 65535;
    Tensor scaled = cast(image, DType::Float32);
    for (float& value : scaled.mutableValues<float>())
        value *= scale;
    return scaled;
}

/// Each of these ops reads every format, and differs only in whether it gives a frame axis.
Kernel decodePicture(const Node& node)
{
    const bool wantsFrames = node.op == "DecodeGif";
    const bool keepsFrames = wantsFrames || node.attrOr("expand_animations", false);
    return [=, isGeneral = node.op == "DecodeImage", options = imageOptions(node),
            isScaled = node.outputTypes[0] == DType::Float32](Call& call) mutable {
        const auto& bytes = call.in(0).item<std::string>();
        if (isScaled)
            options.sixteenBits = imageFormatOf(bytes) == ImageFormat::Png;
        Tensor image = decodeImage(bytes, options);
        if (image.rank() == 4 && !keepsFrames) {
            require(isGeneral || image.dim(0) == 1, "the GIF has {} frames, which need DecodeGif", image.dim(0));
            image = image.row(0);
        } else if (image.rank() == 3 && wantsFrames) {
            image = image.reshaped(Shape{1} + image.shape());
        }
        call.out() = isScaled ? scaledToOne(image) : image;
    };
}

void pictureShape(Inference& inference)
{
    const Node& node = inference.node();
    const int channels = intAttr(node, "channels");
    Shape shape{unknownDim, unknownDim, channels > 0 ? channels : unknownDim};
    if (node.op == "DecodeGif")
        shape = {unknownDim, unknownDim, unknownDim, 3};
    if (const auto window = inference.inputCount() > 1 ? inference.toInts(1) : std::nullopt;
        window && window->size() == 4)
        shape = Shape{(*window)[2], (*window)[3]} + shape.slice(2);
    inference.set(0, node.attrOr("expand_animations", false) ? Shape::unknown() : shape);
}

Kernel decodeAndCrop(const Node& node)
{
    return [options = imageOptions(node)](Call& call) mutable {
        const auto& bytes = call.in(0).item<std::string>();
        const std::vector<int64_t> window = call.in(1).toInts();
        require(imageFormatOf(bytes) == ImageFormat::Jpeg, "these {} bytes are not a JPEG picture", bytes.size());
        require(window.size() == 4, "the crop window has {} numbers, not 4", window.size());
        options.crop = {window[0], window[1], window[2], window[3]};
        call.out() = decodeImage(bytes, options);
    };
}

Kernel extractJpegShape(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        call.out() = Tensor::fromInts(decodeImage(call.in(0).item<std::string>()).shape().dims(), dtype);
    };
}

Kernel encodePngs(const Node& node)
{
    return [compression = intAttr(node, "compression")](Call& call) {
        const Tensor& images = call.in(0);
        require(images.rank() >= 3, "a picture is [height,width,channels], not {}", images.shape());
        const Shape shape = images.shape().slice(-3);
        Tensor& files = call.allocate(0, DType::String, images.shape().slice(0, -3));
        for (int64_t index = 0; std::string & file : files.mutableValues<std::string>())
            file = encodePng(images.window(index++ * shape.size(), shape), compression);
    };
}

Kernel encodeJpegFile(const Node& node)
{
    const auto format = node.attrOr<std::string>("format", "");
    const auto unit = node.attrOr<std::string>("density_unit", "in");
    require(unit == "in" || unit == "cm", "unknown density_unit {:?}", unit);
    const bool isQualityFed = node.op == "EncodeJpegVariableQuality";
    JpegOptions options{.quality = intAttr(node, "quality"),
                        .progressive = node.attrOr("progressive", false),
                        .optimizeSize = node.attrOr("optimize_size", false),
                        .chromaDownsampling = node.attrOr("chroma_downsampling", true),
                        .densityInCentimetres = unit == "cm",
                        .xDensity = intAttr(node, "x_density", 300),
                        .yDensity = intAttr(node, "y_density", 300),
                        .xmp = node.attrOr<std::string>("xmp_metadata", "")};
    return [=](Call& call) mutable {
        const Tensor& image = call.in(0);
        require(format.empty() || format == (image.dim(-1) == 1 ? "grayscale" : "rgb"),
                "the format {:?} does not suit a picture of shape {}", format, image.shape());
        if (isQualityFed)
            options.quality = call.in(1).item<int32_t>();
        call.out() = Tensor::scalar(encodeJpeg(image, options));
    };
}

Shape soundShape(const Node& node)
{
    const Shape shape{node.attr<int64_t>("desired_samples"), node.attr<int64_t>("desired_channels")};
    require(shape[0] >= unknownDim && shape[1] >= unknownDim, "a sound cannot have the shape {}", shape);
    return shape;
}

/// Missing frames are silent, and missing channels repeat the last one.
Kernel decodeSound(const Node& node)
{
    return [wanted = soundShape(node)](Call& call) {
        const Sound sound = decodeWav(call.in(0).item<std::string>());
        if (sound.storedBits != 16)
            throw Error(fmt::format("DecodeWav reads 16-bit samples, but these have {} bits", sound.storedBits),
                        "Save the recording as 16-bit PCM, or feed it to this op's output.");
        const Tensor& samples = sound.samples;
        const int64_t frames = wanted[0] == unknownDim ? samples.dim(0) : wanted[0];
        const int64_t channels = wanted[1] == unknownDim ? samples.dim(1) : wanted[1];
        call.out(0) = Tensor::zeros(DType::Float32, {frames, channels});
        const float* source = samples.data<float>();
        float* target = call.out(0).mutableData<float>();
        for (int64_t frame = 0; frame < std::min(frames, samples.dim(0)); ++frame, source += samples.dim(1)) {
            for (int64_t channel = 0; channel < channels; ++channel)
                *target++ = source[std::min(channel, samples.dim(1) - 1)];
        }
        call.out(1) = Tensor::scalar<int32_t>(sound.sampleRate);
    };
}

void soundShapes(Inference& inference)
{
    inference.set(0, soundShape(inference.node()));
    inference.set(1, {});
}

void encodeSound(Call& call)
{
    call.out() = Tensor::scalar(encodeWav(call.in(0), call.in(1).toInt()));
}

} // namespace

void addCodecOps(OpRegistry& ops)
{
    ops.add({
        {"DecodeImage", decodePicture, pictureShape},
        {"DecodeAndCropJpeg", decodeAndCrop, pictureShape},
        {"ExtractJpegShape", extractJpegShape, [](Inference& inference) { inference.set(0, {3}); }},
        {"EncodePng", encodePngs, [](Inference& inference) { inference.set(0, inference.shape(0).slice(0, -3)); }},
        {"EncodeJpeg", encodeJpegFile, scalarShapes},
        {"DecodeWav", decodeSound, soundShapes},
        {"EncodeWav", always(encodeSound), scalarShapes},
    });
    ops.alias("DecodeImage", {"DecodeJpeg", "DecodePng", "DecodeBmp", "DecodeGif"});
    ops.alias("EncodeJpeg", {"EncodeJpegVariableQuality"});
}

} // namespace gs
