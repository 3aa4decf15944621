#include "ui/view/labels.h"

#include "engine/tensor/text.h"

#include <QLocale>

namespace gs::picture {

QString displayText(std::string_view text)
{
    return QString::fromStdString(printable(text));
}

QString shapeLabel(const Shape& shape)
{
    if (shape.isScalar())
        return "scalar";
    QStringList sizes;
    for (const int64_t size : shape.dims())
        sizes << (size == unknownDim ? "?" : QString::number(size));
    return sizes.join(u'×');
}

QString edgeLabel(const Shape& shape)
{
    return shape.rank() == 1 ? '[' + shapeLabel(shape) + ']' : shapeLabel(shape);
}

QString amountLabel(double amount)
{
    constexpr const char* units[] = {"", " k", " M", " G", " T", " P"};
    size_t unit = 0;
    for (; std::abs(amount) >= 999.5 && unit + 1 < std::size(units); ++unit)
        amount /= 1000;
    return QString::number(amount, 'g', 3) + units[unit];
}

std::string_view lastSegment(std::string_view name)
{
    return name.size() < 2 ? name : name.substr(name.rfind('/', name.size() - 2) + 1);
}

} // namespace gs::picture
