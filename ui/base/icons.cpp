#include "ui/base/icons.h"

#include <QSvgRenderer>

namespace gs {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, Tint tint)
        : m_name(std::move(name))
        , m_tint(tint)
    {
    }

    QIconEngine* clone() const override { return new TintedIcon(m_name, m_tint); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const Theme& theme = currentTheme();
        const QColor colour = mode == QIcon::Disabled ? mix(theme.window, theme.text, 0.28) : theme.*m_tint;
        const QString key = QString("icon %1 %2 %3").arg(m_name, colour.name()).arg(size.width());
        QPixmap result;
        if (!QPixmapCache::find(key, &result)) {
            result = QPixmap(size);
            result.fill(Qt::transparent);
            QByteArray svg = QResource(":/icons/" + m_name + ".svg").uncompressedData();
            QPainter painter(&result);
            QSvgRenderer(svg.replace("currentColor", colour.name().toLatin1())).render(&painter);
            painter.end();
            QPixmapCache::insert(key, result);
        }
        return result;
    }

private:
    QString m_name;
    Tint m_tint;
};

} // namespace

const Theme& currentTheme()
{
    return Theme::of(QGuiApplication::palette());
}

QIcon themedIcon(const QString& name, Tint tint)
{
    return QIcon(new TintedIcon(name, tint));
}

} // namespace gs
