#pragma once

#include <QWidget>

namespace heddle::ui {

/// What the window shows until a file is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(QWidget* parent = nullptr);

signals:
    void openRequested();
};

} // namespace heddle::ui
