#include "RemarkOverlay.h"

#include "SourceEditor.h"
#include "core/diff/LineDiff.h"
#include "core/report/AnalysisWords.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/RemarkGlyph.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QToolTip>
#include <algorithm>
#include <array>

namespace heddle::ui {

namespace {

using Sci = QsciScintillaBase;

constexpr std::array findingKinds{Remark::Kind::CompileError, Remark::Kind::Error, Remark::Kind::Warning,
                                  Remark::Kind::Note};
constexpr int changeMarker = findingKinds.size();
constexpr int selectionIndicator = Sci::INDIC_CONTAINER;
// These lie beyond any lexer's styles.
constexpr int annotationStyle = Sci::STYLE_MAX;
constexpr int costStyle = Sci::STYLE_MAX - 1;
constexpr int wasteStyle = Sci::STYLE_MAX - 2;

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
    for (const Remark::Kind kind : findingKinds) {
        editor->indicatorDefine(kind == Remark::Kind::Note ? QsciScintilla::DotsIndicator
                                                           : QsciScintilla::SquiggleIndicator,
                                indicatorOf(kind));
    }
    editor->indicatorDefine(QsciScintilla::FullBoxIndicator, selectionIndicator);
    editor->setIndicatorDrawUnder(true, selectionIndicator);
    editor->markerDefine(QsciScintilla::Background, changeMarker);
    editor->setAnnotationDisplay(QsciScintilla::AnnotationBoxed);
    editor->setMarginSensitivity(SourceEditor::SeverityMargin, true);
    editor->setMarginType(SourceEditor::TextMargin, QsciScintilla::TextMarginRightJustified);
    editor->viewport()->installEventFilter(this);
    connect(editor, &QsciScintilla::marginClicked, this, [this](int, int line) { activateLine(line); });
    connect(editor, &QsciScintilla::textChanged, this, [this] {
        m_analysed = nullptr;
        m_findings.clear();
        m_selected.reset();
        m_editor->markerDeleteAll(changeMarker);
        setDimmed(true);
    });
    Theme::follow(this, [this] { restyle(); });
}

int RemarkOverlay::indicatorOf(Remark::Kind kind)
{
    return selectionIndicator + 1 + int(kind);
}

void RemarkOverlay::show(const AnalysedPtr& analysed)
{
    m_analysed = analysed;
    setDimmed(!analysed->compiles());
    draw();
}

void RemarkOverlay::select(const std::optional<Remark>& remark)
{
    m_selected.reset();
    clear(selectionIndicator);
    if (remark && remark->isInMainFile() && !remark->isStale && m_analysed && !m_isMuted) {
        m_selected = markOf(*remark);
        fill(selectionIndicator, *m_selected);
    }
    annotateSelected();
}

void RemarkOverlay::scrollToSelected()
{
    if (m_selected)
        m_editor->showPosition(m_selected->begin);
}

void RemarkOverlay::markChangesSince(const std::string& earlierText)
{
    m_editor->markerDeleteAll(changeMarker);
    const std::string text = m_editor->source();
    for (const DiffRow& row : sideBySide(earlierText, text)) {
        if (row.isChange() && !row.after.empty())
            m_editor->markerAdd(row.afterNumber - 1, changeMarker);
    }
}

void RemarkOverlay::setMetric(Metric metric)
{
    m_metric = metric;
    if (m_analysed && m_analysed->compiles())
        drawCosts();
}

void RemarkOverlay::setMuted(bool isMuted)
{
    if (std::exchange(m_isMuted, isMuted) != isMuted)
        draw();
}

void RemarkOverlay::restyle()
{
    const Theme& theme = Theme::current();
    // Scintilla would centre a glyph by its size in device pixels.
    const qreal ratio = m_editor->devicePixelRatioF();
    m_editor->SendScintilla(Sci::SCI_RGBAIMAGESETSCALE, qRound(100 * ratio));
    m_editor->setMarginWidth(SourceEditor::SeverityMargin, qRound((glyphPixels + 6) * Theme::scale()));
    for (const Remark::Kind kind : findingKinds) {
        const bool isDimmed = m_isDimmed && kind != Remark::Kind::CompileError;
        QImage glyph = glyphOf(kind, ratio * Theme::scale(), isDimmed).toImage();
        glyph.setDevicePixelRatio(ratio);
        m_editor->markerDefine(glyph, markerOf(kind));
        m_editor->setIndicatorForegroundColor(isDimmed ? theme.dimInk : colourOf(kind), indicatorOf(kind));
    }
    m_editor->setMarkerBackgroundColor(theme.tint(theme.accent), changeMarker);
    QColor highlight = theme.accent;
    highlight.setAlpha(50);
    m_editor->setIndicatorForegroundColor(highlight, selectionIndicator);
    m_editor->setIndicatorOutlineColor(highlight, selectionIndicator);
    m_editor->defineStyle(annotationStyle, theme.ink, theme.tint(theme.accent), -1);
    m_editor->defineStyle(costStyle, m_isDimmed ? theme.dimInk : theme.ink, theme.shade, -1);
    m_editor->defineStyle(wasteStyle, m_isDimmed ? theme.dimInk : theme.ink,
                          m_isDimmed ? theme.shade : theme.tint(theme.warning, 0.4F), -1);
    m_editor->setMarginWidth(SourceEditor::TextMargin, "100%");
}

void RemarkOverlay::setDimmed(bool isDimmed)
{
    if (std::exchange(m_isDimmed, isDimmed) != isDimmed)
        restyle();
}

void RemarkOverlay::draw()
{
    const bool keepsEarlier = m_isDimmed && !m_isMuted;
    m_findings.clear();
    for (const Remark::Kind kind : findingKinds) {
        if (keepsEarlier && kind != Remark::Kind::CompileError)
            continue;
        clear(indicatorOf(kind));
        m_editor->markerDeleteAll(markerOf(kind));
    }
    for (const Remark& remark : m_analysed && !m_isMuted ? m_analysed->remarks : QList<Remark>()) {
        if (remark.isFinding() && remark.isInMainFile())
            m_findings << markOf(remark);
    }
    std::ranges::stable_sort(m_findings, {}, [](const Mark& mark) { return mark.remark.kind; });
    QSet<int> markedLines;
    for (const Mark& mark : std::as_const(m_findings)) {
        fill(indicatorOf(mark.remark.kind), mark);
        if (markedLines.contains(mark.line))
            continue;
        markedLines << mark.line;
        for (const Remark::Kind kind : findingKinds)
            m_editor->markerDelete(mark.line, markerOf(kind));
        m_editor->markerAdd(mark.line, markerOf(mark.remark.kind));
    }
    if (!keepsEarlier)
        drawCosts();
    select(std::nullopt);
}

void RemarkOverlay::drawCosts()
{
    m_editor->clearMarginText();
    if (!m_analysed || m_isMuted)
        return;
    for (const auto& [line, cost] : m_analysed->lineCosts) {
        const QString text = m_metric == Metric::Share ? QString::number(qRound(100 * cost.share)) + '%'
                                                       : QString::number(cost.perRequest, 'g', 2);
        m_editor->setMarginText(line - 1, text, cost.isWasteful ? wasteStyle : costStyle);
    }
}

bool RemarkOverlay::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(explanationAt(help->pos())), m_editor->viewport());
        return true;
    }
    if (event->type() == QEvent::Resize && m_selected)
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
    if (!m_selected || !m_selected->remark.isFinding())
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
    if (keys.isEmpty())
        return;
    const qsizetype current = m_selected ? keys.indexOf(m_selected->remark.key) : -1;
    emit activated(keys[(current + 1) % keys.size()]);
}

QString RemarkOverlay::explanationAt(const QPoint& point) const
{
    if (!m_analysed || m_isMuted)
        return {};
    const int costsBegin =
        m_editor->marginWidth(SourceEditor::LineNumberMargin) + m_editor->marginWidth(SourceEditor::SeverityMargin);
    const bool isInMargin = point.x() < costsBegin + m_editor->marginWidth(SourceEditor::TextMargin);
    const bool isOnCost = isInMargin && point.x() >= costsBegin;
    const long position = m_editor->SendScintilla(
        isInMargin ? Sci::SCI_CHARPOSITIONFROMPOINT : Sci::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
    const long line = m_editor->SendScintilla(Sci::SCI_LINEFROMPOSITION, position);

    QStringList explanations;
    for (const Mark& mark : m_findings) {
        if (isInMargin ? !isOnCost && mark.line == line : mark.begin <= position && position < mark.end)
            explanations << mark.remark.explanation();
    }
    for (const KernelAnalysis& kernel : m_analysed->analysis.kernels) {
        for (const AccessAnalysis& access : kernel.accesses) {
            const SourceRange& range = access.range;
            const bool isUnderPointer = isInMargin
                ? isOnCost && range.line() == line + 1
                : m_editor->positionOf(range.begin) <= position && position < m_editor->positionOf(range.end);
            if (isUnderPointer && range.file == &m_analysed->analysis.program->mainFile())
                explanations << fromSource(describeAccess(access));
        }
    }
    explanations.removeDuplicates();
    constexpr int maxExplanations = 4;
    explanations = explanations.mid(0, maxExplanations);
    return explanations.join("\n\n");
}

} // namespace heddle::ui
