#pragma once

#include "Node.h"
#include "Outline.h"
#include "analysis/support/Text.h"

#include <deque>
#include <set>

namespace heddle {

/// What a function from a system header does, as far as rewrites care.
enum class Intrinsic : uint8_t {
    None, ///< the user's own function
    Pure, ///< touches only what its pointer arguments point at
    ReadOnlyLoad,
    Atomic,
    Barrier,
    WarpOperation,
    Fence,
    Unknown,
};

struct TemplateArgument {
    std::string parameter;
    std::string spelling;
    bool isType = false;
};

/// A function, or one instantiation of a template.
struct Function {
    std::string name;
    std::string scope; ///< its named namespaces and classes, as `a::b::`
    std::string symbol; ///< the linker's name
    std::vector<VariablePtr> parameters;
    const Type* returnType = nullptr;
    NodePtr body; ///< null where no definition was seen
    Intrinsic intrinsic = Intrinsic::None;
    bool isKernel = false;
    bool isMethod = false;
    bool isConstructor = false;

    SourceRange range; ///< the whole definition, template head included
    SourceRange nameRange;
    SourceRange templateHead;
    std::vector<TemplateArgument> templateArguments;
    bool isTemplate = false;
    bool isSpecialization = false; ///< written out for these arguments, with `template <>`
    SourceRange launchBounds;
    SourceRange firstDeclaration;

    /// Where another build could compile other code for this function: an inactive `#if` branch, a branch that
    /// `if constexpr` discarded, a macro that may stand for other code, a second definition or a specialisation.
    SourceRange unseenCode;

    /// `<float, 4>`, or nothing.
    std::string templateArgumentList() const;
    std::string qualifiedName() const { return scope + name + templateArgumentList(); }
};

struct LaunchSite {
    NodePtr launch;
    const Function* kernel = nullptr;
    const Function* caller = nullptr;
    SourceRange nameRange; ///< the kernel's unqualified name; nowhere if a macro spells any of the launch

    const NodePtr& grid() const { return launch->child(0); }
    const NodePtr& block() const { return launch->child(1); }
    const NodePtr& sharedBytes() const { return launch->child(2); } ///< null if not given
    const NodePtr& stream() const { return launch->child(3); } ///< null if not given
    const NodePtr& argument(size_t index) const { return launch->child(4 + index); }
};

struct Diagnostic {
    SourceRange range;
    std::string message;
};

/// Everything known about one translation unit. Nodes, types and ranges point into it.
struct Program {
    std::deque<SourceFile> files; ///< the main file first
    std::deque<Type> types;
    std::deque<Function> functions;
    std::vector<const Function*> kernels; ///< a template counts once for each instantiation
    std::vector<LaunchSite> sites;
    std::vector<Diagnostic> errors;
    std::vector<Diagnostic> notes;
    std::set<const Function*> kernelsUsedByAddress; ///< named somewhere other than in a launch
    std::set<std::string, std::less<>> names; ///< every word in the user's files, so that new names can avoid them
    bool hasMain = false;

    Outline outline;

    const SourceFile& mainFile() const { return files.front(); }
    std::vector<const LaunchSite*> sitesOf(const Function& kernel) const;
};
using ProgramPtr = std::shared_ptr<const Program>;

} // namespace heddle
