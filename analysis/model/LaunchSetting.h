#pragma once

#include "AnalysisInput.h"
#include "Basis.h"
#include "HostTrace.h"

namespace heddle {

constexpr int64_t guessedSize = 1024;

/// A scalar that a kernel is given: a parameter, or a member of one.
struct Argument {
    std::string name; ///< as the kernel spells it: `n`, `data.count`
    const Variable* parameter = nullptr;
    int64_t offset = 0; ///< inside the parameter
    Scalar value; ///< for a pointer, its distance in bytes from the start of its allocation
    Basis basis = Basis::Guess;

    bool isSize() const { return value.type->kind == Type::Kind::Integer; }
};

/// The one launch that predictions are made for.
struct LaunchSetting {
    const LaunchSite* site = nullptr; ///< null if the file never launches the kernel
    Given<Dim3> grid;
    Given<Dim3> block;
    Given<int64_t> dynamicSharedBytes;
    std::vector<Argument> arguments; ///< every integer and pointer, and those other scalars that are known

    const Argument* find(std::string_view name) const;
    int64_t warpsPerBlock() const;
    double warps() const { return double(volumeOf(grid.value)) * double(warpsPerBlock()); }
};

/// Takes the kernel's largest launch. `callees` are the functions that the kernel calls.
LaunchSetting chooseLaunch(const Program& program, const Function& kernel, const std::vector<const Function*>& callees,
                           const AnalysisInput& input, const HostTrace& trace);

} // namespace heddle
