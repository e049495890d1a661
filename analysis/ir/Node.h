#pragma once

#include "Type.h"
#include "analysis/support/SourceFile.h"

#include <functional>
#include <memory>

namespace heddle {

struct Function;
struct Node;
using NodePtr = std::shared_ptr<const Node>;

struct Variable {
    enum class Storage : uint8_t { Parameter, Local, Shared, Constant, Global, Host };

    std::string name;
    const Type* type = nullptr;
    Storage storage = Storage::Local;
    SourceRange declaration;
    SourceRange nameRange;
    std::string symbol; ///< the linker's name, for device variables with static storage
    std::string qualifiedName;
};
using VariablePtr = std::shared_ptr<const Variable>;

/// What stands inside each pair of brackets after an array's name.
std::vector<SourceRange> writtenDimensions(const Variable& array);

/// One expression or statement. Nodes never change: a rewrite builds new ones around those it keeps.
struct Node {
    enum class Kind : uint8_t {
        // Expressions
        Literal, ///< `integer` or `real`, by type
        Constant, ///< a compile-time value with a name: a constant, enumerator, template parameter or sizeof
        Variable,
        Builtin, ///< `text` is threadIdx, blockIdx, blockDim or gridDim; `integer` is the axis, or -1 for all three
        This,
        Unary, ///< `text` is the operator: + - ! ~ * & ++ --
        Postfix, ///< ++ --
        Binary,
        Assign, ///< `text` is = or a compound operator
        Conditional,
        Cast, ///< implicit if `text` is empty
        Paren,
        Index, ///< base, index
        Member, ///< object or pointer; `text` is the field and `integer` its offset
        Call, ///< arguments, after the object for a method
        Aggregate, ///< a braced list, or a constructor that only copies its arguments
        Launch, ///< grid, block, shared bytes, stream, arguments; `callee` is the kernel
        Macro, ///< one invocation, around its expansion; `integer` is 1 if expanding it loses no other name
        Opaque, ///< not modelled: may do anything, also to the variables that are its children; `text` says what it is
        // Statements
        Block,
        Sequence, ///< statements without braces or a scope
        Expression,
        Declarations, ///< of Declare nodes
        Declare, ///< `variable`, with its initialiser if any; `text` is the type to print for a new one,
        ///< `integer` the elements that pad each row of an array, and `identity` a dimension to put first
        If, ///< condition, then, else
        For, ///< initialiser, condition, step, body
        While, ///< condition, body
        DoWhile, ///< body, condition
        Switch, ///< value, body
        Case, ///< value (none for default), statement
        Pragma, ///< the loop that the directive in `text` stands before
        Return,
        Break,
        Continue,
        Empty,
        Verbatim, ///< `text` is a comment, or statements that are already printed
    };

    Kind kind = Kind::Empty;
    const Type* type = types::none();
    std::string text;
    std::vector<NodePtr> children; ///< an absent part, such as an else, is null
    int64_t integer = 0;
    double real = 0;
    VariablePtr variable;
    const Function* callee = nullptr;

    int id = 0; ///< names the source's node; edited copies keep it, and new nodes have 0
    SourceRange range;
    bool hasText = false; ///< the range spells exactly this node, which is not so inside a macro's body
    bool isRead = false; ///< a Variable whose value alone is taken here
    bool isChoice = false; ///< a Macro that another build may expand to another of its arguments
    std::string identity; ///< tells a Constant from others where `text` is not its name
    NodePtr source; ///< for an edited copy, the node as it was written

    const NodePtr& child(size_t index) const { return children[index]; }
    bool is(Kind other) const { return kind == other; }
    bool is(Kind other, std::string_view spelling) const { return kind == other && text == spelling; }
    bool isLoop() const { return kind == Kind::For || kind == Kind::While || kind == Kind::DoWhile; }
    bool isStatement() const { return kind >= Kind::Block; }
};

/// Looks through parentheses, macros and pragmas.
const NodePtr& unwrapped(const NodePtr& node);
/// Looks through casts as well.
const NodePtr& uncast(const NodePtr& node);
const NodePtr& loopBody(const Node& loop);

/// Visits parents before their children. Calls are not followed.
void forEachNode(const NodePtr& node, const std::function<void(const NodePtr&)>& visit);
NodePtr findNode(const NodePtr& node, const std::function<bool(const NodePtr&)>& matches);

/// The variable that `node` assigns, increments or decrements by name, or null.
const Variable* assignedVariable(const Node& node);
/// Whether anything in `root` does so to `variable`.
bool isAssignedIn(const NodePtr& root, const Variable* variable);
/// Whether `target` is evaluated whenever `node` is, jumps aside.
bool alwaysReaches(const NodePtr& node, const NodePtr& target);

NodePtr withChildren(const NodePtr& node, std::vector<NodePtr> children);
/// Asks `replace` about each node, parents first. Null means: keep this node and ask about its children.
NodePtr replaceTopDown(const NodePtr& node, const std::function<NodePtr(const NodePtr&)>& replace);
/// Hands `replace` each node, children first, with its children already replaced.
NodePtr replaceBottomUp(const NodePtr& node, const std::function<NodePtr(const NodePtr&)>& replace);

} // namespace heddle
