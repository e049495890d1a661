#pragma once

#include "ui/models/Remark.h"

#include <QWidget>
#include <optional>

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace heddle::ui {

class TuneRunner;

/// The program's arguments, the button that starts a benchmark, and its progress.
class BenchmarkPanel : public QWidget {
    Q_OBJECT

public:
    BenchmarkPanel(TuneRunner* runner, std::vector<std::string> programArguments, QWidget* parent = nullptr);

    void setSelected(const std::optional<Remark>& remark);
    std::vector<std::string> programArguments() const;

signals:
    void requested(const heddle::TuneOptions& options);

private:
    void showState();
    void showProgress(const QString& activity, double fraction);
    QString note() const;

    TuneRunner* m_runner;
    const std::vector<std::string> m_givenArguments;
    std::optional<Remark> m_selected;
    QString m_activity;
    QLineEdit* m_arguments;
    QPushButton* m_start;
    QProgressBar* m_progress;
    QPushButton* m_cancel;
    QLabel* m_note;
};

} // namespace heddle::ui
