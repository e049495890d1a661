#include "HeddleProcess.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <csignal>

namespace heddle::test {

namespace {

constexpr int deadlineMs = 120'000;
// Every descendant inherits it, whichever parent or process group it ends up with.
constexpr const char* markVariable = "HEDDLE_TEST_RUN";

QByteArray readIfPossible(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

QString builtHeddle()
{
    return QCoreApplication::applicationDirPath() + "/heddle";
}

QString missingGpu()
{
    HeddleProcess doctor({"doctor"});
    doctor.exitStatus();
    return QRegularExpression("MISSING +GPU +(.*)").match(doctor.output()).captured(1);
}

HeddleProcess::HeddleProcess(const QStringList& arguments, const QString& folder, const QString& executable)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("TMPDIR", m_temporary.path());
    environment.insert(markVariable, m_temporary.path());
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(folder);
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setReadChannel(QProcess::StandardError);
    m_process.start(executable, arguments);
    if (!m_process.waitForStarted(deadlineMs))
        qFatal("cannot start %s", qPrintable(executable));
}

int HeddleProcess::exitStatus()
{
    const bool hasEnded = m_process.state() == QProcess::NotRunning || m_process.waitForFinished(deadlineMs);
    return hasEnded && m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1;
}

bool HeddleProcess::awaitMessage(const QString& text)
{
    while (!messages().contains(text)) {
        if (!m_process.waitForReadyRead(deadlineMs))
            return messages().contains(text);
    }
    return true;
}

void HeddleProcess::interrupt()
{
    if (m_process.state() == QProcess::Running)
        kill(pid_t(m_process.processId()), SIGINT);
}

QString HeddleProcess::output()
{
    return QString::fromUtf8(m_output += m_process.readAllStandardOutput());
}

QString HeddleProcess::messages()
{
    return QString::fromUtf8(m_messages += m_process.readAllStandardError());
}

QStringList HeddleProcess::leftovers() const
{
    QStringList left = QDir(m_temporary.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    const QByteArray mark = QByteArray(markVariable) + '=' + QFile::encodeName(m_temporary.path());
    for (const QFileInfo& process : QDir("/proc").entryInfoList({"[0-9]*"}, QDir::Dirs)) {
        if (readIfPossible(process.filePath() + "/environ").split('\0').contains(mark))
            left << readIfPossible(process.filePath() + "/cmdline").replace('\0', ' ');
    }
    return left;
}

} // namespace heddle::test
