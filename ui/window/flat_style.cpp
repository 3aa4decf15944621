#include "ui/window/flat_style.h"

#include "ui/base/icons.h"

namespace gs {
namespace {

void drawBox(QPainter& painter, const QRect& rect, const QColor& fill, const QColor& outline, double radius = 4)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void drawBottomLine(QPainter& painter, const QRect& rect, const QColor& colour, int thickness = 1)
{
    painter.fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness, colour);
}

/// The one that Enter presses.
bool isDefaultButton(const QStyleOption& option)
{
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
    return button && button->features & QStyleOptionButton::DefaultButton && option.state & QStyle::State_Enabled;
}

void drawButton(QPainter& painter, const QStyleOption& option, bool isFramed)
{
    const Theme& theme = currentTheme();
    const QStyle::State state = option.state;
    const bool isHovered = state & QStyle::State_MouseOver && state & QStyle::State_Enabled;
    const QColor plain = isFramed ? option.palette.button().color() : theme.window;
    QColor fill = mix(isDefaultButton(option) ? theme.accent : plain, theme.text,
                      state & QStyle::State_Sunken ? 0.16
                          : isHovered              ? 0.07
                                                   : 0);
    if (state & QStyle::State_On && !qstyleoption_cast<const QStyleOptionComboBox*>(&option))
        fill = mix(fill, theme.accent, 0.2);
    const bool showsFocus = state & QStyle::State_HasFocus && state & QStyle::State_KeyboardFocusChange;
    drawBox(painter, option.rect, fill,
            showsFocus                                 ? theme.accent
                : isFramed && !isDefaultButton(option) ? theme.border
                                                       : fill);
}

void drawCheckBox(QPainter& painter, const QStyleOption& option)
{
    const Theme& theme = currentTheme();
    const QColor accent = option.state & QStyle::State_Enabled ? theme.accent : theme.border;
    if (!(option.state & QStyle::State_On))
        return drawBox(painter, option.rect, option.palette.base().color(), theme.edge, 3);
    drawBox(painter, option.rect, accent, accent, 3);
    const QRectF box = option.rect;
    const auto at = [&](double x, double y) { return box.topLeft() + QPointF(box.width() * x, box.height() * y); };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(textOn(accent), 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({at(0.25, 0.52), at(0.43, 0.7), at(0.76, 0.32)}));
    painter.restore();
}

} // namespace

FlatStyle::FlatStyle()
    : QProxyStyle("Fusion")
{
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const Theme& theme = currentTheme();
    const QRect rect = option->rect;
    switch (element) {
    case PE_PanelButtonCommand:
        return drawButton(*painter, *option, true);
    case PE_PanelButtonTool:
        if (!(option->state & State_AutoRaise) || option->state & (State_Sunken | State_On | State_Raised))
            drawButton(*painter, *option, !(option->state & State_AutoRaise));
        return;
    case PE_FrameLineEdit:
        return drawBox(*painter, rect, Qt::transparent, option->state & State_HasFocus ? theme.accent : theme.border);
    case PE_Frame:
        return drawBox(*painter, rect, Qt::transparent, theme.border, 0);
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheckBox(*painter, *option);
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
        return;
    case PE_PanelStatusBar:
        return painter->fillRect(rect.left(), rect.top(), rect.width(), 1, theme.border);
    case PE_IndicatorDockWidgetResizeHandle:
        return painter->fillRect(rect, option->state & State_MouseOver ? theme.accent : theme.border);
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(rect.center().x(), rect.top() + 5, 1, rect.height() - 10, theme.border);
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const Theme& theme = currentTheme();
    const QRect rect = option->rect;
    switch (element) {
    case CE_TabBarTabShape:
        if (option->state & State_Selected)
            drawBottomLine(*painter, rect.adjusted(6, 0, -6, 0), theme.accent, 2);
        return;
    case CE_TabBarTabLabel: {
        QStyleOptionTab tab = *qstyleoption_cast<const QStyleOptionTab*>(option);
        tab.palette.setColor(QPalette::WindowText,
                             option->state & (State_Selected | State_MouseOver) ? theme.text : theme.mutedText);
        return QProxyStyle::drawControl(element, &tab, painter, widget);
    }
    case CE_PushButtonLabel: {
        QStyleOptionButton button = *qstyleoption_cast<const QStyleOptionButton*>(option);
        if (isDefaultButton(button))
            button.palette.setColor(QPalette::ButtonText, textOn(theme.accent));
        return QProxyStyle::drawControl(element, &button, painter, widget);
    }
    case CE_ToolBar:
        return drawBottomLine(*painter, rect, theme.border);
    case CE_MenuBarEmptyArea:
        return;
    case CE_MenuBarItem:
        if (option->state & State_Selected)
            drawButton(*painter, *option, false);
        return QCommonStyle::drawControl(element, option, painter, widget);
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(rect, option->palette.base());
        return drawBottomLine(*painter, rect, theme.border);
    case CE_HeaderLabel: {
        QStyleOptionHeader header = *qstyleoption_cast<const QStyleOptionHeader*>(option);
        header.palette.setColor(QPalette::ButtonText, theme.mutedText);
        return QCommonStyle::drawControl(element, &header, painter, widget);
    }
    case CE_Splitter:
        return painter->fillRect(rect, theme.border);
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    const Theme& theme = currentTheme();
    if (control != CC_ScrollBar) {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        // Fusion's own outline cannot be seen in the dark.
        if (control == CC_SpinBox && !(option->state & State_HasFocus))
            drawBox(*painter, option->rect, Qt::transparent, theme.border, 2);
        return;
    }
    const QColor colour =
        mix(option->palette.base().color(), theme.text, option->state & State_MouseOver ? 0.45 : 0.22);
    painter->fillRect(option->rect, option->palette.base());
    drawBox(*painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2), colour,
            colour, 3);
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const
{
    if (control != CC_ScrollBar)
        return QProxyStyle::subControlRect(control, option, part, widget);
    if (part == SC_ScrollBarAddLine || part == SC_ScrollBarSubLine)
        return {};
    // Fusion's bar, longer by the two arrow buttons that this one lacks.
    QStyleOptionSlider longer = *qstyleoption_cast<const QStyleOptionSlider*>(option);
    const int button = pixelMetric(PM_ScrollBarExtent, option, widget);
    const QPoint shift = longer.orientation == Qt::Horizontal ? QPoint(button, 0) : QPoint(0, button);
    longer.rect.setBottomRight(longer.rect.bottomRight() + 2 * shift);
    return QProxyStyle::subControlRect(control, &longer, part, widget).translated(-shift);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const
{
    constexpr int buttonPadding = 11;
    const QSize plain = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_LineEdit || type == CT_ComboBox || type == CT_PushButton || type == CT_SpinBox)
        return plain.expandedTo(
            {type == CT_PushButton ? size.width() + 2 * buttonPadding : 0, option->fontMetrics.height() + 10});
    if (type == CT_ItemViewItem && widget && widget->inherits("QComboBoxListView"))
        return plain.expandedTo({0, option->fontMetrics.height() + 8});
    return plain;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth:
        return 1;
    case PM_ScrollBarExtent:
        return 11;
    case PM_TabBarTabHSpace:
        return 20;
    case PM_TabBarTabVSpace:
        return 14;
    case PM_TabBarTabShiftVertical:
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabOverlap:
        return 0;
    case PM_HeaderMargin:
        return 4;
    case PM_ToolBarItemSpacing:
        return 3;
    case PM_ToolBarSeparatorExtent:
        return 11;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const
{
    switch (hint) {
    case SH_UnderlineShortcut:
        return QGuiApplication::keyboardModifiers().testFlag(Qt::AltModifier);
    case SH_EtchDisabledText:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_ItemView_ActivateItemOnSingleClick:
    case SH_ComboBox_Popup:
        return false;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

} // namespace gs
