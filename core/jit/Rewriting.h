#pragma once

#include "analysis/model/Device.h"
#include "analysis/rewrites/Plan.h"
#include "core/project/Project.h"

#include <stop_token>

namespace heddle {

class CompilePool;

struct Rewritten {
    struct Applied {
        SourceRange site;
        std::string kernel;
        std::string plan;
        std::optional<double> predictedGain; ///< where the cost model chose the plan
    };

    ProgramPtr program;
    std::string deviceName;
    std::string text;
    std::vector<Applied> applied;
    std::vector<Diagnostic> refusals;
    std::vector<std::string> notes; ///< on the launches that kernels without any were given
};

/// Rewrites every launch site without a GPU: with as much of `wanted` as is legal there, or else with the plan that
/// is predicted to gain. Rounding is checked in the PTX for `deviceName`; see chooseDevice(). Without
/// `mayReorder`, rewrites that reorder floating-point arithmetic are refused.
Result<Rewritten> rewrite(const Project& project, const std::optional<Plan>& wanted, const std::string& deviceName,
                          const std::stop_token& stop, bool mayReorder = false);

/// The same for a program that is already parsed.
Rewritten rewriteProgram(const ProgramPtr& program, const std::optional<Plan>& wanted, CompilePool& pool,
                         const Device& device = defaultDevice(), bool mayReorder = false,
                         const std::stop_token& stop = {});

} // namespace heddle
