#pragma once

#include <Qsci/qsciscintilla.h>
#include <string>
#include <string_view>

namespace heddle::ui {

/// Edits a file's own bytes. Nothing is converted on the way in or out, so what was not touched stays as it was.
/// Text that is not UTF-8 is shown as Latin-1, in which every byte is a character.
class SourceEditor : public QsciScintilla {
    Q_OBJECT

public:
    enum Margin { LineNumberMargin, SeverityMargin, TextMargin };

    explicit SourceEditor(QWidget* parent = nullptr);

    /// Starts afresh, with nothing to undo.
    void loadSource(std::string_view source);
    /// Changes the text as one undo step, and shows the first change.
    void replaceSource(std::string_view source);
    std::string source() const;

    /// Where a byte of source() is in the editor, which hides a byte order mark.
    int positionOf(int offset) const;
    /// Such as "UTF-8, CRLF".
    QString formatName() const;
    /// A byte of source().
    int caretOffset() const;
    int caretLine() const;
    /// Moves the caret there, in the middle of the view.
    void showPosition(int position);
    /// Moves the caret there, a few lines from the top.
    void showFromTop(int position);
    /// Moves the caret there, and shows as much from `contextPosition` on as fits above it.
    void showWithContext(int position, int contextPosition);
    /// For margins and annotations. `sizeChange` is in points.
    void defineStyle(int style, const QColor& ink, const QColor& background, int sizeChange = 0);

private:
    void restyle();
    /// Counts wrapped lines and annotations.
    int rowOf(int line) const;
    /// Returns the bytes to show.
    std::string_view takeFormatOf(std::string_view source);
    std::string_view shownBytes() const;
    void fitLineNumbers();

    std::string m_byteOrderMark;
};

} // namespace heddle::ui
