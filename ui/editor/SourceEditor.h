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
    enum Margin { LineNumberMargin, SeverityMargin };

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

private:
    std::string_view shownBytes() const;
    void fitLineNumbers();

    std::string m_byteOrderMark;
};

} // namespace heddle::ui
