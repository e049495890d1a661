#include "ProgramBuild.h"

#include "Flags.h"
#include "analysis/frontend/RemovedCalls.h"
#include "analysis/support/Text.h"

#include <QDir>

namespace heddle {

ProgramBuild::ProgramBuild(const Toolchain& toolchain, const Project& project, const std::string& text,
                           const QString& folder)
    : m_projectPath(project.path)
    , m_source(folder + "/heddle-source.cu")
    , m_executable(folder + "/program")
    , m_written(QDir().mkpath(folder) ? writeAtomically(m_source.toStdString(), text)
                                      : Error{"the folder " + folder.toStdString() + " cannot be made"})
{
    // nvcc passes paths through a shell and splits them at commas, so the source's folder gets a plain name.
    const QString sourceFolder = folder + "/source-folder";
    QFile::link(QFileInfo(QString::fromStdString(project.path)).absolutePath(), sourceFolder);
    const QString standIns = folder + "/removed-calls.h";
    if (m_written)
        m_written = writeAtomically(standIns.toStdString(), removedCallsHeader());
    QStringList arguments{m_source, "-I" + sourceFolder, "-include", standIns};
    for (const std::string& flag : nvccFlagsOf(project))
        arguments << QString::fromStdString(flag);
    // With these, a launch's call stack leads to its line. They leave device code as it is.
    arguments << "-Xcompiler=-g1,-fno-optimize-sibling-calls" << "-o" << m_executable;

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("TMPDIR", folder);
    m_nvcc.setProcessEnvironment(environment);
    m_nvcc.setStandardInputFile(QProcess::nullDevice());
    m_nvcc.setProcessChannelMode(QProcess::MergedChannels);
    m_nvcc.setStandardOutputFile(folder + "/build.log");
    if (m_written)
        m_nvcc.launch(toolchain.nvcc, arguments);
}

Status ProgramBuild::await(const std::stop_token& stop)
{
    if (!m_written)
        return m_written;
    if (Status ended = m_nvcc.awaitExit(stop); !ended || m_nvcc.hasSucceeded())
        return ended;
    const QString folder = QFileInfo(m_source).path();
    const Result<std::string> log = readSource((folder + "/build.log").toStdString());
    const std::string projectFolder = QFileInfo(QString::fromStdString(m_projectPath)).path().toStdString();
    std::string messages = replacedAll(log ? *log : "", m_source.toStdString(), m_projectPath);
    messages = replacedAll(messages, (folder + "/source-folder").toStdString(), projectFolder);
    return Error{"nvcc could not build " + m_projectPath + ":\n" + std::string(trimmed(messages))};
}

} // namespace heddle
