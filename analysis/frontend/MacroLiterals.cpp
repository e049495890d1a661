#include "MacroLiterals.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

/// The macro from the command line that a literal must have come from, if only one fits.
const MacroDefinition* givenMacroAmong(const std::set<std::string_view>& names, const Macros& macros)
{
    std::vector<const MacroDefinition*> given;
    for (const std::string_view name : names) {
        for (const MacroDefinition& definition : macros.definitionsOf(name)) {
            if (!definition.range)
                given.push_back(&definition);
        }
    }
    return given.size() == 1 ? given.front() : nullptr;
}

} // namespace

void keepMacroSymbolic(Node& literal, CXCursor cursor, SourceMap& sources, const Macros& macros)
{
    const SourceRange place = sources.pointAt(clang_getCursorLocation(cursor));
    const SourceRange invocation = sources.invocationAt(place.file, place.begin);
    if (!invocation || !literal.type->isIntegral())
        return;
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, &offset);
    const std::set<std::string_view> names = macros.namesReachedFrom(tokensIn(invocation.text()));
    const MacroDefinition* macro =
        file ? macros.definitionAround(sources.userPointAt(file, offset)) : givenMacroAmong(names, macros);
    if (file && (!macro || !macros.isConstant(macro->name)))
        return;

    literal.kind = Node::Kind::Constant;
    if (macro && withoutParentheses(macro->body).size() == 1)
        literal.text = macro->name;
    else
        literal.identity = fmt::format("{}@{}", macro ? macro->name : "-D", offset);

    // In `#define PITCH WIDTH`, a -D can part the two, and nothing tells through which one this literal came.
    const auto mayLeadElsewhere = [&](std::string_view name) {
        return (!macro || name != macro->name) && macros.varies(name)
            && (macro ? macros.namesReachedFrom({&name, 1}).contains(macro->name)
                      : macros.namesReachedFrom({&name, 1}).size() > 1);
    };
    if (std::ranges::any_of(names, mayLeadElsewhere))
        literal.identity = fmt::format("{}#{}", literal.text, literal.id);
}

} // namespace heddle
