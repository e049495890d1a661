#pragma once

#include "Toolchain.h"
#include "core/process/ChildProcess.h"
#include "core/project/Project.h"

namespace heddle {

/// One nvcc build of a project, which starts at once and runs in the background.
class ProgramBuild {
public:
    /// Builds `text` in place of the project's main file, inside the new folder `folder`.
    ProgramBuild(const Toolchain& toolchain, const Project& project, const std::string& text, const QString& folder);

    /// Fails with the compiler's messages.
    Status await(const std::stop_token& stop);

    const QString& executable() const { return m_executable; }
    /// The copy that was compiled, as the executable's line information names it.
    const QString& source() const { return m_source; }

private:
    std::string m_projectPath;
    QString m_source;
    QString m_executable;
    Status m_written;
    ChildProcess m_nvcc;
};

} // namespace heddle
