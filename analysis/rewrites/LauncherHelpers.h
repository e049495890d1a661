#pragma once

#include "Draft.h"

/// The host functions that guards call. An export defines those that it needs, once, under names that are free in it.
namespace heddle {

enum class LauncherHelper : uint8_t {
    SeparateAllocations, ///< `(writtenCount, {written..., read...})`
    SeparateFootprints, ///< `(writtenCount, {{pointer, elements}, {pointer}...}, areElementsKnown)`
    FillTable, ///< `(offset, room, pointer, elements)`; copies into the constant memory that tuned kernels share
};

constexpr int64_t tableMemoryBytes = 16 << 10;

NodePtr helperCall(const Program& program, LauncherHelper helper, std::vector<NodePtr> arguments);
std::optional<LauncherHelper> helperCalledBy(const Node& node);
/// Those that the draft's guards call.
std::set<LauncherHelper> helpersOf(const Draft& draft);

/// The constant memory that tuned kernels share.
std::string tableMemoryName(const Program& program);
std::string tableMemoryDefinition(const Program& program);
/// The statement that keeps other host threads from it until the launcher returns.
std::string tableMemoryLock(const Program& program, const std::string& lockName);

/// The definitions of `helpers` and of all that they need, in order.
std::vector<std::string> helperDefinitions(const Program& program, const std::set<LauncherHelper>& helpers);

} // namespace heddle
