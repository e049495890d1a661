#include "Intrinsics.h"

#include <algorithm>

namespace heddle {

namespace {

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

} // namespace

Intrinsic classifyIntrinsic(std::string_view name, std::string_view headerPath)
{
    if (name.starts_with("__syncthreads"))
        return Intrinsic::Barrier;
    if (startsWithAny(name,
                      {"__syncwarp", "__shfl", "__ballot", "__any", "__all", "__activemask", "__match", "__reduce"}))
        return Intrinsic::WarpOperation;
    if (name.starts_with("__threadfence"))
        return Intrinsic::Fence;
    if (name == "__ldg")
        return Intrinsic::ReadOnlyLoad;
    // The `_block` forms are atomic only within a block, so they tie a kernel to its blocks.
    if (name.starts_with("atomic") && name.size() > 6 && name[6] != '_')
        return name.ends_with("_block") ? Intrinsic::Unknown : Intrinsic::Atomic;
    if (startsWithAny(name,
                      {"__assert", "__builtin_expect", "__builtin_assume", "__builtin_inf", "__builtin_huge_val"}))
        return Intrinsic::Pure;

    // Arithmetic is told by its header, less the few functions there that look at the machine or walk memory.
    const std::string_view header = headerPath.substr(headerPath.rfind('/') + 1);
    const bool isArithmetic = containsAny(header,
                                          {"math", "cuda_device_functions", "vector_functions", "vector_types",
                                           "cuda_fp16", "cuda_bf16", "cuComplex", "std_abs", "limits"})
        || (header == "curand_uniform.h" || header == "curand_normal.h" || header == "curand_kernel.h") || name == "min"
        || name == "max" || name == "abs" || startsWithAny(name, {"__funnelshift", "__dp2a", "__dp4a"});
    const bool isSpecial =
        containsAny(name, {"clock", "trap", "brk", "Atomic", "mem", "__ld", "__st", "vote", "prof", "__pm"})
        || name == "norm" || name == "normf" || name == "rnorm" || name == "rnormf";
    return isArithmetic && !isSpecial ? Intrinsic::Pure : Intrinsic::Unknown;
}

} // namespace heddle
