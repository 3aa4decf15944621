#pragma once

#include "engine/io/feed.h"

#include <QDialog>

namespace gs {

/// Lets the user type, paste, choose a file or make up a value for one tensor, with a preview.
/// It can be accepted only while the value fits.
class FeedDialog : public QDialog {
    Q_OBJECT

public:
    /// `text` is the current feed, or "@FILE" for a file that was dropped. Relative files start at `folder`.
    FeedDialog(FeedTarget target, const QString& text, std::filesystem::path folder = {}, QWidget* parent = nullptr);
    ~FeedDialog() override;

    /// What readFeed() understands.
    QString text() const;

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace gs
