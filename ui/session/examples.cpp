#include "ui/session/examples.h"

#include "engine/io/files.h"
#include "ui/session/text.h"

namespace gs {

const std::vector<Example>& examples()
{
    static const std::vector<Example> all = {
        {"loop", "A counting loop", "iterate", "Step through a while loop, forward and back.",
         "Press F11 to run one op at a time, or select while/add and press F9 for a breakpoint, then F5 to run."},
        {"gaussian", "The Gaussian", "bell", "Feed a mean and a width, and plot the curve.",
         "Press F5, then Ctrl+P to plot the curve. Then type another sigma under Feeds and run again."},
        {"static_and_dynamic", "Static and dynamic shapes", "shapes", "A size that only the run can tell.",
         "Select Unique: its static shape is [?]. Press F5 to see its shape in this run beside it."},
        {"scopes", "Scopes", "scopes", "Nested layers and a branch that open in place.",
         "Double-click a scope to open or close it. After a run (F5), the branch not taken is grey."},
        {"add_one",
         "add_one",
         "add",
         "The graph that tf.function traces for x + 1.",
         "Press F5 to run, then click any node to see its values.",
         {.feeds = {{"x", "[1, 2, 3, 4, 5]"}}}},
        {"nan_in_loop", "A NaN in a loop", "nan", "Find the op and the iteration where it began.",
         "This graph's result is NaN. Choose Find NaN in the toolbar to stop where it is made."},
        {"training",
         "Training a line",
         "descent",
         "Repeat a step and watch the loss fall.",
         "Choose Run ▸ Run Many Times to train, and see the loss in the Plot panel.",
         {.fetches = {"loss", "train"}}},
        {"classifier",
         "An image classifier",
         "image",
         "Drop a picture, and see what each layer sees.",
         "Press F5 to classify a star, or drop a picture of your own. Then select a layer and view its channels.",
         {.feeds = {{"image", "@shapes_sample.png"}}},
         {"shapes_classifier.pb", "shapes_sample.png", "shapes_labels.txt"},
         "shapes_labels.txt"},
    };
    return all;
}

const Example& findExample(const QString& name)
{
    QStringList names;
    for (const Example& example : examples()) {
        if (example.name == name)
            return example;
        names << example.name;
    }
    throw Error("there is no example named " + name.toStdString(),
                "Use one of: " + names.join(", ").toStdString() + ".");
}

std::filesystem::path unpackExample(const Example& example)
{
    const std::filesystem::path folder =
        toPath(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)) / "examples";
    std::filesystem::create_directories(folder);
    const QStringList names = example.files.isEmpty() ? QStringList{example.name + ".pbtxt"} : example.files;
    for (const QString& name : names) {
        const std::string contents = QResource(":/examples/" + name).uncompressedData().toStdString();
        const std::filesystem::path file = folder / toPath(name);
        if (!std::filesystem::exists(file) || readFile(file) != contents)
            writeFileAtomically(file, contents);
    }
    return folder / toPath(names.front());
}

} // namespace gs
