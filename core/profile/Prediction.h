#pragma once

#include "LaunchFigures.h"
#include "analysis/model/Device.h"
#include "analysis/rewrites/Launcher.h"
#include "core/build/Toolchain.h"
#include "core/jit/VariantBuilder.h"

namespace heddle {

struct KernelAnalysis;

LaunchFigures predictedFigures(const KernelAnalysis& analysis);

/// Says what the analysis expects of captured launches.
class LaunchPredictor {
public:
    LaunchPredictor(const Project& project, Toolchain toolchain, const DeviceProperties& gpu);

    /// A rewritten kernel is analysed as its export spells it. Where that fails, only occupancy is known.
    LaunchFigures predict(const Variant& variant, bool isRewritten, const LaunchValues& launch,
                          uint32_t dynamicSharedBytes) const;

private:
    LaunchFigures trafficOf(const Program& program, const Function& kernel, const LaunchValues& launch) const;
    LaunchFigures trafficOfExport(const Draft& draft, const LaunchValues& launch) const;

    const Project& m_project;
    Toolchain m_toolchain;
    Device m_device;
};

} // namespace heddle
