// Lookup tables. A table's Fact holds its value, then its key.

#include "engine/io/files.h"
#include "engine/ops/array/operands.h"
#include "engine/ops/environment.h"
#include "engine/ops/state/lookup_table.h"
#include "engine/ops/strings/numbers.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/strings.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

const LookupTable& tableOf(const Call& call)
{
    return call.resources().get<LookupTable>(call.in(0));
}

LookupTable& editedTable(const Call& call)
{
    return call.resources().edit<LookupTable>(call.in(0));
}

struct Create {
    explicit Create(const Node& node)
        : options{resourceName(node),
                  node.attr<DType>("key_dtype"),
                  node.attr<DType>("value_dtype"),
                  {},
                  node.attrOr("value_shape", Shape()),
                  node.op.find("Mutable") != node.op.npos}
        , isOld(node.outputTypes.at(0) == DType::String)
    {
    }

    static Shape keyShapeIn(const Operands& in) { return in.count() > 0 ? in.shape(0) : Shape(); }

    void infer(Inference& inference) const
    {
        inference.set(0, isOld ? Shape{2} : Shape());
        inference.out().contents = {{options.valueType, options.valueShape}, {options.keyType, keyShapeIn(inference)}};
    }

    void run(Call& call) const
    {
        call.out() = Resources::handle(call.resources().named(options.name, [&] {
            LookupTable::Options complete = options;
            complete.keyShape = keyShapeIn(call);
            for (int input = 0; input < call.inputCount(); ++input)
                complete.reservedKeys.push_back(call.in(input));
            return std::make_shared<LookupTable>(complete);
        }));
    }

    LookupTable::Options options;
    bool isOld;
};

void find(Call& call)
{
    call.out() = tableOf(call).find(call.in(1), call.in(2));
}

void foundShape(Inference& inference)
{
    const std::vector<Fact>& table = inference.in(0).contents;
    const Shape& keys = inference.shape(1);
    if (table.size() == 2 && table[1].shape.hasRank())
        inference.set(0, keys.slice(0, keys.rank() - table[1].shape.rank()) + table[0].shape);
}

void insert(Call& call)
{
    editedTable(call).insert(call.in(1), call.in(2));
}

void removeKeys(Call& call)
{
    editedTable(call).remove(call.in(1));
}

void replace(Call& call)
{
    editedTable(call).replace(call.in(1), call.in(2));
}

void size(Call& call)
{
    call.out() = Tensor::scalar(tableOf(call).size());
}

void exportContents(Call& call)
{
    std::tie(call.out(0), call.out(1)) = tableOf(call).contents();
}

void exportedShapes(Inference& inference)
{
    if (const std::vector<Fact>& table = inference.in(0).contents; table.size() == 2) {
        inference.set(0, Shape{unknownDim} + table[1].shape);
        inference.set(1, Shape{unknownDim} + table[0].shape);
    }
}

class TextFile {
public:
    explicit TextFile(const Node& node)
        : m_keyColumn(node.attr<int64_t>("key_index"))
        , m_valueColumn(node.attr<int64_t>("value_index"))
        , m_size(node.attr<int64_t>("vocab_size"))
        , m_offset(node.attr<int64_t>("offset"))
        , m_delimiter(node.attr<std::string>("delimiter"))
    {
        require(m_delimiter.size() == 1, "the delimiter must be one character, but is '{}'", m_delimiter);
    }

    void operator()(Call& call) const
    {
        const std::filesystem::path file = call.environment().pathToRead(call.in(1).item<std::string>());
        const std::string text = readFile(file);
        namingFile(file, [&] {
            const std::vector<std::string_view> lines = linesOf(text);
            const LookupTable::Options& options = tableOf(call).options();
            const Tensor keys = columnOf(lines, m_keyColumn, options.keyType);
            const Tensor values = columnOf(lines, m_valueColumn, options.valueType);
            editedTable(call).replace(keys, values);
        });
    }

private:
    static constexpr int64_t wholeLine = -2;
    static constexpr int64_t lineNumber = -1;

    std::vector<std::string_view> linesOf(std::string_view text) const
    {
        std::vector<std::string_view> lines = split(text.substr(0, text.size() - text.ends_with('\n')), "\n");
        require(std::ssize(lines) >= m_size, "expected {} lines, but there are {}", m_size, lines.size());
        if (m_size >= 0)
            lines.resize(m_size);
        for (size_t line = 0; line < lines.size(); ++line) {
            lines[line].remove_suffix(lines[line].ends_with('\r'));
            require(!lines[line].empty(), "line {} is empty", line + 1);
        }
        return lines;
    }

    std::string fieldOf(std::string_view text, int64_t line, int64_t column) const
    {
        if (column == lineNumber || column == wholeLine)
            return column == wholeLine ? std::string(text) : std::to_string(line + m_offset);
        const std::vector<std::string_view> fields = split(text, m_delimiter);
        require(column >= 0 && column < std::ssize(fields), "line {} has no column {}", line + 1, column);
        return std::string(fields[column]);
    }

    Tensor columnOf(const std::vector<std::string_view>& lines, int64_t column, DType dtype) const
    {
        Tensor result(dtype, {std::ssize(lines)});
        dispatch<Join<Join<Floats, Indices>, Types<std::string>>>(dtype, [&]<class T>() {
            for (int64_t line = 0; line < result.size(); ++line) {
                const std::string field = fieldOf(lines[line], line, column);
                if constexpr (std::is_same_v<T, std::string>)
                    result.mutableData<T>()[line] = field;
                else if (const std::optional<T> number = numberInText<T>(field))
                    result.mutableData<T>()[line] = *number;
                else
                    fail("cannot read '{}' in line {} as {}", printable(field), line + 1, dtype);
            }
        });
        return result;
    }

    int64_t m_keyColumn;
    int64_t m_valueColumn;
    int64_t m_size;
    int64_t m_offset;
    std::string m_delimiter;
};

Kernel fromTextFile(const Node& node)
{
    return TextFile(node);
}

} // namespace

void addTableOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Create>("HashTableV2"),
        {"LookupTableFindV2", always(find), foundShape},
        {"LookupTableInsertV2", always(insert), scalarShapes},
        {"LookupTableRemoveV2", always(removeKeys), scalarShapes},
        {"LookupTableImportV2", always(replace), scalarShapes},
        {"LookupTableExportV2", always(exportContents), exportedShapes},
        {"LookupTableSizeV2", always(size), scalarShapes},
        {"InitializeTableFromTextFileV2", fromTextFile, scalarShapes},
    });
    ops.alias("HashTableV2",
              {"HashTable", "MutableHashTable", "MutableHashTableV2", "MutableHashTableOfTensors",
               "MutableHashTableOfTensorsV2", "MutableDenseHashTable", "MutableDenseHashTableV2", "AnonymousHashTable",
               "AnonymousMutableHashTable", "AnonymousMutableHashTableOfTensors", "AnonymousMutableDenseHashTable"});
    ops.alias("LookupTableFindV2", {"LookupTableFind"});
    ops.alias("LookupTableInsertV2", {"LookupTableInsert"});
    ops.alias("LookupTableImportV2", {"LookupTableImport", "InitializeTable", "InitializeTableV2"});
    ops.alias("LookupTableExportV2", {"LookupTableExport"});
    ops.alias("LookupTableSizeV2", {"LookupTableSize"});
    ops.alias("InitializeTableFromTextFileV2", {"InitializeTableFromTextFile"});
}

} // namespace gs
