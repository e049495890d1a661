#include "Classroom.h"

#include "LessonPane.h"
#include "core/report/AnalysisWords.h"
#include "core/report/Ranking.h"
#include "ui/editor/RemarkOverlay.h"
#include "ui/editor/SourceEditor.h"
#include "ui/state/Measurements.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Theme.h"
#include "ui/window/Docks.h"
#include "ui/window/EditorArea.h"
#include "ui/window/FileActions.h"

#include <QMainWindow>
#include <algorithm>

namespace heddle::ui {

namespace {

/// As large as the window's height allows.
double typeScaleFor(const QWidget& window)
{
    return std::clamp(window.height() / 490.0, 1.3, 2.0);
}

} // namespace

Classroom::Classroom(const Workbench& bench)
    : QObject(bench.window)
    , m_bench(bench)
    , m_pane(bench.docks->pane<LessonPane>(Docks::Lesson))
{
    connect(m_pane, &LessonPane::stepRequested, this, &Classroom::goTo);
    connect(m_pane, &LessonPane::measureRequested, this, &Classroom::measure);
    connect(bench.measurements, &Measurements::resultsChanged, this, &Classroom::showMeasurement);
    connect(bench.measurements->runner(), &GpuRunner::stateChanged, this, &Classroom::showMeasurement);
    connect(bench.area, &EditorArea::currentChanged, this, &Classroom::endLesson);
    connect(bench.area, &EditorArea::startPageShown, this, [this](bool isShown) {
        setActive(false);
        m_bench.docks->setMode(isShown ? Docks::Mode::Start : Docks::Mode::Work);
    });
}

void Classroom::setActive(bool isActive)
{
    if (isActive)
        m_bench.area->leaveStartPage();
    if (isActive == m_isActive)
        return;
    endLesson();
    m_isActive = isActive;
    // The layout for work is saved and restored in the usual type.
    if (!isActive)
        Theme::setScale(1);
    m_bench.docks->setMode(isActive ? Docks::Mode::Classroom : Docks::Mode::Work);
    if (isActive)
        Theme::setScale(typeScaleFor(*m_bench.window));
    emit activeChanged(isActive);
}

Status Classroom::startLesson(const QString& path)
{
    Result<Lesson> lesson = readLesson(path.toStdString());
    if (!lesson)
        return lesson.error();
    Document* document = m_bench.files->openCopy(lesson->sourcePath, lesson->source);
    setActive(true);
    m_lesson = std::move(*lesson);
    m_document = document;
    m_recordedAt.clear();
    m_pane->setLesson(m_lesson);
    goTo(Lesson::Predict);
    return Done{};
}

void Classroom::step(int by)
{
    goTo(m_step + by);
}

void Classroom::goTo(int step)
{
    if (!m_document || step < 0 || step >= Lesson::StepCount)
        return;
    m_step = Lesson::Step(step);
    const Docks::Id picture = m_lesson.picture == Lesson::Picture::Warp ? Docks::Warp : Docks::Occupancy;
    m_bench.docks->arrangeClassroom(
        m_step == Lesson::Predict ? std::nullopt : std::optional(m_step == Lesson::Measure ? Docks::Results : picture),
        true);
    m_bench.area->showSource();
    showText();

    Results* results = m_document->results();
    if (m_step == Lesson::Measure && !results->isComplete() && !m_bench.measurements->runner()->isBusy()) {
        Result<SavedReport> recording = readRecording(m_lesson);
        m_recordedAt = recording ? recording->measuredAt : "";
        if (recording)
            results->complete(std::move(*recording));
        else
            results->setStatus(fromSource(recording.error().message));
    }
    showMeasurement();
    m_pane->setStep(m_step);
}

/// The teacher's own edits are left alone.
void Classroom::showText()
{
    SourceEditor* editor = m_document->editor();
    const bool isChanged = m_step >= Lesson::Change;
    const std::string& wanted = isChanged ? m_lesson.changedSource : m_lesson.source;
    const QString notice = tr("The editor keeps your edits, in place of this step's text.");
    Banner* banner = m_bench.area->banner();
    banner->withdraw(notice);
    if (editor->source() == (isChanged ? m_lesson.source : m_lesson.changedSource)) {
        editor->replaceSource(wanted);
        m_document->markUnmodified();
    } else if (editor->source() != wanted) {
        banner->showNotice(notice);
        banner->offer(tr("Use the Lesson's"), m_document, [this, document = m_document, wanted] {
            document->editor()->replaceSource(wanted);
            document->markUnmodified();
            goTo(m_step);
        });
    }
    m_document->overlay()->setMuted(m_step == Lesson::Predict);
    m_document->overlay()->markChangesSince(m_lesson.source);
    if (isChanged)
        return;
    // Scrolling must wait until the docks have taken their room.
    QTimer::singleShot(0, editor, [editor, focus = m_lesson.focus] {
        const std::string text = editor->source();
        const size_t place = text.find(focus.empty() ? "__global__" : focus);
        // The answer often depends on a constant above the kernel.
        if (place != std::string::npos)
            editor->showWithContext(int(place),
                                    int(std::min({text.find("#define"), text.rfind("__global__", place), place})));
    });
}

void Classroom::showMeasurement()
{
    if (!m_document)
        return;
    const Results& results = *m_document->results();
    const SavedReport& report = results.report();
    const QString obstacle = m_bench.measurements->obstacle();
    QString note =
        m_bench.measurements->runner()->isBusy() ? tr("Measuring…") : (results.status() + ' ' + obstacle).trimmed();
    if (results.isComplete() && results.site() && report.tune.tunedKernelMs > 0) {
        const QString outcome = report.tune.finalCheck == FinalCheck::Failed
            ? tr("the results differ")
            : formatGain(report.tune.originalKernelMs / report.tune.tunedKernelMs);
        note = (report.measuredAt == m_recordedAt ? tr("Recorded on %1: %2") : tr("Measured here, on %1: %2"))
                   .arg(fromSource(report.device()), outcome);
    }
    m_pane->setMeasurement(note, obstacle.isEmpty());
}

void Classroom::measure()
{
    if (m_lesson.rewrites.empty() || m_document->isModified())
        m_bench.measurements->benchmarkEdit();
    else
        m_bench.measurements->tuneOriginal(m_lesson.rewrites);
}

void Classroom::endLesson()
{
    if (!m_document)
        return;
    m_document->overlay()->setMuted(false);
    m_document = nullptr;
    m_bench.docks->arrangeClassroom(Docks::Warp, false);
}

} // namespace heddle::ui
