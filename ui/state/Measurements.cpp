#include "Measurements.h"

#include "core/report/AnalysisWords.h"
#include "ui/editor/SourceEditor.h"

namespace heddle::ui {

namespace {

Result<SavedReport> reportOf(const Project& project, Result<TuneReport> tuned)
{
    if (!tuned)
        return tuned.error();
    return newReport(project, std::move(*tuned));
}

bool areRunAlike(const Project& one, const Project& other)
{
    return one.compilerFlags == other.compilerFlags && one.nvccFlags == other.nvccFlags
        && one.programArguments == other.programArguments && one.workingFolder == other.workingFolder;
}

/// A profile tries one plan at every site. Where the search chose another, it would pass for the tuned kernel.
void dropForeignPlans(ProfileReport& profile, const TuneReport& tune)
{
    for (SiteProfile& site : profile.sites) {
        std::erase_if(site.variants, [&](const VariantProfile& variant) {
            return !variant.plan.empty() && std::ranges::none_of(tune.sites, [&](const SiteReport& searched) {
                return searched.kernel == site.kernel && searched.line == site.line && searched.plan == variant.plan;
            });
        });
    }
}

} // namespace

Measurements::Measurements(GpuCalls calls, Review review, QObject* parent)
    : QObject(parent)
    , m_calls(std::move(calls))
    , m_review(std::move(review))
    , m_runner(m_calls.checkRequirements, nullptr)
{
    connect(&m_runner, &GpuRunner::measured, this, [this](const VariantResult& result) {
        if (m_measured)
            m_measured->results()->add(result);
    });
    connect(this, &Measurements::resultsChanged, this, [this] { m_wereOutdated = areOutdated(); });
    connect(&m_runner, &GpuRunner::finished, this, &Measurements::takeReport);
    connect(&m_runner, &GpuRunner::failed, this, [this](const QString& message) {
        endWithout(tr("The measurement failed. The source is as it was."));
        emit failed(message);
    });
    connect(&m_runner, &GpuRunner::stateChanged, this, [this] {
        if (m_runner.state() == GpuRunner::State::Cancelling)
            endWithout(tr("The measurement was cancelled. The source is as it was."));
    });
}

void Measurements::setDocument(Document* document)
{
    results()->disconnect(this);
    disconnect(m_editWatch);
    m_document = document;
    if (document) {
        // Panes redraw only for the key that makes the difference.
        m_editWatch = connect(document, &Document::edited, this, [this] {
            if (std::exchange(m_wereOutdated, areOutdated()) != areOutdated())
                emit resultsChanged();
        });
    }
    connect(results(), &Results::changed, this, &Measurements::resultsChanged);
    emit resultsChanged();
}

bool Measurements::areOutdated()
{
    return results()->isComplete() && !results()->areOf(m_document->editor()->source());
}

QString Measurements::withOutdatedNote(const QString& caption)
{
    return areOutdated() ? tr("The text has changed since this measurement. %1").arg(caption) : caption;
}

QString Measurements::obstacle() const
{
    return m_document ? m_runner.obstacle() : tr("Open a file first.");
}

QString Measurements::editObstacle() const
{
    if (obstacle().isEmpty() && m_document->editor()->source() == m_document->originalText())
        return tr("Edit the source first. Your edit is then checked and timed against the original.");
    return obstacle();
}

void Measurements::tune(const TuneOptions& scope)
{
    if (!mayStart())
        return;
    RunSetup setup = m_document->setup();
    setup.tuning.onlyKernel = scope.onlyKernel;
    if (!scope.onlyRewrites.empty())
        setup.tuning.onlyRewrites = scope.onlyRewrites;
    search(setup.project, setup.tuning, Purpose::Apply);
}

void Measurements::tuneOriginal(const std::vector<std::string>& rewrites)
{
    if (!mayStart())
        return;
    RunSetup setup = m_document->setup();
    setup.project.text = m_document->originalText();
    setup.tuning.onlyRewrites = rewrites;
    search(setup.project, setup.tuning, Purpose::Time);
}

void Measurements::benchmarkEdit()
{
    if (!mayStart())
        return;
    RunSetup setup = m_document->setup();
    std::string edit = std::exchange(setup.project.text, m_document->originalText());
    start(Purpose::Time,
          [this, setup, edit = std::move(edit)](const TuneObserver& observer, const std::stop_token& stop) {
              return reportOf(setup.project, m_calls.benchmarkEdit(setup.project, edit, setup.tuning, observer, stop));
          });
}

void Measurements::profile()
{
    if (!mayStart())
        return;
    const RunSetup setup = m_document->setup();
    const SavedReport& known = results()->report();
    const SiteReport* site = results()->isComplete() ? results()->site() : nullptr;
    const Result<Plan> plan = site && !site->plan.empty() ? parsePlan(site->plan) : Plan();
    const bool addsToKnown = results()->isComplete() && areRunAlike(setup.project, known.project)
        && (setup.project.text == known.project.text || (plan && setup.project.text == known.tune.exportText));

    SavedReport report = addsToKnown ? known : newReport(setup.project, {});
    Project project = setup.project;
    project.text = report.project.text;
    const ProfileOptions options{.plan = addsToKnown && plan ? *plan : Plan(),
                                 .kernelTimeoutSeconds = setup.tuning.kernelTimeoutSeconds};
    start(Purpose::Profile,
          [this, project, options, report = std::move(report)](
              const TuneObserver& observer, const std::stop_token& stop) mutable -> Result<SavedReport> {
              Result<ProfileReport> counted = m_calls.profile(project, options, observer.progress, stop);
              if (!counted)
                  return counted.error();
              dropForeignPlans(*counted, report.tune);
              report.profile = std::move(*counted);
              return std::move(report);
          });
}

bool Measurements::mayStart()
{
    return obstacle().isEmpty() && (!m_document->isSetupForeign || m_review(m_document));
}

void Measurements::search(const Project& project, const TuneOptions& options, Purpose purpose)
{
    start(purpose, [this, project, options](const TuneObserver& observer, const std::stop_token& stop) {
        return reportOf(project, m_calls.tune(project, options, observer, stop));
    });
}

void Measurements::start(Purpose purpose, GpuRunner::Job job)
{
    if (m_measured)
        m_measured->disconnect(&m_runner);
    m_measured = m_document;
    m_purpose = purpose;
    connect(m_measured, &QObject::destroyed, &m_runner, &GpuRunner::cancel);
    if (purpose == Purpose::Profile) {
        emit profilingStarted();
    } else {
        results()->begin(tr("Measuring…"));
        emit timingStarted();
    }
    m_runner.start(std::move(job));
}

void Measurements::takeReport(const std::shared_ptr<SavedReport>& report)
{
    if (!m_measured)
        return;
    Results* results = m_measured->results();
    results->complete(std::move(*report));
    const SavedReport& kept = results->report();
    SourceEditor* editor = m_measured->editor();
    if (m_purpose != Purpose::Profile && kept.tune.finalCheck == FinalCheck::Failed) {
        emit failed(fromSource(kept.tune.finalCheckDetail));
    } else if (m_purpose != Purpose::Apply || !results->hasChange()) {
        return;
    } else if (editor->source() != kept.project.text) {
        emit noticed(tr("The text was edited during the benchmark, so the editor keeps your edits. "
                        "Export writes the tuned source, which lacks them."),
                     m_measured);
    } else {
        editor->replaceSource(kept.tune.exportText);
        emit noticed(
            tr("%1 now holds the tuned source. Undo takes it back; Save or Export keeps it.").arg(m_measured->name()),
            m_measured);
    }
}

void Measurements::endWithout(const QString& status)
{
    if (m_measured && m_purpose != Purpose::Profile)
        m_measured->results()->giveUp(status);
}

} // namespace heddle::ui
