#include "tests/support/cpu/CpuProgram.h"

#include "tests/support/cpu/Translation.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryFile>

namespace heddle::test {
namespace {

constexpr int deadlineMs = 120'000;

CpuRun runToEnd(QProcess& process, const QString& program, const QStringList& arguments)
{
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(program, arguments);
    const bool exited = process.waitForFinished(deadlineMs) && process.exitStatus() == QProcess::NormalExit;
    const QByteArray failure = exited ? QByteArray() : (program + ": " + process.errorString() + '\n').toUtf8();
    if (process.state() != QProcess::NotRunning) {
        process.kill();
        process.waitForFinished();
    }
    return {.exitCode = exited ? process.exitCode() : -1,
            .output = process.readAllStandardOutput(),
            .errors = process.readAllStandardError() + failure};
}

// Removes the -D flags and returns them as directives. On the command line, a macro named like
// any identifier in the prelude would make the compiler reject the precompiled one.
QByteArray takeDefinitions(QStringList& flags)
{
    QByteArray directives;
    for (qsizetype i = 0; i < flags.size();) {
        if (!flags[i].startsWith("-D")) {
            ++i;
            continue;
        }
        QString macro = flags.takeAt(i).mid(2);
        if (macro.isEmpty() && i < flags.size())
            macro = flags.takeAt(i);
        const QString value = macro.contains('=') ? macro.section('=', 1) : "1";
        directives += ("#define " + macro.section('=', 0, 0) + ' ' + value + '\n').toUtf8();
    }
    return directives;
}

} // namespace

CpuProgram::CpuProgram(const QByteArray& source, const QStringList& flags)
{
    QStringList otherFlags = flags;
    const QByteArray text = takeDefinitions(otherFlags) + "#line 1 \"program.cu\"\n" + translateToCpp(source);
    QFile file(m_folder.filePath("program.cpp"));
    if (!m_folder.isValid() || !file.open(QIODevice::WriteOnly) || file.write(text) != text.size() || !file.flush()) {
        m_buildLog = "cannot write the program to a temporary folder";
        return;
    }

    const QStringList files{file.fileName(), "-o", m_folder.filePath("program")};
    QProcess compiler;
    const CpuRun build =
        runToEnd(compiler, HEDDLE_CPU_COMPILER, files + QString(HEDDLE_CPU_FLAGS).split('|') + otherFlags);
    m_buildLog = QString::fromUtf8(build.output + build.errors);
    m_isBuilt = build.exitCode == 0;
}

bool CpuProgram::isBuilt() const
{
    return m_isBuilt;
}

QString CpuProgram::buildLog() const
{
    return m_buildLog;
}

CpuRun CpuProgram::run(const QStringList& arguments, ThreadOrder order) const
{
    if (!m_isBuilt)
        return {.exitCode = -1, .errors = "the program was not built:\n" + m_buildLog.toUtf8()};
    QTemporaryFile kernelLog(m_folder.filePath("kernels"));
    if (!kernelLog.open())
        return {.exitCode = -1, .errors = kernelLog.errorString().toUtf8()};

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("HEDDLE_CPU_ORDER", order == ThreadOrder::Ascending ? "ascending" : "descending");
    environment.insert("HEDDLE_CPU_KERNEL_LOG", kernelLog.fileName());
    // Many programs leave their memory to the exit. Wide red zones catch an index that is a whole row out.
    environment.insert("ASAN_OPTIONS", "detect_leaks=0:detect_stack_use_after_return=0:redzone=512");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(m_folder.path());

    CpuRun result = runToEnd(process, m_folder.filePath("program"), arguments);
    result.kernels = QString::fromUtf8(kernelLog.readAll()).split('\n', Qt::SkipEmptyParts);
    return result;
}

} // namespace heddle::test
