#include "SourceEditor.h"

#include "CudaLexer.h"
#include "ui/widgets/Theme.h"

#include <Qsci/qscicommandset.h>
#include <algorithm>

namespace heddle::ui {

namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

bool isValidUtf8(std::string_view bytes)
{
    return QString::fromUtf8(bytes.data(), qsizetype(bytes.size())).toStdString() == bytes;
}

bool endsFirstLineWithCrLf(std::string_view bytes)
{
    const size_t end = bytes.find('\n');
    return end != std::string_view::npos && bytes.substr(0, end).ends_with('\r');
}

} // namespace

SourceEditor::SourceEditor(QWidget* parent)
    : QsciScintilla(parent)
{
    auto* cuda = new CudaLexer(this);
    setLexer(cuda);
    setFrameShape(QFrame::NoFrame);
    setAutoIndent(true);
    setTabWidth(4);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setExtraDescent(2);
    setCaretLineVisible(true);
    setBraceMatching(SloppyBraceMatch);
    setMarginLineNumbers(LineNumberMargin, true);
    setMarginWidth(SeverityMargin, 0);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, 6L);
    // Alt+Home leads to the start page.
    standardCommands()->find(QsciCommand::HomeDisplay)->setKey(0);
    connect(this, &QsciScintilla::linesChanged, this, &SourceEditor::fitLineNumbers);
    Theme::follow(this, [this, cuda] {
        cuda->restyle();
        restyle();
    });
}

void SourceEditor::restyle()
{
    const Theme& theme = Theme::current();
    setCaretForegroundColor(theme.ink);
    setCaretLineBackgroundColor(theme.shade);
    setSelectionBackgroundColor(theme.tint(theme.accent, 0.35F));
    resetSelectionForegroundColor();
    defineStyle(STYLE_DEFAULT, theme.ink, theme.paper);
    defineStyle(STYLE_LINENUMBER, theme.dimInk, theme.shade);
    defineStyle(STYLE_BRACELIGHT, theme.ink, theme.tint(theme.accent, 0.25F));
    defineStyle(STYLE_BRACEBAD, theme.error, theme.paper);
    fitLineNumbers();
}

void SourceEditor::defineStyle(int style, const QColor& ink, const QColor& background, int sizeChange)
{
    const QFont font = Theme::codeFont();
    SendScintilla(SCI_STYLESETFORE, style, ink);
    SendScintilla(SCI_STYLESETBACK, style, background);
    SendScintilla(SCI_STYLESETFONT, style, qPrintable(font.family()));
    SendScintilla(SCI_STYLESETSIZE, style, font.pointSize() + sizeChange);
}

void SourceEditor::showPosition(int position)
{
    SendScintilla(SCI_GOTOPOS, position);
    SendScintilla(SCI_VERTICALCENTRECARET);
    SendScintilla(SCI_SETXOFFSET, 0);
}

int SourceEditor::caretOffset() const
{
    return int(SendScintilla(SCI_GETCURRENTPOS)) + int(m_byteOrderMark.size());
}

int SourceEditor::caretLine() const
{
    return int(SendScintilla(SCI_LINEFROMPOSITION, SendScintilla(SCI_GETCURRENTPOS)));
}

void SourceEditor::loadSource(std::string_view source)
{
    SendScintilla(SCI_CLEARALL);
    source = takeFormatOf(source);
    SendScintilla(SCI_APPENDTEXT, source.size(), source.data());
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    setScrollWidth(1);
}

void SourceEditor::replaceSource(std::string_view source)
{
    source = takeFormatOf(source);

    // Whole lines at the start that stay the same are left alone, so that undoing too ends at the change.
    const std::string_view shown = shownBytes();
    const size_t same = std::ranges::mismatch(shown, source).in1 - shown.begin();
    const size_t kept = shown.substr(0, same).rfind('\n') + 1;
    source.remove_prefix(kept);

    beginUndoAction();
    SendScintilla(SCI_SETTARGETRANGE, kept, long(shown.size()));
    SendScintilla(SCI_REPLACETARGET, source.size(), source.data());
    endUndoAction();
    showFromTop(int(kept));
}

void SourceEditor::showFromTop(int position)
{
    constexpr int contextLines = 2;
    SendScintilla(SCI_GOTOPOS, position);
    setFirstVisibleLine(rowOf(std::max(0, caretLine() - contextLines)));
}

int SourceEditor::rowOf(int line) const
{
    SendScintilla(SCI_ENSUREVISIBLE, line);
    return int(SendScintilla(SCI_VISIBLEFROMDOCLINE, line));
}

void SourceEditor::showWithContext(int position, int contextPosition)
{
    showFromTop(contextPosition);
    const int top = firstVisibleLine();
    SendScintilla(SCI_GOTOPOS, position);
    setFirstVisibleLine(std::max(top, rowOf(caretLine() + 2) - int(SendScintilla(SCI_LINESONSCREEN))));
}

std::string SourceEditor::source() const
{
    return m_byteOrderMark + std::string(shownBytes());
}

int SourceEditor::positionOf(int offset) const
{
    return std::clamp(offset - int(m_byteOrderMark.size()), 0, length());
}

QString SourceEditor::formatName() const
{
    const QString encoding = !isUtf8() ? "Latin-1" : m_byteOrderMark.empty() ? "UTF-8" : "UTF-8 with BOM";
    return encoding + (eolMode() == EolWindows ? ", CRLF" : ", LF");
}

std::string_view SourceEditor::takeFormatOf(std::string_view source)
{
    m_byteOrderMark = source.starts_with(utf8Mark) ? utf8Mark : "";
    source.remove_prefix(m_byteOrderMark.size());
    if (isUtf8() != isValidUtf8(source))
        setUtf8(!isUtf8());
    setEolMode(endsFirstLineWithCrLf(source) ? EolWindows : EolUnix);
    setIndentationsUseTabs(source.contains("\n\t"));
    return source;
}

std::string_view SourceEditor::shownBytes() const
{
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)), size_t(length())};
}

void SourceEditor::fitLineNumbers()
{
    if (marginLineNumbers(LineNumberMargin))
        setMarginWidth(LineNumberMargin, QString::number(std::max(lines(), 100)) + '0');
}

} // namespace heddle::ui
