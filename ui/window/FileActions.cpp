#include "FileActions.h"

#include "Docks.h"
#include "EditorArea.h"
#include "core/lessons/Lesson.h"
#include "core/report/AnalysisWords.h"
#include "ui/classroom/Classroom.h"
#include "ui/editor/SourceEditor.h"
#include "ui/state/Inspection.h"
#include "ui/state/Preferences.h"
#include "ui/state/Recovery.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/PlainText.h"

#include <QFileDialog>
#include <QMainWindow>
#include <QStatusBar>
#include <algorithm>

namespace heddle::ui {

namespace {
constexpr int statusMessageMs = 5000;
} // namespace

QString proposedStemOf(const Document& document)
{
    const QFileInfo source(document.path());
    return (document.isCopy() ? QDir::current() : source.dir()).filePath(source.completeBaseName());
}

FileActions::FileActions(const Workbench& bench, Project given)
    : QObject(bench.window)
    , m_bench(bench)
    , m_given(std::move(given))
{
}

bool FileActions::open(const QString& path)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    const std::string name = absolute.toStdString();
    if (name.ends_with(lessonSuffix))
        return report(m_bench.classroom->startLesson(absolute));
    if (!report(name.ends_with(reportSuffix) ? openReport(absolute) : openSource(absolute)))
        return false;
    m_bench.preferences->addRecentFile(absolute);
    return true;
}

bool FileActions::openSample(const QString& path)
{
    const Result<std::string> text = readSource(path.toStdString());
    if (!text)
        return report(text.error());
    openCopy(path.toStdString(), withoutTestMarks(*text));
    return true;
}

void FileActions::chooseAndOpen()
{
    const Document* current = m_bench.area->current();
    const QStringList paths = QFileDialog::getOpenFileNames(
        m_bench.window, tr("Open"), current ? QFileInfo(proposedStemOf(*current)).path() : QString(),
        tr("Sources, reports and lessons (*.cu *.cuh *.heddle *.lesson);;All files (*)"));
    for (const QString& path : paths)
        open(path);
}

Status FileActions::openSource(const QString& path)
{
    if (Document* known = documentOf(path)) {
        m_bench.area->setCurrent(known);
        return Done{};
    }
    Result<std::string> text = readSource(path.toStdString());
    if (!text)
        return text.error();
    RunSetup setup = m_bench.preferences->setupFor(path, m_given);
    setup.project.text = std::move(*text);
    add(std::move(setup), Document::Origin::File);
    return Done{};
}

Status FileActions::openReport(const QString& path)
{
    Result<SavedReport> saved = readReport(path.toStdString());
    if (!saved)
        return saved.error();
    RunSetup setup{saved->project};
    // On another machine, headers are most likely to lie beside the report.
    if (const QFileInfo source(fromSource(setup.project.path)); !source.isAbsolute() || !source.exists())
        setup.project.path =
            QFileInfo(path).dir().filePath(source.fileName().isEmpty() ? "source.cu" : source.fileName()).toStdString();
    if (findDevice(saved->device()))
        setup.analysis.device = saved->device();
    Document* document = add(std::move(setup), Document::Origin::Copy);
    document->isSetupForeign = true;
    const bool hasTimings = !saved->tune.sites.empty();
    document->results()->complete(std::move(*saved));
    m_bench.docks->reveal(hasTimings ? Docks::Results : Docks::Counters);
    return Done{};
}

Document* FileActions::openCopy(const std::string& path, std::string text)
{
    RunSetup setup{m_given};
    setup.project.path = path;
    setup.project.text = std::move(text);
    return add(std::move(setup), Document::Origin::Copy);
}

void FileActions::recover()
{
    QStringList names;
    Recovery::collect(m_bench.preferences->recoveryFolder(), [&](const Recovery::Leftover& leftover) {
        RunSetup setup = m_bench.preferences->setupFor(leftover.path, m_given);
        setup.project.text = leftover.textOnDisk.toStdString();
        Document* document =
            add(std::move(setup), leftover.isCopy ? Document::Origin::Copy : Document::Origin::File, true);
        m_bench.inspection->setDocument(nullptr);
        document->editor()->replaceSource(leftover.text.toStdString());
        m_bench.inspection->setDocument(document);
        names << document->name();
        return document->findChild<Recovery*>()->keep();
    });
    if (names.isEmpty())
        return;
    Banner* banner = m_bench.area->banner();
    banner->showNotice(tr("Heddle did not end as it should. Unsaved text was recovered: %1. In case it was the cause, "
                          "it is not analysed until you edit it.")
                           .arg(names.join(", ")));
    banner->offer(tr("Analyse Now"), m_bench.area->current(), [this] { m_bench.inspection->analyse(); });
}

Document* FileActions::add(RunSetup setup, Document::Origin origin, bool waitsForEdit)
{
    auto* document = new Document(std::move(setup), origin);
    document->waitsForEdit = waitsForEdit;
    connect(new Recovery(document, m_bench.preferences->recoveryFolder()), &Recovery::failed, m_bench.area->banner(),
            &Banner::showError);
    connect(document, &Document::changedOnDisk, this, [this, document] { noticeChangeOnDisk(document); });
    connect(document, &Document::removedFromDisk, this, [this, document] {
        const QString notice = tr("%1 was removed from the disk. Save writes it again.").arg(document->name());
        Banner* banner = m_bench.area->banner();
        banner->showNotice(notice);
        connect(document, &Document::written, banner, [=] { banner->withdraw(notice); }, Qt::SingleShotConnection);
    });
    m_bench.area->add(document);
    // The first kernel matters more than what stands above it.
    if (const size_t kernel = document->textOnDisk().find("\n__global__"); kernel != std::string::npos)
        document->editor()->showFromTop(document->editor()->positionOf(int(kernel) + 1));
    emit opened(document);
    return document;
}

Document* FileActions::documentOf(const QString& path) const
{
    const QList<Document*> documents = m_bench.area->documents();
    const auto same = std::ranges::find_if(documents, [&](const Document* document) {
        return !document->isCopy()
            && (document->path() == path
                || (QFileInfo::exists(path) && QFileInfo(document->path()) == QFileInfo(path)));
    });
    return same == documents.end() ? nullptr : *same;
}

bool FileActions::save(Document* document)
{
    if (document->isCopy())
        return chooseAndSave(document);
    if (document->hasChangedOnDisk()) {
        const QString question = tr("%1 has changed on disk since it was read. Overwrite those changes?\n\nTo keep "
                                    "both, cancel and use Save As.")
                                     .arg(document->name());
        if (askPlainly(m_bench.window, question, QMessageBox::Yes) != QMessageBox::Yes)
            return false;
    }
    return report(document->saveAs(document->path()), tr("Saved %1").arg(document->path()));
}

bool FileActions::chooseAndSave(Document* document)
{
    const QString proposal = proposedStemOf(*document) + '.' + QFileInfo(document->path()).suffix();
    const QString path = QFileDialog::getSaveFileName(m_bench.window, tr("Save As"), proposal,
                                                      tr("CUDA source (*.cu *.cuh);;All files (*)"));
    if (path.isEmpty())
        return false;
    if (documentOf(path) == document)
        return save(document);
    if (!report(document->saveAs(path), tr("Saved %1").arg(path)))
        return false;
    m_bench.preferences->addRecentFile(document->path());
    return true;
}

bool FileActions::close(Document* document)
{
    if (!settle(document))
        return false;
    m_bench.area->remove(document);
    return true;
}

bool FileActions::settleAll()
{
    return std::ranges::all_of(m_bench.area->documents(), [this](Document* document) { return settle(document); });
}

bool FileActions::settle(Document* document)
{
    if (!document->isModified())
        return true;
    m_bench.area->setCurrent(document);
    const QMessageBox::StandardButton answer =
        askPlainly(m_bench.window, tr("%1 has changes that are not saved.").arg(document->name()),
                   QMessageBox::Save | QMessageBox::Discard);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(document));
}

void FileActions::noticeChangeOnDisk(Document* document)
{
    Banner* banner = m_bench.area->banner();
    if (document->isModified()) {
        banner->showNotice(
            tr("%1 has changed on disk, and has unsaved edits here. Reloading can be undone.").arg(document->name()));
        banner->offer(tr("Reload"), document, [this, document] { report(document->reload()); });
    } else if (report(document->reload())) {
        banner->showNotice(
            tr("%1 has changed on disk, and was reloaded. Undo brings the earlier text back.").arg(document->name()));
    }
}

bool FileActions::report(const Status& status, const QString& success)
{
    m_bench.area->banner()->withdraw(std::exchange(m_lastFailure, {}));
    if (!status)
        m_bench.area->banner()->showError(m_lastFailure = fromSource(status.error().message));
    else if (!success.isEmpty())
        m_bench.window->statusBar()->showMessage(success, statusMessageMs);
    return bool(status);
}

} // namespace heddle::ui
