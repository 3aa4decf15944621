#pragma once

#include "engine/io/feed.h"
#include "ui/base/latest_job.h"

#include <QDialog>

class QComboBox;

class QLineEdit;
class QPlainTextEdit;
class QSpinBox;
class QTabBar;

namespace gs {

class FeedOptions;
class Label;
class TensorView;

/// Lets the user type, paste, choose a file or make up a value for one tensor, with a preview.
/// It can be accepted only while the value fits.
class FeedDialog : public QDialog {
    Q_OBJECT

public:
    /// `text` is the current feed, or "@FILE" for a file that was dropped. Relative files start at `folder`.
    FeedDialog(FeedTarget target, const QString& text, std::filesystem::path folder = {}, QWidget* parent = nullptr);

    /// What readFeed() understands.
    QString text() const;
    /// While the value is still being read, waits for that.
    void accept() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    enum Page { Typed, File, MadeUp, Example };
    struct Reading;

    QLayout* makeSources();
    QWidget* makeFileRow();
    QWidget* makeMadeUpRow();
    void setText(const QString& text);
    void showPage();
    std::string source() const;
    void read();
    void showReading(const Reading& reading);

    FeedTarget m_target;
    std::filesystem::path m_folder;
    bool m_fits = false;
    bool m_isAcceptWaiting = false;

    QTabBar* m_tabs;
    std::array<QWidget*, 4> m_pages{};
    QPlainTextEdit* m_typed;
    QLineEdit* m_path;
    QComboBox* m_rule;
    QSpinBox* m_seed;
    QPlainTextEdit* m_features;
    FeedOptions* m_options;
    TensorView* m_preview;
    Label* m_verdict;
    QPushButton* m_accept = nullptr;
    LatestJob m_reading;
};

} // namespace gs
