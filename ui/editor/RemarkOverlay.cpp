#include "RemarkOverlay.h"

#include "SourceEditor.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/RemarkGlyph.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QToolTip>
#include <Qsci/qscilexer.h>
#include <algorithm>
#include <array>

namespace heddle::ui {

namespace {

using Sci = QsciScintillaBase;

constexpr std::array findingKinds{Remark::Kind::Error, Remark::Kind::Warning, Remark::Kind::Note};
constexpr int selectionIndicator = Sci::INDIC_CONTAINER;
constexpr int annotationStyle = Sci::STYLE_MAX; // beyond any lexer's styles

/// Scintilla does not wrap annotations.
QString wrapped(const QString& text, int columns)
{
    QStringList lines;
    for (QString rest : text.split('\n')) {
        while (rest.size() > columns) {
            const qsizetype space = rest.lastIndexOf(' ', columns);
            const qsizetype cut = space > 0 ? space : columns;
            lines << rest.left(cut);
            rest = rest.mid(cut).trimmed();
        }
        lines << rest;
    }
    return lines.join('\n');
}

} // namespace

RemarkOverlay::RemarkOverlay(SourceEditor* editor)
    : QObject(editor)
    , m_editor(editor)
{
    const Theme& theme = Theme::current();
    for (const Remark::Kind kind : findingKinds) {
        editor->markerDefine(glyphOf(kind, editor->devicePixelRatioF()), markerOf(kind));
        editor->indicatorDefine(kind == Remark::Kind::Note ? QsciScintilla::DotsIndicator
                                                           : QsciScintilla::SquiggleIndicator,
                                indicatorOf(kind));
        editor->setIndicatorForegroundColor(colourOf(kind), indicatorOf(kind));
    }
    QColor highlight = theme.accent;
    highlight.setAlpha(40);
    editor->indicatorDefine(QsciScintilla::FullBoxIndicator, selectionIndicator);
    editor->setIndicatorForegroundColor(highlight, selectionIndicator);
    editor->setIndicatorOutlineColor(highlight, selectionIndicator);
    editor->setIndicatorDrawUnder(true, selectionIndicator);

    editor->setAnnotationDisplay(QsciScintilla::AnnotationBoxed);
    editor->SendScintilla(Sci::SCI_STYLESETFORE, annotationStyle, theme.ink);
    editor->SendScintilla(Sci::SCI_STYLESETBACK, annotationStyle, theme.tint(theme.accent));
    editor->SendScintilla(Sci::SCI_STYLESETFONT, annotationStyle, qPrintable(editor->lexer()->defaultFont().family()));
    editor->SendScintilla(Sci::SCI_STYLESETSIZE, annotationStyle, editor->lexer()->defaultFont().pointSize() - 1);

    editor->setMarginWidth(SourceEditor::SeverityMargin, glyphPixels + 6);
    editor->setMarginSensitivity(SourceEditor::SeverityMargin, true);
    editor->viewport()->installEventFilter(this);
    connect(editor, &QsciScintilla::marginClicked, this, [this](int, int line) { activateLine(line); });
    connect(editor, &QsciScintilla::textChanged, this, [this] { m_isStale = true; });
}

int RemarkOverlay::indicatorOf(Remark::Kind kind)
{
    return selectionIndicator + 1 + int(kind);
}

void RemarkOverlay::setRemarks(const QList<Remark>& remarks)
{
    m_isStale = false;
    m_findings.clear();
    m_editor->markerDeleteAll();
    for (const Remark::Kind kind : findingKinds) {
        clear(indicatorOf(kind));
        for (const Remark& remark : remarks) {
            if (remark.kind != kind || !remark.isInMainFile())
                continue;
            const Mark mark = markOf(remark);
            m_findings << mark;
            fill(indicatorOf(kind), mark);
            if (m_editor->markersAtLine(mark.line) == 0)
                m_editor->markerAdd(mark.line, markerOf(kind));
        }
    }
    select(std::nullopt);
}

void RemarkOverlay::select(const std::optional<Remark>& remark)
{
    m_selected.reset();
    clear(selectionIndicator);
    if (remark && remark->isInMainFile() && !m_isStale) {
        m_selected = markOf(*remark);
        fill(selectionIndicator, *m_selected);
    }
    annotateSelected();
}

void RemarkOverlay::scrollToSelected()
{
    if (!m_selected)
        return;
    m_editor->SendScintilla(Sci::SCI_GOTOPOS, m_selected->begin);
    m_editor->SendScintilla(Sci::SCI_VERTICALCENTRECARET);
}

bool RemarkOverlay::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(explanationAt(help->pos())), m_editor->viewport());
        return true;
    }
    if (event->type() == QEvent::Resize && m_selected && !m_isStale)
        QMetaObject::invokeMethod(this, &RemarkOverlay::annotateSelected, Qt::QueuedConnection);
    return QObject::eventFilter(watched, event);
}

/// A range of many lines is marked on its first. A compiler's point becomes the word there, or one character.
RemarkOverlay::Mark RemarkOverlay::markOf(const Remark& remark) const
{
    const auto ask = [this](unsigned message, int value) { return int(m_editor->SendScintilla(message, value, 1)); };
    Mark mark{.remark = remark, .begin = m_editor->positionOf(remark.begin)};
    mark.line = ask(Sci::SCI_LINEFROMPOSITION, mark.begin);
    const int lineEnd = ask(Sci::SCI_GETLINEENDPOSITION, mark.line);
    mark.end = std::min(m_editor->positionOf(remark.end), lineEnd);
    if (mark.begin >= lineEnd) {
        mark.begin = std::max(ask(Sci::SCI_POSITIONBEFORE, lineEnd), ask(Sci::SCI_POSITIONFROMLINE, mark.line));
        mark.end = lineEnd;
    } else if (mark.end <= mark.begin) {
        mark.end = std::max(ask(Sci::SCI_WORDENDPOSITION, mark.begin), ask(Sci::SCI_POSITIONAFTER, mark.begin));
    }
    return mark;
}

void RemarkOverlay::fill(int indicator, const Mark& mark)
{
    m_editor->SendScintilla(Sci::SCI_SETINDICATORCURRENT, indicator);
    m_editor->SendScintilla(Sci::SCI_INDICATORFILLRANGE, mark.begin, mark.end - mark.begin);
}

void RemarkOverlay::clear(int indicator)
{
    m_editor->SendScintilla(Sci::SCI_SETINDICATORCURRENT, indicator);
    m_editor->SendScintilla(Sci::SCI_INDICATORCLEARRANGE, 0, m_editor->length());
}

void RemarkOverlay::annotateSelected()
{
    m_editor->clearAnnotations();
    if (!m_selected || m_isStale)
        return;
    // The box is indented as its line is.
    const int indentation = int(m_editor->SendScintilla(Sci::SCI_GETLINEINDENTPOSITION, m_selected->line));
    const int left = int(m_editor->SendScintilla(Sci::SCI_POINTXFROMPOSITION, 0, indentation));
    const int columnPixels =
        std::max(1, int(m_editor->SendScintilla(Sci::SCI_TEXTWIDTH, uintptr_t{annotationStyle}, "m")));
    const int columns = std::clamp((m_editor->viewport()->width() - left) / columnPixels - 6, 30, 100);
    m_editor->annotate(m_selected->line, wrapped(m_selected->remark.explanation(), columns), annotationStyle);
}

/// Further clicks go on to the line's other findings.
void RemarkOverlay::activateLine(int line)
{
    QStringList keys;
    for (const Mark& mark : std::as_const(m_findings)) {
        if (mark.line == line)
            keys << mark.remark.key;
    }
    if (m_isStale || keys.isEmpty())
        return;
    const qsizetype current = m_selected ? keys.indexOf(m_selected->remark.key) : -1;
    emit activated(keys[(current + 1) % keys.size()]);
}

QString RemarkOverlay::explanationAt(const QPoint& point) const
{
    if (m_isStale)
        return {};
    const bool isInMargin = point.x()
        < m_editor->marginWidth(SourceEditor::LineNumberMargin) + m_editor->marginWidth(SourceEditor::SeverityMargin);
    const long position = m_editor->SendScintilla(
        isInMargin ? Sci::SCI_CHARPOSITIONFROMPOINT : Sci::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
    const long line = m_editor->SendScintilla(Sci::SCI_LINEFROMPOSITION, position);

    QStringList explanations;
    for (const Mark& mark : m_findings) {
        if (isInMargin ? mark.line == line : mark.begin <= position && position < mark.end)
            explanations << mark.remark.explanation();
    }
    explanations.removeDuplicates();
    return explanations.join("\n\n");
}

} // namespace heddle::ui
