#pragma once

#include "Targets.h"
#include "analysis/model/DeviceProperties.h"

#include <QTemporaryDir>
#include <functional>
#include <optional>

namespace heddle {

/// A project that is built, parsed and run once on the GPU. Its snapshots last as long as it does.
class CapturedProgram {
public:
    /// `fraction` runs from 0 to 1.
    using Progress = std::function<void(const std::string& activity, double fraction)>;

    CapturedProgram(const Project& project, std::stop_token stop);

    /// Must succeed before anything else is called. `purpose`, such as "tuning", is what is said to need a GPU.
    Status capture(std::string_view purpose, double kernelTimeoutSeconds, const Progress& progress);

    const Toolchain& toolchain() const { return m_toolchain; }
    const DeviceProperties& gpu() const { return m_gpu; }
    const Program& program() const { return *m_program; }
    const ProgramBuild& build() const { return *m_build; }
    const ProgramRun& run() const { return m_run; }
    const std::vector<Target>& targets() const { return m_targets; }

    /// What the project's flags compile for.
    int architecture() const;
    /// Whether the GPU runs that code as it is, or has the driver compile its PTX.
    bool runsCubins() const { return architecture() / 10 == m_gpu.architecture / 10; }
    /// An unused path, which is removed with the snapshots.
    QString newFolder() { return m_folder.filePath(QString::number(++m_folderCount)); }

private:
    Status buildAndParse(std::string_view purpose);
    Error about(const std::string& message) const;

    const Project& m_project;
    std::stop_token m_stop;
    Toolchain m_toolchain;
    QTemporaryDir m_folder;
    int m_folderCount = 0;
    std::optional<ProgramBuild> m_build;
    DeviceProperties m_gpu;
    ProgramPtr m_program;
    ProgramRun m_run;
    std::vector<Target> m_targets;
};

} // namespace heddle
