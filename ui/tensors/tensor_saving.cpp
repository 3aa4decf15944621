#include "ui/tensors/tensor_saving.h"

#include "engine/io/files.h"
#include "engine/io/media/wav.h"
#include "engine/io/npy.h"
#include "engine/io/tables/table_text.h"
#include "engine/tensor/cast.h"
#include "ui/base/controls.h"
#include "ui/base/dialogs.h"

#include <QtWidgets>

namespace gs {
namespace {

/// [frames, channels], if the tensor could be a sound.
std::optional<Shape> soundShape(const Tensor& tensor)
{
    if (tensor.size() < 2 || !(isFloat(tensor.dtype()) || tensor.dtype() == DType::Int16))
        return std::nullopt;
    const int64_t channels = tensor.dim(-1) == 2 ? 2 : 1;
    const Shape shape{tensor.size() / channels, channels};
    return std::ranges::max(tensor.shape()) == shape[0] ? std::optional(shape) : std::nullopt;
}

std::string wavOf(const Tensor& tensor, int sampleRate)
{
    const std::optional<Shape> shape = soundShape(tensor);
    require(shape.has_value(), "{} {} is not a sound of one or two channels", tensor.dtype(), tensor.shape());
    Tensor samples = cast(tensor, DType::Float32).reshaped(*shape);
    if (tensor.dtype() == DType::Int16)
        std::ranges::for_each(samples.mutableValues<float>(), [](float& sample) { sample /= 32768; });
    return encodeWav(samples, sampleRate);
}

std::string pngOf(const QImage& picture)
{
    if (picture.isNull())
        throw Error("there is no picture to save", "Choose the heatmap, image or channels view first.");
    QBuffer buffer;
    picture.save(&buffer, "PNG");
    return buffer.data().toStdString();
}

} // namespace

void askWhereToSave(QWidget* parent, const QString& name, const Tensor& tensor, bool hasPicture,
                    const std::function<void(const SaveRequest&)>& onChosen)
{
    QStringList filters{"NumPy array (*.npy)", "Table (*.csv)"};
    if (hasPicture)
        filters << "The picture shown (*.png)";
    if (soundShape(tensor))
        filters << "Sound (*.wav)";
    const QString start = QString(name).replace(QRegularExpression("\\W"), "_") + ".npy";
    askForFile(parent, "Save Tensor", QFileDialog::AcceptSave, start, filters.join(";;"), [=](const QString& path) {
        if (!path.endsWith(".wav", Qt::CaseInsensitive))
            return onChosen({path});
        auto* rate = named("Samples per second", new QSpinBox);
        rate->setRange(1, 768'000);
        rate->setValue(SaveRequest().sampleRate);
        auto* form = new QFormLayout;
        form->addRow("Samples per second", rate);
        openForm(parent, "Save Sound", form, [=] { onChosen({path, rate->value()}); });
    });
}

void saveTensor(const SaveRequest& request, const Tensor& tensor, const QImage& picture)
{
    const std::string file = toPath(request.path);
    const QString format = QFileInfo(request.path).suffix().toLower();
    if (format == "npy")
        writeNpy(file, tensor);
    else if (format == "csv")
        writeFileAtomically(file, tableText(tensor, ','));
    else if (format == "png")
        writeFileAtomically(file, pngOf(picture));
    else if (format == "wav")
        writeFileAtomically(file, wavOf(tensor, request.sampleRate));
    else
        throw Error(fmt::format("a tensor cannot be saved as {}", file), "End the name in .npy, .csv, .png or .wav.");
}

} // namespace gs
