#include "Draft.h"

#include "Realisation.h"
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

bool isNamedByUser(const Program& program, std::string_view word)
{
    const auto declares = [&](const Outline::Declaration& declaration) { return declaration.names.front() == word; };
    return program.outline.macros.contains(word) || std::ranges::any_of(program.outline.declarations, declares);
}

Draft::Draft(const Program& whole, const LaunchSite& launchSite)
    : Draft(whole, launchSite, evidenceFromSource(launchSite, traceHostCode(whole)))
{
}

Draft::Draft(const Program& whole, const LaunchSite& launchSite, Evidence seen)
    : program(&whole)
    , site(&launchSite)
    , kernel(launchSite.kernel)
    , evidence(std::move(seen))
    , body(kernel->body)
{
    // New variables live only in the kernel and its launcher, so the host code's names are free for them.
    std::set<std::string_view> visible;
    std::ranges::copy(wordsIn(kernel->range.text()), std::inserter(visible, visible.end()));
    for (const auto& [name, definition] : program->outline.macros)
        std::ranges::copy(wordsIn(definition.text()), std::inserter(visible, visible.end()));
    m_visibleNames = std::make_shared<const std::set<std::string_view>>(std::move(visible));

    grid = build::variable(freshName("grid"), types::dim3());
    block = build::variable(freshName("block"), types::dim3());
    real = std::make_shared<const Realisation>(Realisation{.body = print(body).value_or("")});
}

std::string Draft::freshName(const std::string& wanted)
{
    std::string name = wanted;
    for (int number = 2; m_visibleNames->contains(name) || !m_newNames.insert(name).second; ++number)
        name = wanted + std::to_string(number);
    return name;
}

const KernelFacts& Draft::facts() const
{
    if (m_factsBody != body) {
        m_facts = std::make_shared<const KernelFacts>(deriveFacts(*kernel, body));
        m_factsBody = body;
    }
    return *m_facts;
}

uint64_t Draft::itemCount() const
{
    return mapping ? volumeOf(mapping->items)
                   : uint64_t{merge ? merge->count : 1} * (blockMerge ? blockMerge->count : 1);
}

const Type* Draft::pointerTo(const Type* element)
{
    const Type pointer{
        .kind = Type::Kind::Pointer, .bytes = sizeof(void*), .element = element, .spelling = element->spelling + " *"};
    return m_newTypes.emplace_back(std::make_shared<const Type>(pointer)).get();
}

void Draft::require(const NodePtr& guard)
{
    if (!std::ranges::contains(guards, describe(guard), describe))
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
