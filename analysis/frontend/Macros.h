#pragma once

#include "Tokens.h"
#include "analysis/ir/Program.h"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace heddle {

struct MacroDefinition {
    std::string_view name;
    bool takesArguments = false;
    std::vector<std::string_view> parameters;
    std::vector<std::string_view> body;
    SourceRange range; ///< nowhere for one from the command line
    bool isActive = true;
    bool isOverridable = false; ///< a -D can take its place
};

/// The user's macros, as this build defines them and as another might.
class Macros {
public:
    /// The outline must be complete. `flags` are the compiler's.
    Macros(const Program& program, const std::vector<std::string>& flags);

    /// The inactive branches that other flags could make nvcc compile, which `#if 0` is not.
    const std::vector<SourceRange>& optionalBranches() const { return m_optionalBranches; }
    std::span<const MacroDefinition> definitionsOf(std::string_view name) const;
    const MacroDefinition* definitionAround(const SourceRange& place) const;
    /// The names among `tokens` and, under any definition, in their expansions.
    std::set<std::string_view> namesReachedFrom(Tokens tokens) const;

    /// Whether a -D can change what the macro's own definition says.
    bool varies(std::string_view name) const;
    bool hasOtherDefinition(std::string_view name) const;
    /// Whether every definition is a constant expression.
    bool isConstant(std::string_view name) const { return isConstant(name, 0); }
    /// Whether every definition is an arithmetic type, or specifiers such as `inline`.
    bool isTypeOrSpecifier(std::string_view name) const { return isTypeOrSpecifier(name, 0); }
    /// The arguments, each one token, where an invocation stands for one of them and the build decides which.
    std::optional<std::vector<std::string_view>> choicesOf(std::string_view invocation) const;
    /// Whether spelling out an invocation would lose neither another macro's name nor another definition.
    bool canExpand(std::string_view invocation) const;

private:
    void readFile(const SourceFile& file);
    MacroDefinition& define(std::string_view text);
    bool isConstant(std::string_view name, int depth) const;
    bool isConstantExpression(const MacroDefinition& definition, int depth) const;
    bool isNamedConstant(std::string_view name) const;
    bool isTypeOrSpecifier(std::string_view name, int depth) const;

    const Outline& m_outline;
    std::deque<std::string> m_givenTexts;
    std::map<std::string_view, std::vector<MacroDefinition>> m_definitions;
    std::vector<SourceRange> m_optionalBranches;
};

} // namespace heddle
