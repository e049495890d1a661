#include "SourceEditor.h"

#include "CudaLexer.h"
#include "ui/widgets/Theme.h"

#include <QFontDatabase>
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

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    // A system with no font aliases knows nothing by the name "monospace".
    if (!QFontInfo(font).fixedPitch())
        font.setFamilies({"DejaVu Sans Mono"});
    font.setPointSize(std::max(font.pointSize(), 10));
    return font;
}

} // namespace

SourceEditor::SourceEditor(QWidget* parent)
    : QsciScintilla(parent)
{
    const Theme& theme = Theme::current();
    const QFont font = codeFont();
    setLexer(new CudaLexer(font, this));
    setFrameShape(QFrame::NoFrame);
    setAutoIndent(true);
    setTabWidth(4);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setExtraDescent(2);
    setCaretForegroundColor(theme.ink);
    setCaretLineVisible(true);
    setCaretLineBackgroundColor(theme.shade);

    setMarginsFont(font);
    setMarginsBackgroundColor(theme.shade);
    setMarginsForegroundColor(theme.dimInk);
    setMarginLineNumbers(LineNumberMargin, true);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, 6L);
    connect(this, &QsciScintilla::linesChanged, this, &SourceEditor::fitLineNumbers);
    fitLineNumbers();
}

void SourceEditor::loadSource(std::string_view source)
{
    m_byteOrderMark = source.starts_with(utf8Mark) ? utf8Mark : "";
    source.remove_prefix(m_byteOrderMark.size());

    SendScintilla(SCI_CLEARALL);
    setUtf8(isValidUtf8(source));
    setEolMode(endsFirstLineWithCrLf(source) ? EolWindows : EolUnix);
    setIndentationsUseTabs(source.find("\n\t") != std::string_view::npos);
    SendScintilla(SCI_APPENDTEXT, source.size(), source.data());
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    setScrollWidth(1);
}

void SourceEditor::replaceSource(std::string_view source)
{
    if (source.starts_with(m_byteOrderMark))
        source.remove_prefix(m_byteOrderMark.size());

    // Whole lines at the start that stay the same are left alone, so that undoing too ends at the change.
    const std::string_view shown = shownBytes();
    const size_t same = std::ranges::mismatch(shown, source).in1 - shown.begin();
    const size_t kept = shown.substr(0, same).rfind('\n') + 1;
    source.remove_prefix(kept);

    beginUndoAction();
    SendScintilla(SCI_SETTARGETRANGE, kept, long(shown.size()));
    SendScintilla(SCI_REPLACETARGET, source.size(), source.data());
    endUndoAction();

    constexpr int contextLines = 3;
    SendScintilla(SCI_GOTOPOS, kept);
    setFirstVisibleLine(std::max(0, int(SendScintilla(SCI_LINEFROMPOSITION, kept)) - contextLines));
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

std::string_view SourceEditor::shownBytes() const
{
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)), size_t(length())};
}

void SourceEditor::fitLineNumbers()
{
    setMarginWidth(LineNumberMargin, QString::number(std::max(lines(), 100)) + '0');
}

} // namespace heddle::ui
