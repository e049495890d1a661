#pragma once

#include <QPointer>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace heddle::ui {

class SourceEditor;

/// Finds and replaces in an editor. Replacing all is one undo step.
class FindBar : public QWidget {
    Q_OBJECT

public:
    FindBar();

    void setEditor(SourceEditor* editor);
    void open(bool replaces);
    void findNext() { find(Direction::Forward); }
    void findPrevious() { find(Direction::Backward); }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Direction : uint8_t { Here, Forward, Backward };

    bool find(Direction direction);
    /// Makes the first match from one position towards another the editor's target.
    bool search(long from, long to) const;
    void replace();
    void replaceAll();
    /// Returns the end of the new text.
    long replaceTarget();
    QByteArray encoded(const QString& text) const;

    QPointer<SourceEditor> m_editor;
    QLineEdit* m_sought;
    QLineEdit* m_replacement;
    QCheckBox* m_matchesCase;
    QCheckBox* m_wholeWords;
    QLabel* m_outcome;
    QWidget* m_replaceRow;
};

} // namespace heddle::ui
