#include "Inspection.h"

#include "core/report/AnalysisWords.h"
#include "ui/editor/RemarkOverlay.h"
#include "ui/editor/SourceEditor.h"

#include <algorithm>

namespace heddle::ui {

namespace {

constexpr int typingPauseMs = 400;

Inspection::Side sideLike(const Inspection::Side& known, const AnalysedPtr& analysed, const KernelAnalysis* kernel,
                          const QString& name)
{
    return {analysed, kernel, kernel && known.access ? counterpartOf(*known.access, *kernel) : nullptr, name};
}

} // namespace

Inspection::Inspection(QObject* parent)
    : QObject(parent)
    , m_analyser(new AnalysisRunner(this))
    , m_previewer(new AnalysisRunner(this))
{
    m_typingPause.setSingleShot(true);
    m_typingPause.callOnTimeout(this, &Inspection::analyse);
    connect(m_analyser, &AnalysisRunner::analysed, this, &Inspection::takeAnalysis);
    connect(m_analyser, &AnalysisRunner::finished, this, &Inspection::statusChanged);
    connect(m_analyser, &AnalysisRunner::analysedEarlier, this, [this](const AnalysedPtr& result) {
        m_document->originalAnalysis = result;
        emit focusChanged();
    });
    connect(m_analyser, &AnalysisRunner::failed, this, [this](const QString& message) {
        m_failure = tr("The analysis failed, and your text is as it was. %1").arg(message);
        listRemarks();
        emit failed(m_failure);
    });

    connect(m_previewer, &AnalysisRunner::previewed, this, [this](const Preview& preview) {
        m_preview = preview;
        emit previewChanged();
    });
    connect(m_previewer, &AnalysisRunner::analysed, this, [this](const AnalysedPtr& result) {
        m_previewAnalysis = result;
        emit focusChanged();
    });
    connect(m_previewer, &AnalysisRunner::failed, this, [this](const QString& message) {
        m_previewFailure = message;
        emit previewChanged();
    });
}

void Inspection::setDocument(Document* document)
{
    if (m_document) {
        m_document->disconnect(this);
        m_document->editor()->disconnect(this);
        m_document->overlay()->disconnect(this);
    }
    m_document = document;
    m_ownPlan.reset();
    m_chosenKey.clear();
    m_kernel = 0;
    m_access = -1;
    takeEdit();
    m_typingPause.stop();
    if (document) {
        connect(document, &Document::edited, this, &Inspection::takeEdit);
        connect(document->overlay(), &RemarkOverlay::activated, this, &Inspection::choose);
        connect(document->editor(), &QsciScintilla::cursorPositionChanged, this, [this] {
            focusAt(m_document->editor()->caretOffset());
            emit caretMoved();
        });
        if (!document->waitsForEdit)
            analyse();
    }
    listRemarks();
    emit documentChanged();
    emit statusChanged();
}

void Inspection::analyse()
{
    m_typingPause.stop();
    m_document->waitsForEdit = false;
    RunSetup setup = m_document->setup();
    const AnalysedPtr& original = m_document->originalAnalysis;
    const bool lacksOriginal = !(original && original->isComplete) && setup.project.text != m_document->originalText();
    m_analyser->start(std::move(setup), lacksOriginal ? std::optional(m_document->originalText()) : std::nullopt);
    emit statusChanged();
}

bool Inspection::isBusy() const
{
    return m_typingPause.isActive() || m_analyser->isBusy() || m_previewer->isBusy();
}

QString Inspection::status() const
{
    if (!m_document)
        return {};
    if (!m_latest) {
        return m_typingPause.isActive() || m_analyser->isBusy() ? tr("Analysing…")
            : m_document->waitsForEdit                          ? tr("Not analysed yet")
                                                                : tr("The analysis failed");
    }
    if (!m_latest->compiles())
        return analysed() ? tr("The source does not compile. The last good analysis is dimmed.")
                          : tr("The source does not compile");
    if (m_latest->analysis.kernels.empty())
        return tr("The source has no kernel");
    if (!m_latest->isComplete)
        return tr("Asking the compiler about registers…");
    return tr("Analysis current. Findings are predicted for %1.").arg(fromSource(m_latest->analysis.deviceName));
}

AnalysedPtr Inspection::analysed() const
{
    return m_document ? m_document->lastGoodAnalysis : nullptr;
}

std::optional<Remark> Inspection::selected() const
{
    if (m_remarks.isEmpty())
        return std::nullopt;
    const auto chosen = std::ranges::find(m_remarks, m_chosenKey, &Remark::key);
    return chosen != m_remarks.end() && !chosen->isStale ? *chosen : m_remarks.first();
}

void Inspection::choose(const QString& key)
{
    const bool isNew = std::exchange(m_chosenKey, key) != key;
    const std::optional<Remark> remark = selected();
    if (!remark)
        return;
    m_document->overlay()->select(remark);
    m_document->overlay()->scrollToSelected();
    if (!remark->isStale && remark->kernel >= 0) {
        // Instantiations of a template share their text, so the place alone cannot tell the kernel.
        setFocus(remark->kernel, -1);
        focusAt(remark->begin);
    }
    if (isNew)
        startPreview();
    emit selectionChanged();
}

Status Inspection::chooseOwnPlan(const std::string& plan)
{
    if (!isCurrent())
        return Error{"A plan needs a source that compiles."};
    const Result<Remark> remark = remarkOfPlan(plan, m_document->setup().tuning.mayReorder);
    if (!remark)
        return remark.error();
    m_ownPlan = *remark;
    listRemarks();
    choose(remark->key);
    return Done{};
}

void Inspection::chooseFinding(int step)
{
    QStringList keys;
    for (const Remark& remark : std::as_const(m_remarks)) {
        if (remark.isFinding() && !remark.isStale)
            keys << remark.key;
    }
    if (keys.isEmpty())
        return;
    const qsizetype current = keys.indexOf(m_chosenKey);
    choose(current < 0 && step < 0 ? keys.last() : keys[(current + step + keys.size()) % keys.size()]);
}

Inspection::Side Inspection::focus() const
{
    Side side{analysed()};
    if (!side.analysed || side.analysed->analysis.kernels.empty())
        return side;
    const std::vector<KernelAnalysis>& kernels = side.analysed->analysis.kernels;
    side.kernel = &kernels[size_t(m_kernel) < kernels.size() ? m_kernel : 0];
    const std::vector<AccessAnalysis>& accesses = side.kernel->accesses;
    side.access = size_t(m_access) < accesses.size() ? &accesses[m_access] : costliestAccessOf(*side.kernel);
    return side;
}

std::vector<Inspection::Side> Inspection::sides() const
{
    Side present = focus();
    if (!present.kernel)
        return {};
    if (m_previewAnalysis) {
        present.name = tr("As written");
        const Side after =
            sideLike(present, m_previewAnalysis, successorOf(*present.kernel, m_previewAnalysis->analysis),
                     tr("With %1").arg(fromSource(m_preview->plan)));
        return after.kernel ? std::vector{present, after} : std::vector{present};
    }
    const AnalysedPtr& original = m_document->originalAnalysis;
    const KernelAnalysis* before = original ? predecessorOf(*present.kernel, original->analysis) : nullptr;
    if (!before || original->text() == present.analysed->text())
        return {present};
    // An export keeps the original kernel beside the tuned one that takes its place.
    const KernelAnalysis* after = successorOf(*before, present.analysed->analysis);
    present.name = tr("Now");
    if (before->kernel->name == present.kernel->kernel->name && after && after != present.kernel)
        return {sideLike(present, original, before, tr("Original")),
                sideLike(present, present.analysed, after, tr("Tuned"))};
    return {sideLike(present, original, before, tr("Original")), present};
}

void Inspection::setFocus(int kernel, int access)
{
    if (std::pair(kernel, access) == std::pair(m_kernel, m_access))
        return;
    m_kernel = kernel;
    m_access = access;
    emit focusChanged();
}

void Inspection::focusAt(int offset)
{
    if (!isCurrent() || offset < 0)
        return;
    const std::vector<KernelAnalysis>& kernels = m_latest->analysis.kernels;
    const SourceFile& file = m_latest->analysis.program->mainFile();
    const SourceRange caret{&file, offset, offset};
    const int line = caret.line();
    std::tuple<bool, bool, bool, bool, int, double> best;
    std::pair target(m_kernel, m_access);
    for (int kernel = 0; kernel < int(kernels.size()); ++kernel) {
        const bool isPresent = kernel == m_kernel;
        const auto consider = [&](int access, const decltype(best)& score) {
            if (score > best)
                std::tie(best, target) = std::pair(score, std::pair(kernel, access));
        };
        if (kernels[kernel].kernel->range.contains(caret))
            consider(isPresent ? m_access : -1, {false, false, true, isPresent, 0, 0});
        for (int access = 0; access < int(kernels[kernel].accesses.size()); ++access) {
            // Of nested accesses, the innermost; of the load and the store of `+=`, the one that is made more often.
            const AccessAnalysis& one = kernels[kernel].accesses[access];
            const SourceRange& range = one.range;
            if (range.file == &file && range.line() == line)
                consider(access, {range.contains(caret), true, true, isPresent, range.begin - range.end, one.requests});
        }
    }
    setFocus(target.first, target.second);
}

void Inspection::takeEdit()
{
    m_analyser->abandon();
    m_latest = nullptr;
    dropPreview();
    m_typingPause.start(typingPauseMs);
    if (std::ranges::any_of(m_remarks, [](const Remark& remark) { return !remark.isStale; }))
        listRemarks();
    emit statusChanged();
}

void Inspection::takeAnalysis(const AnalysedPtr& result)
{
    if (const std::string& reason = result->analysis.lostWorker; !reason.empty())
        emit failed(m_failure = tr("Registers are not known, because %1. The start page shows what this machine has.")
                                    .arg(fromSource(reason)));
    else if (result->isComplete && !m_failure.isEmpty())
        emit recovered(std::exchange(m_failure, {}));
    const bool isFirstOfText = !std::exchange(m_latest, result);
    if (result->compiles()) {
        const Side earlier = focus();
        m_document->lastGoodAnalysis = result;
        followFocus(earlier);
    }
    if (result->text() == m_document->originalText())
        m_document->originalAnalysis = result;
    m_document->overlay()->show(result);
    listRemarks();
    if (isFirstOfText) {
        focusAt(m_document->editor()->caretOffset());
        startPreview();
    }
    emit statusChanged();
}

/// Indices shift as the text changes, so the focus is found again by name.
void Inspection::followFocus(const Side& earlier)
{
    const Analysis& analysis = m_latest->analysis;
    const bool isSameText = earlier.analysed && earlier.analysed->text() == m_latest->text();
    const KernelAnalysis* kernel = earlier.kernel && !isSameText ? successorOf(*earlier.kernel, analysis) : nullptr;
    if (!kernel)
        return;
    const AccessAnalysis* access = earlier.access ? counterpartOf(*earlier.access, *kernel) : nullptr;
    m_kernel = int(kernel - analysis.kernels.data());
    m_access = access ? int(access - kernel->accesses.data()) : -1;
}

void Inspection::listRemarks()
{
    m_remarks = m_latest ? m_latest->remarks : QList<Remark>();
    if (m_ownPlan && isCurrent())
        m_remarks.insert(std::min<qsizetype>(1, m_remarks.size()), *m_ownPlan);
    if (const AnalysedPtr earlier = analysed(); earlier && !isCurrent()) {
        for (const Remark& remark : earlier->remarks)
            m_remarks.emplace_back(remark).isStale = true;
    }
    if (m_latest)
        m_document->overlay()->select(selected());
    emit remarksChanged();
    emit selectionChanged();
    emit focusChanged();
}

void Inspection::startPreview()
{
    dropPreview();
    // What is selected only because it comes first is not worth a compiler's time after every edit.
    if (const std::optional<Remark> remark = selected(); remark && remark->key == m_chosenKey && remark->canBeApplied())
        m_previewer->startPreview(m_document->setup(), m_latest, *remark);
}

void Inspection::dropPreview()
{
    m_previewer->abandon();
    m_preview.reset();
    m_previewFailure.clear();
    emit previewChanged();
    if (std::exchange(m_previewAnalysis, nullptr))
        emit focusChanged();
}

} // namespace heddle::ui
