#include "Recovery.h"

#include "Document.h"
#include "ui/editor/SourceEditor.h"

#include <QDataStream>
#include <QDir>
#include <QUuid>
#include <cstdio>

namespace heddle::ui {

namespace {

// Shorter than the pause before an analysis, so that text is safe before libclang sees it.
constexpr int delayMs = 250;
constexpr qint32 formatVersion = 1;
constexpr auto streamVersion = QDataStream::Qt_6_2;

} // namespace

Recovery::Recovery(Document* document, const QString& folder)
    : QObject(document)
    , m_document(document)
    , m_file(folder + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".unsaved")
    , m_lock(m_file + ".lock")
{
    m_delay.setSingleShot(true);
    m_delay.callOnTimeout(this, &Recovery::keep);
    connect(document, &Document::written, this, &Recovery::keep);
    connect(document, &Document::edited, this, [this] {
        if (!m_delay.isActive())
            m_delay.start(delayMs);
    });
}

Recovery::~Recovery()
{
    QFile::remove(m_file);
}

bool Recovery::keep()
{
    if (!m_document->isModified()) {
        QFile::remove(m_file);
        return true;
    }
    QDir().mkpath(QFileInfo(m_file).path());
    // QSaveFile would wait for the disk between keystrokes.
    QFile file(m_file + ".new");
    bool isKept = (m_lock.isLocked() || m_lock.tryLock()) && file.open(QIODevice::WriteOnly);
    if (isKept) {
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
        QDataStream stream(&file);
        stream.setVersion(streamVersion);
        stream << formatVersion << m_document->path() << m_document->isCopy()
               << QByteArray::fromStdString(m_document->textOnDisk())
               << QByteArray::fromStdString(m_document->editor()->source());
        isKept = stream.status() == QDataStream::Ok && file.flush()
            && std::rename(QFile::encodeName(file.fileName()).data(), QFile::encodeName(m_file).data()) == 0;
    }
    if (!isKept && !std::exchange(m_hasFailed, true))
        emit failed(
            tr("%1 cannot be written, so unsaved text would not survive a crash.").arg(QFileInfo(m_file).path()));
    return isKept;
}

void Recovery::collect(const QString& folder, const std::function<bool(const Leftover&)>& take)
{
    for (const QFileInfo& entry : QDir(folder).entryInfoList({"*.unsaved"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        QLockFile lock(entry.filePath() + ".lock");
        lock.setStaleLockTime(0); // only the end of its process frees a lock
        QFile file(entry.filePath());
        if (!lock.tryLock() || !file.open(QIODevice::ReadOnly))
            continue;
        QDataStream stream(&file);
        stream.setVersion(streamVersion);
        qint32 version = 0;
        stream >> version;
        if (version != formatVersion)
            continue;
        Leftover leftover;
        stream >> leftover.path >> leftover.isCopy >> leftover.textOnDisk >> leftover.text;
        if (stream.status() == QDataStream::Ok && take(leftover))
            file.remove();
    }
}

} // namespace heddle::ui
