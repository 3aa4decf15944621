#include "engine/io/tables/table_text.h"

#include "engine/tensor/strings.h"
#include "engine/tensor/text.h"

#include <csv.h>

namespace gs {
namespace {

std::string quotedCell(std::string text)
{
    const std::string_view start = trimmed(text).substr(0, 1);
    if (start.find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0)
        text.insert(0, 1, '\'');
    std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(cell.data(), cell.size(), text.data(), text.size());
    return cell;
}

} // namespace

std::string tableText(const Tensor& tensor, char delimiter)
{
    require(isNumeric(tensor.dtype()) || tensor.dtype() == DType::String, "a {} cannot be written as a table",
            tensor.dtype());
    const int64_t columns = tensor.rank() > 1 ? tensor.dim(-1) : 1;
    std::string text;
    for (int64_t index = 0; index < tensor.size(); ++index) {
        text += tensor.dtype() == DType::String ? quotedCell(tensor.data<std::string>()[index])
                                                : elementText(tensor, index);
        text += (index + 1) % columns == 0 ? '\n' : delimiter;
    }
    return text;
}

} // namespace gs
