#include "Draft.h"

#include "analysis/ir/Build.h"
#include "analysis/ir/HostFlow.h"
#include "analysis/ir/Printer.h"

#include <algorithm>

namespace heddle {

std::string freshName(const std::string& wanted, const Program& program, std::set<std::string>& newNames)
{
    std::string name = wanted;
    for (int number = 2; program.names.contains(name) || !newNames.insert(name).second; ++number)
        name = wanted + std::to_string(number);
    return name;
}

Draft::Draft(const Program& whole, const LaunchSite& launchSite)
    : program(&whole)
    , site(&launchSite)
    , kernel(launchSite.kernel)
    , body(kernel->body)
{
    grid = build::variable(freshName("grid"), types::dim3());
    block = build::variable(freshName("block"), types::dim3());
}

// New variables live only in the kernel and its launcher, so the host code's names are free for them.
std::string Draft::freshName(const std::string& wanted)
{
    std::set<std::string_view> taken;
    std::ranges::copy(wordsIn(kernel->range.text()), std::inserter(taken, taken.end()));
    for (const auto& [name, definition] : program->outline.macros)
        std::ranges::copy(wordsIn(definition.text()), std::inserter(taken, taken.end()));
    std::string name = wanted;
    for (int number = 2; taken.contains(name) || !m_newNames.insert(name).second; ++number)
        name = wanted + std::to_string(number);
    return name;
}

const Type* Draft::pointerTo(const Type* element)
{
    const Type pointer{
        .kind = Type::Kind::Pointer, .bytes = sizeof(void*), .element = element, .spelling = element->spelling + " *"};
    return m_newTypes.emplace_back(std::make_shared<const Type>(pointer)).get();
}

void Draft::require(const NodePtr& guard)
{
    if (std::ranges::count(guards, describe(guard), describe) == 0)
        guards.push_back(guard);
}

void Draft::requireUnusedAxis(int axis)
{
    if (isAxisUnused(*site, axis))
        return;
    for (const VariablePtr& shape : {grid, block})
        require(build::binary("==", build::axisOf(build::use(shape), axis), build::literal(1)));
}

} // namespace heddle
