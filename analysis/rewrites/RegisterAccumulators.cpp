// Before:  out[i] = 0;                         After:  float out_acc = 0;
//          for (int k = 0; k < n; k++)                 for (int k = 0; k < n; k++)
//              out[i] += a[k];                             out_acc += a[k];
//                                                      out[i] = out_acc;
//
// Needs: the address is the same in every iteration; nothing else in the loop may be that element, which for other
// pointers is proved or guarded; no other thread looks at it meanwhile; and the original stores to it whenever the
// new code does, so a loop that may not run is put under its own first test.

#include "Overlap.h"
#include "Rewrite.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Printer.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

/// One element, and the run of sibling statements over which it lives in a register.
struct Candidate {
    Access store;
    NodePtr element; ///< as it is spelled: the lvalue, or the macro that stands for it
    NodePtr parent;
    size_t first = 0;
    size_t last = 0;
    std::set<int> uses; ///< the ids of its lvalues
    NodePtr entryTest; ///< null if the run always stores
    NodePtr skippedEffect; ///< what the loop would have done had it been entered for no iteration
};

bool isList(const Node& node)
{
    return node.is(Kind::Block) || node.is(Kind::Sequence);
}

NodePtr assignmentIn(const NodePtr& statement)
{
    const bool assigns = statement->is(Kind::Expression) && unwrapped(statement->child(0))->is(Kind::Assign);
    return assigns ? unwrapped(statement->child(0)) : nullptr;
}

bool hasEffects(const NodePtr& expression)
{
    return nullptr != findNode(expression, [](const NodePtr& node) {
               return node->is(Kind::Assign) || node->is(Kind::Postfix) || node->is(Kind::Unary, "++")
                   || node->is(Kind::Unary, "--")
                   || (node->is(Kind::Call) && (!node->callee || node->callee->intrinsic != Intrinsic::Pure));
           });
}

/// Whether the node's value may come from memory rather than from a variable by name.
bool readsThroughPointer(const Node& node)
{
    const auto isPointer = [](const NodePtr& part) { return part->type->isPointer(); };
    if (node.is(Kind::Member))
        return isPointer(node.child(0)) || readsThroughPointer(*unwrapped(node.child(0)));
    if (node.is(Kind::Variable))
        return node.variable->storage > Variable::Storage::Local;
    return node.is(Kind::Index) || node.is(Kind::Unary, "*")
        || (node.is(Kind::Call) && std::ranges::any_of(node.children, isPointer));
}

class Finder {
public:
    Finder(const Draft& draft, const KernelFacts& facts)
        : m_draft(draft)
        , m_facts(facts)
    {
    }

    /// Outer loops come first, so that an element stays in its register for as long as it can.
    Refusable<Candidate> find()
    {
        std::optional<Candidate> found;
        forEachNode(m_draft.body, [&](const NodePtr& parent) {
            for (size_t index = 0; index < parent->children.size() && !found; ++index) {
                const NodePtr& child = parent->child(index);
                if (child && parent->isStatement() && !parent->is(Kind::Pragma) && unwrapped(child)->isLoop())
                    found = findIn(parent, index);
            }
        });
        if (found)
            return *found;
        return m_obstacle.value_or(m_draft.moot("no loop updates one element of global memory"));
    }

private:
    std::optional<Candidate> findIn(const NodePtr& parent, size_t index)
    {
        const NodePtr& loop = parent->child(index);
        for (const Access& store : m_facts.accesses) {
            if (store.kind != Access::Kind::Store || store.root.kind != Root::Kind::Argument || !store.isInside(loop)
                || store.function != m_draft.kernel || !store.type->isArithmetic() || store.node->is(Kind::Variable)
                || store.node->is(Kind::Call))
                continue;
            Candidate candidate{.store = store, .parent = parent, .first = index, .last = index};
            candidate.element =
                findNode(loop, [&](const NodePtr& node) { return node->hasText && unwrapped(node) == store.node; });
            if (!candidate.element || !keepsAddress(candidate, loop))
                continue;
            if (!addUses(candidate, loop))
                note(store, "the loop has another access to '{}' that might be this element");
            else if (findNode(loop, [](const NodePtr& node) { return node->is(Kind::Return); }))
                note(store, "the loop that updates '{}' may return");
            else if (!extendRun(candidate) && !findEntryTest(candidate, unwrapped(loop)))
                note(store, "the loop may end without storing to '{}'");
            else
                return candidate;
        }
        return std::nullopt;
    }

    void note(const Access& store, fmt::format_string<const std::string&> reason)
    {
        m_obstacle = Refusal{store.node->range, fmt::format(reason, store.root.name)};
    }

    /// Whether the element's address means the same before, throughout and after `statement`.
    bool keepsAddress(const Candidate& candidate, const NodePtr& statement) const
    {
        const NodePtr& element = candidate.store.node;
        const auto isChanged = [&](const Variable* variable) {
            return m_facts.escaped.contains(variable) || findNode(statement, [&](const NodePtr& node) {
                       return assignedVariable(*node) == variable
                           || (node->is(Kind::Declare) && node->variable.get() == variable);
                   });
        };
        return !hasEffects(element) && !findNode(element, [&](const NodePtr& node) {
            const auto loadsSteadyMemory = [&](const Access& access) {
                return access.node == node && access.root.kind != Root::Kind::Private
                    && !m_facts.isWritten(access.root);
            };
            const bool followsPointer = node != element && node->type->isScalar() && readsThroughPointer(*node);
            const bool isReference = node->is(Kind::Variable) && node->variable->type->kind == Type::Kind::Reference;
            return isReference || (node->is(Kind::Variable) && isChanged(node->variable.get()))
                || (followsPointer && std::ranges::none_of(m_facts.accesses, loadsSteadyMemory));
        });
    }

    static std::vector<const Variable*> variablesIn(const NodePtr& expression)
    {
        std::vector<const Variable*> variables;
        forEachNode(expression, [&](const NodePtr& node) {
            if (node->is(Kind::Variable))
                variables.push_back(node->variable.get());
        });
        return variables;
    }

    /// Equal values are not enough: another build may give two macros different ones.
    bool isSameElement(const Candidate& candidate, const Access& access, const NodePtr& statement) const
    {
        const NodePtr spelled =
            findNode(statement, [&](const NodePtr& node) { return node->hasText && unwrapped(node) == access.node; });
        return access.function == m_draft.kernel && access.kind != Access::Kind::Atomic && spelled
            && withoutSpaces(describe(spelled)) == withoutSpaces(describe(candidate.element))
            && variablesIn(spelled) == variablesIn(candidate.element);
    }

    /// Adds the statement's uses of the element, unless one of its other accesses might be the element too.
    bool addUses(Candidate& candidate, const NodePtr& statement) const
    {
        std::set<int> uses;
        for (const Access& access : m_facts.accesses) {
            if (access.root != candidate.store.root || !access.isInside(statement))
                continue;
            const std::optional<int64_t> distance = (access.offset - candidate.store.offset).constant();
            if (isSameElement(candidate, access, statement))
                uses.insert(access.node->id);
            else if (!distance || (*distance < candidate.store.type->bytes && -*distance < access.type->bytes))
                return false;
        }
        const auto isAddressed = [&](const NodePtr& node) {
            return node->is(Kind::Unary, "&") && uses.contains(unwrapped(node->child(0))->id);
        };
        if (uses.empty() || findNode(statement, isAddressed))
            return false;
        candidate.uses.merge(uses);
        return true;
    }

    bool storesElement(const Candidate& candidate, const NodePtr& statement) const
    {
        const NodePtr assignment = assignmentIn(statement);
        return assignment && candidate.uses.contains(unwrapped(assignment->child(0))->id);
    }

    /// Takes in the neighbours that use the element too. Returns whether one of them always stores to it.
    bool extendRun(Candidate& candidate) const
    {
        const std::vector<NodePtr>& siblings = candidate.parent->children;
        const auto takes = [&](size_t index) {
            return isList(*candidate.parent) && index < siblings.size() && siblings[index]->is(Kind::Expression)
                && keepsAddress(candidate, siblings[index]) && addUses(candidate, siblings[index]);
        };
        const size_t loop = candidate.first;
        while (takes(candidate.first - 1))
            --candidate.first;
        while (takes(candidate.last + 1))
            ++candidate.last;
        for (size_t index = candidate.first; index <= candidate.last; ++index) {
            if (storesElement(candidate, siblings[index]))
                return true;
        }
        candidate.first = candidate.last = loop;
        return false;
    }

    bool findEntryTest(Candidate& candidate, const NodePtr& loop) const
    {
        if (!loop->is(Kind::For) || !loop->child(0) || !loop->child(1))
            return false;
        const NodePtr& body = loopBody(*loop);
        const auto stores = [&](const NodePtr& statement) { return storesElement(candidate, statement); };
        const auto leaves = [](const NodePtr& node) { return node->is(Kind::Break) || node->is(Kind::Continue); };
        if (findNode(body, leaves) || !(isList(*body) ? std::ranges::any_of(body->children, stores) : stores(body)))
            return false;

        const NodePtr& initialiser = loop->child(0);
        const bool declares = initialiser->is(Kind::Declarations) && initialiser->children.size() == 1;
        const Variable* counter = declares ? initialiser->child(0)->variable.get() : assignedVariable(*initialiser);
        if (!counter || !counter->type->isIntegral() || (!declares && !initialiser->is(Kind::Assign, "=")))
            return false;
        const NodePtr& start = declares ? initialiser->child(0)->child(0) : initialiser->child(1);
        if (!start || hasEffects(start) || hasEffects(loop->child(1)))
            return false;
        // Printed without the conversion to the counter's type, the start must still compare as the counter does.
        const NodePtr& test = unwrapped(loop->child(1));
        const bool comparesLiteral = uncast(start)->is(Kind::Literal) && test->is(Kind::Binary)
            && uncast(test->child(0))->variable.get() == counter
            && test->child(1)->type->spelling == uncast(test->child(1))->type->spelling
            && !findNode(test->child(1), [&](const NodePtr& node) { return node->variable.get() == counter; })
            && counter->type->bytes >= 4;
        const NodePtr& written = unwrapped(start)->is(Kind::Cast, "") ? unwrapped(start)->child(0) : start;
        if (written->type->spelling != counter->type->spelling && !comparesLiteral)
            return false;

        const auto isCounter = [&](const NodePtr& node) {
            return node->is(Kind::Variable) && node->variable.get() == counter;
        };
        candidate.entryTest =
            replaceTopDown(loop->child(1), [&](const NodePtr& node) { return isCounter(node) ? start : nullptr; });
        const NodePtr rest = replaceTopDown(
            m_draft.body, [&](const NodePtr& node) { return node == loop ? build::sequence({}) : nullptr; });
        if (findNode(rest, isCounter))
            candidate.skippedEffect = build::sequence({build::statement(initialiser)});
        return true;
    }

    const Draft& m_draft;
    const KernelFacts& m_facts;
    std::optional<Refusal> m_obstacle;
};

/// The element's type as the parameter's declaration spells it, or nothing.
std::string writtenElementType(const Access& store)
{
    const Variable& parameter = *store.root.variable;
    const std::string_view declaration = parameter.declaration.text();
    const bool indexesParameter =
        store.node->is(Kind::Index) && unwrapped(store.node->child(0))->variable == store.root.variable;
    if (!indexesParameter || std::ranges::count(declaration, '*') != 1 || declaration.contains('/'))
        return {};
    return std::string(trimmed(declaration.substr(0, declaration.find('*'))));
}

NodePtr promote(Draft& draft, const Candidate& candidate)
{
    const VariablePtr accumulator = build::variable(
        draft.freshName(std::string(wordsIn(candidate.store.root.name).back()) + "_acc"), candidate.store.type);
    const auto isUse = [&](const NodePtr& node) {
        return node->hasText && candidate.uses.contains(unwrapped(node)->id);
    };
    std::vector<NodePtr> siblings = candidate.parent->children;
    const NodePtr opening = assignmentIn(siblings[candidate.first]);
    for (size_t index = candidate.first; index <= candidate.last; ++index) {
        siblings[index] = replaceTopDown(
            siblings[index], [&](const NodePtr& node) { return isUse(node) ? build::use(accumulator) : nullptr; });
    }

    NodePtr& first = siblings[candidate.first];
    const std::string type = writtenElementType(candidate.store);
    if (opening && opening->text == "=" && isUse(opening->child(0)) && !findNode(opening->child(1), isUse)
        && !type.empty())
        first = build::declare(type, accumulator, opening->child(1));
    else
        first = build::sequence({build::declare(type.empty() ? "auto" : type, accumulator, candidate.element), first});
    NodePtr& last = siblings[candidate.last];
    last = build::sequence({last, build::statement(build::assign(candidate.element, build::use(accumulator)))});
    if (candidate.entryTest)
        last = build::sequence({build::ifThen(candidate.entryTest, last, candidate.skippedEffect)});

    const NodePtr parent = withChildren(candidate.parent, std::move(siblings));
    return replaceTopDown(draft.body, [&](const NodePtr& node) { return node == candidate.parent ? parent : nullptr; });
}

Refusable<Offer> prepare(const Draft& draft)
{
    const KernelFacts& facts = draft.facts();
    const Refusable<Candidate> candidate = Finder(draft, facts).find();
    if (!candidate)
        return candidate.error();
    if (std::optional<Refusal> obstacle = overlapObstacle(draft, facts))
        return *obstacle;
    for (const Cooperation& use : facts.cooperation) {
        if (use.kind != Cooperation::Kind::SharedMemory)
            return Refusal{use.node->range, use.what + " may let another thread read the element"};
    }
    return Offer{.range = candidate->element->range,
                 .description = fmt::format("keep {} in a register, and store it once after the loop",
                                            describe(candidate->element)),
                 .isPredictedToGain = true};
}

Refusable<Draft> apply(Draft draft, const std::string&)
{
    requireNoOverlap(draft, draft.facts());
    for (;;) {
        const KernelFacts& facts = draft.facts();
        const Refusable<Candidate> candidate = Finder(draft, facts).find();
        if (!candidate)
            break;
        draft.body = promote(draft, *candidate);
    }
    draft.changes.emplace_back("sums kept in registers");
    return draft;
}

} // namespace

const Rewrite registerAccumulators{"accumulator", "Accumulate in a register", prepare, apply, Rewrite::Role::Enabling};

} // namespace heddle
