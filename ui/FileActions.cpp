#include "FileActions.h"

#include "editor/Document.h"
#include "widgets/PlainText.h"

#include <QDir>
#include <QFileDialog>

namespace heddle::ui {

namespace {

QString sourceFilter()
{
    return FileActions::tr("CUDA source (*.cu *.cuh);;All files (*)");
}

} // namespace

FileActions::FileActions(Document* document, QWidget* window)
    : QObject(window)
    , m_document(document)
    , m_window(window)
{
}

bool FileActions::open(const QString& path)
{
    return settleEdits() && report(m_document->open(path), {});
}

bool FileActions::chooseAndOpen()
{
    const QString path =
        QFileDialog::getOpenFileName(m_window, tr("Open"), QFileInfo(m_document->path()).path(), sourceFilter());
    return !path.isEmpty() && open(path);
}

bool FileActions::save()
{
    if (m_document->hasChangedOnDisk()) {
        const QString question = tr("%1 has changed on disk since it was read. Overwrite those changes?\n\nTo keep "
                                    "both, cancel and use Save As.")
                                     .arg(m_document->name());
        if (askPlainly(m_window, question, QMessageBox::Yes) != QMessageBox::Yes)
            return false;
    }
    return report(m_document->saveAs(m_document->path()), tr("Saved %1").arg(m_document->path()));
}

bool FileActions::chooseAndSave()
{
    const QString path = QFileDialog::getSaveFileName(m_window, tr("Save As"), m_document->path(), sourceFilter());
    if (path.isEmpty())
        return false;
    return path == m_document->path() ? save() : report(m_document->saveAs(path), tr("Saved %1").arg(path));
}

bool FileActions::exportTo(const QString& path, const std::string& text)
{
    return report(m_document->exportTo(path, text), tr("Exported to %1").arg(path));
}

bool FileActions::chooseAndExport(const std::string& text)
{
    const QFileInfo source(m_document->path());
    const QString proposal = source.dir().filePath(source.completeBaseName() + "_tuned.cu");
    const QString path =
        QFileDialog::getSaveFileName(m_window, tr("Export the Tuned Source"), proposal, sourceFilter());
    return !path.isEmpty() && exportTo(path, text);
}

bool FileActions::settleEdits()
{
    if (!m_document->isModified())
        return true;
    const QMessageBox::StandardButton answer =
        askPlainly(m_window, tr("%1 has changes that are not saved.").arg(m_document->name()),
                   QMessageBox::Save | QMessageBox::Discard);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileActions::report(const Status& status, const QString& success)
{
    if (status)
        emit succeeded(success);
    else
        emit failed(QString::fromStdString(status.error().message));
    return bool(status);
}

} // namespace heddle::ui
