#include "ProgramRun.h"

#include "core/process/Serial.h"

#include <QCryptographicHash>
#include <QDir>
#include <QElapsedTimer>

namespace heddle {

namespace {

constexpr qint64 quotedBytes = 600;
constexpr qint64 maxLineBytes = 1 << 16;

std::string tailOf(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    file.seek(std::max<qint64>(file.size() - quotedBytes, 0));
    return file.readAll().trimmed().toStdString();
}

/// Each build has a folder of its own, which shows where a program prints `argv[0]` or `__FILE__`.
QByteArray hashOf(const QString& path, const QByteArray& buildFolder)
{
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha1);
    if (file.size() == 0 || !file.open(QIODevice::ReadOnly))
        return {};
    while (!file.atEnd())
        hash.addData(file.readLine(maxLineBytes).replace(buildFolder, ""));
    return hash.result();
}

} // namespace

double ProgramRun::kernelMs() const
{
    double total = 0;
    for (const LaunchGroup& group : capture.groups)
        total += group.totalMs;
    return total;
}

Result<ProgramRun> runProgram(const Toolchain& toolchain, const Project& project, const QString& executable,
                              const CaptureRequest& request, const QString& folder, const std::stop_token& stop)
{
    QDir().mkpath(folder);
    if (const Status written = writeAtomically(folder.toStdString() + captureRequestFile, toBytes(request)); !written)
        return written.error();
    QProcessEnvironment environment = toolchain.environment();
    environment.insert("CUDA_INJECTION64_PATH", toolchain.captureLibrary);
    environment.insert(captureFolderVariable, folder);
    QStringList arguments;
    for (const std::string& argument : project.programArguments)
        arguments << QString::fromStdString(argument);

    ChildProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(project.workingFolder));
    process.setStandardInputFile(QProcess::nullDevice());
    process.setStandardOutputFile(folder + "/output");
    process.setStandardErrorFile(folder + "/errors");
    QElapsedTimer clock;
    clock.start();
    process.launch(executable, arguments);
    if (const Status ended = process.awaitExit(stop); !ended)
        return ended.error();
    const double elapsedMs = double(clock.nsecsElapsed()) / 1e6;

    QFile file(folder + captureResultFile);
    const std::optional<Capture> capture =
        file.open(QIODevice::ReadOnly) ? fromBytes<Capture>(file.readAll().toStdString()) : std::nullopt;
    if (capture && !capture->fault.empty())
        return Error{capture->fault};
    if (!process.hasSucceeded()) {
        const std::string errors = tailOf(folder + "/errors");
        const std::string said = errors.empty() ? tailOf(folder + "/output") : errors;
        return Error{"the program " + process.describeExit() + (said.empty() ? "" : ", and said: " + said)};
    }
    const bool wasInjected = !QFile::exists(folder + captureRequestFile);
    if (!capture && wasInjected)
        return Error{"the program ended without running its exit handlers, so its launches were not saved"};
    return ProgramRun{capture.value_or(Capture()),
                      hashOf(folder + "/output", QFile::encodeName(QFileInfo(executable).path())),
                      elapsedMs - (capture ? capture->snapshotMs : 0)};
}

} // namespace heddle
