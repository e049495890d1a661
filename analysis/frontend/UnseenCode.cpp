#include "UnseenCode.h"

#include "OtherDefinitions.h"

#include <algorithm>

namespace heddle {

namespace {

using Kind = Node::Kind;

bool isUnchangedNumberParameter(const Function& function, std::string_view name)
{
    const auto parameter = std::ranges::find(function.parameters, name, &Variable::name);
    if (parameter == function.parameters.end() || !(*parameter)->type->isArithmetic())
        return false;
    return !findNode(function.body, [&](const NodePtr& node) {
        return node->variable && node->variable->name == name && (node->variable != *parameter || !node->isRead);
    });
}

/// Whether an invocation chooses among numbers that are the same for all threads, in a node of its own.
bool isHarmlessChoice(const SourceRange& invocation, const Function& function, bool isOnDevice, const Macros& macros)
{
    // A callee's arguments may differ between threads.
    const bool hasSteadyParameters = function.isKernel || !isOnDevice;
    const auto isSteady = [&](std::string_view choice) {
        return isLiteral(choice) || macros.isConstant(choice)
            || (hasSteadyParameters && isUnchangedNumberParameter(function, choice));
    };
    const auto choices = macros.choicesOf(invocation.text());
    return choices && std::ranges::all_of(*choices, isSteady) && findNode(function.body, [&](const NodePtr& node) {
               return node->is(Kind::Macro) && node->range == invocation;
           });
}

bool hidesCode(std::string_view macro, bool isOnDevice, const Macros& macros)
{
    if (!macros.varies(macro) || macros.isConstant(macro) || macros.isTypeOrSpecifier(macro))
        return false;
    // The #ifndef around a helper such as MIN(a, b) guards against a second definition, and invites no -D.
    const bool isHelper = std::ranges::all_of(macros.definitionsOf(macro), [](const MacroDefinition& definition) {
        return definition.takesArguments && definition.range;
    });
    return macros.hasOtherDefinition(macro) || !isHelper || !isOnDevice;
}

SourceRange unseenMacroIn(const Function& function, bool isOnDevice, const SourceMap& sources, const Macros& macros)
{
    const SourceFile* file = function.range.file;
    std::set<std::string_view> cleared;
    int chosenUpTo = 0;
    for (const std::string_view token : tokensIn(function.range.text())) {
        const int offset = int(token.data() - file->text().data());
        if (offset < chosenUpTo || macros.definitionsOf(token).empty() || cleared.contains(token))
            continue;
        const SourceRange invocation = sources.invocationAt(file, offset);
        if (invocation.begin == offset && invocation && isHarmlessChoice(invocation, function, isOnDevice, macros)) {
            chosenUpTo = invocation.end;
            continue;
        }
        for (const std::string_view name : macros.namesReachedFrom({&token, 1})) {
            if (hidesCode(name, isOnDevice, macros))
                return {file, offset, offset + int(token.size())};
        }
        cleared.insert(token);
    }
    return {};
}

SourceRange unseenBranchIn(const Function& function, const Outline& outline)
{
    for (const SourceRange& inactive : outline.inactive) {
        if (inactive.overlaps(function.range))
            return inactive;
    }
    const std::vector<std::string_view> tokens = tokensIn(function.range.text());
    const auto discards = [](std::string_view one, std::string_view next) {
        return one == "if" && next == "constexpr";
    };
    return std::ranges::adjacent_find(tokens, discards) == tokens.end() ? SourceRange{} : function.range;
}

} // namespace

SourceRange unseenCodeOf(const Function& function, bool isOnDevice, const SourceMap& sources, const Macros& macros,
                         const Outline& outline)
{
    if (const SourceRange branch = unseenBranchIn(function, outline))
        return branch;
    const SourceRange macro = unseenMacroIn(function, isOnDevice, sources, macros);
    if (macro || !isOnDevice) // What is proved about a host function concerns only the launches in its own text.
        return macro;
    const SourceRange other = otherDefinitionOf(function, macros);
    return other ? other : specialisationOf(function, outline);
}

} // namespace heddle
