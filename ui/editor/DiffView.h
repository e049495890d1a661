#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;

namespace heddle::ui {

class SourceEditor;

/// Two texts side by side, with the changed lines marked and linked scrolling.
class DiffView : public QWidget {
    Q_OBJECT

public:
    struct Content {
        QString title;
        QString summary;
        std::string before;
        std::string after;
        std::string kernelBefore; ///< if given, these are shown until the user asks for the whole file
        std::string kernelAfter;
        bool canBeApplied = false;
    };

    DiffView();

    void setContent(const Content& content);

signals:
    void applyRequested();
    void closeRequested();

private:
    void compare();
    void showNextChange();

    Content m_content;
    QLabel* m_title;
    QLabel* m_summary;
    QCheckBox* m_wholeFile;
    QPushButton* m_apply;
    QPushButton* m_next;
    SourceEditor* m_before;
    SourceEditor* m_after;
    QList<int> m_changeRows; ///< the first of each run
    qsizetype m_shownChange = -1;
};

} // namespace heddle::ui
