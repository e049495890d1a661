#include "LaunchBounds.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr std::string_view attribute = "__launch_bounds__";

/// The first token of a declaration's head that is the attribute, or a macro that may expand to it.
SourceRange mentionIn(const SourceRange& declaration, const Macros& macros)
{
    for (const std::string_view token : tokensIn(declaration.text())) {
        if (token == "{")
            break;
        const int offset = int(token.data() - declaration.file->text().data());
        const std::set<std::string_view> names = macros.namesReachedFrom({&token, 1});
        if (names.contains(attribute) || names.contains("launch_bounds"))
            return {declaration.file, offset, offset + int(token.size())};
    }
    return {};
}

bool isOnlyAttribute(std::string_view name, const Macros& macros)
{
    const std::span<const MacroDefinition> definitions = macros.definitionsOf(name);
    return definitions.empty() ? name == attribute : std::ranges::all_of(definitions, [](const MacroDefinition& one) {
        return !one.body.empty() && one.body.front() == attribute && closingOf(one.body, 1) == one.body.size() - 1;
    });
}

} // namespace

LaunchBounds launchBoundsOf(const Function& kernel, const SourceMap& sources, const Macros& macros,
                            const Outline& outline)
{
    if (const SourceRange mention = mentionIn(kernel.range, macros)) {
        const SourceRange invocation = sources.invocationAt(mention.file, mention.begin);
        return {invocation ? invocation : mention,
                invocation && invocation.begin == mention.begin && isOnlyAttribute(mention.text(), macros)};
    }
    for (const Outline::Declaration& declaration : outline.declarations) {
        if (declaration.names.front() != kernel.name || declaration.range.text().ends_with('}'))
            continue;
        if (const SourceRange mention = mentionIn(declaration.range, macros))
            return {mention};
    }
    return {};
}

} // namespace heddle
