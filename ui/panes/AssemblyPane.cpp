#include "AssemblyPane.h"

#include "core/report/AnalysisWords.h"
#include "ui/editor/SourceEditor.h"
#include "ui/state/Inspection.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <QComboBox>

namespace heddle::ui {

namespace {
constexpr int linkMarker = 0;
} // namespace

AssemblyPane::AssemblyPane(Inspection* inspection)
    : m_inspection(inspection)
    , m_language(newChooser("language", tr("Language"), 4))
    , m_note(newDimLabel("assemblyNote", nullptr))
    , m_view(new SourceEditor)
{
    m_language->addItems({"PTX", "SASS"});
    m_view->setObjectName("listing");
    m_view->setAccessibleName(tr("Listing"));
    m_view->setReadOnly(true);
    m_view->setCaretLineVisible(false);
    m_view->setMarginType(SourceEditor::LineNumberMargin, QsciScintilla::TextMarginRightJustified);
    m_view->setMarginMarkerMask(SourceEditor::SeverityMargin, 0);
    m_view->markerDefine(QsciScintilla::Background, linkMarker);
    m_view->zoomOut();
    Theme::follow(this, [this] {
        m_view->setMarkerBackgroundColor(Theme::current().tint(Theme::current().accent, 0.2F), linkMarker);
        m_view->setMarginWidth(SourceEditor::LineNumberMargin, "0000");
    });
    filled(content(), newColumn({filled(new QWidget, newRow({m_language, {m_note, 1}}), 4, 8), {m_view, 1}}), 0, 0);
    setFocusProxy(m_view);

    connect(inspection, &Inspection::focusChanged, this, &Pane::invalidate);
    connect(inspection, &Inspection::caretMoved, this, [this] { markSourceLine(!m_view->hasFocus()); });
    connect(m_language, &QComboBox::activated, this, &AssemblyPane::showListing);
    connect(m_view, &QsciScintilla::cursorPositionChanged, this, &AssemblyPane::goToSource);
    connect(&m_thread, &JobThread::broke, this, [this](const QString& message) {
        m_isCompiling = false;
        m_note->setText(message);
    });
}

void AssemblyPane::refresh()
{
    const Inspection::Side focus = m_inspection->focus();
    setPlaceholder(focus.kernel ? QString() : tr("A kernel's PTX and SASS appear here."));
    content()->setEnabled(m_inspection->isCurrent());
    if (focus.kernel && m_inspection->isCurrent() && focus.kernel->kernel != m_kernel)
        compile();
}

void AssemblyPane::compile()
{
    const Inspection::Side focus = m_inspection->focus();
    m_program = focus.analysed->analysis.program;
    m_kernel = focus.kernel->kernel;
    m_isCompiling = true;
    m_listings.reset();
    showListing();
    m_thread.start([this, focus, project = m_inspection->document()->setup().project](const JobThread::Reply& reply,
                                                                                      const std::stop_token& stop) {
        reply([this, listings = listKernel(focus.analysed->analysis, *focus.kernel->kernel, project, stop)] {
            m_isCompiling = false;
            m_listings = listings;
            showListing();
        });
    });
}

void AssemblyPane::showListing()
{
    Result<Listing> listing = Error{tr("Compiling…").toStdString()};
    if (m_listings && !*m_listings)
        listing = m_listings->error();
    else if (m_listings)
        listing = m_language->currentIndex() == 0 ? (*m_listings)->ptx : (*m_listings)->sass;
    m_shown = listing ? *listing : Listing();
    m_note->setText(listing ? tr("%1, beside its source lines").arg(fromSource(m_kernel->qualifiedName()))
                            : fromSource(listing.error().message));

    std::string text;
    for (const ListingLine& line : m_shown)
        text += line.text + '\n';
    m_view->setReadOnly(false);
    m_view->clearMarginText();
    m_view->loadSource(text);
    m_view->setReadOnly(true);
    for (size_t row = 0; row < m_shown.size(); ++row) {
        const int line = m_shown[row].sourceLine;
        if (line > 0 && (row == 0 || line != m_shown[row - 1].sourceLine))
            m_view->setMarginText(int(row), QString::number(line), QsciScintillaBase::STYLE_LINENUMBER);
    }
    markSourceLine(true);
}

void AssemblyPane::markSourceLine(bool scrolls)
{
    m_view->markerDeleteAll();
    if (!m_inspection->isCurrent() || m_inspection->analysed()->analysis.program != m_program)
        return;
    const int line = m_inspection->document()->editor()->caretLine() + 1;
    for (int row = 0; row < int(m_shown.size()); ++row) {
        if (m_shown[row].sourceLine != line)
            continue;
        m_view->markerAdd(row, linkMarker);
        if (std::exchange(scrolls, false))
            m_view->setFirstVisibleLine(std::max(row - 4, 0));
    }
}

void AssemblyPane::goToSource(int row)
{
    if (!m_view->hasFocus() || !m_inspection->isCurrent() || size_t(row) >= m_shown.size()
        || m_shown[row].sourceLine == 0)
        return;
    SourceEditor* editor = m_inspection->document()->editor();
    editor->showPosition(
        int(editor->SendScintilla(QsciScintillaBase::SCI_GETLINEINDENTPOSITION, m_shown[row].sourceLine - 1)));
}

} // namespace heddle::ui
