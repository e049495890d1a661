#include "HostTrace.h"

#include "HostMemory.h"

#include <algorithm>
#include <utility>

namespace heddle {

namespace {

using Kind = Node::Kind;
using Place = HostMemory::Place;

// Bounds on the work that deep or much-used helpers can cause.
constexpr size_t maxCallDepth = 12;
constexpr int maxNestedCalls = 200;

class HostTracer {
public:
    explicit HostTracer(const std::map<std::string, int64_t>& overrides)
        : m_memory(overrides)
    {
    }

    HostTrace run(const Program& program)
    {
        for (const Function& function : program.functions) {
            if (function.body && function.name == "main" && function.scope.empty())
                enter(function, {});
        }
        for (const LaunchSite& site : program.sites) {
            if (!m_trace.contains(site.launch.get()) && site.caller && site.caller->body) {
                m_memory.clear();
                m_aliases.clear();
                enter(*site.caller, {});
            }
        }
        return std::move(m_trace);
    }

private:
    struct Frame {
        const Function* function = nullptr;
        Place object;
        std::optional<HostValue> result;
    };

    HostValue enter(const Function& function, Place object)
    {
        m_frames.push_back({&function, object});
        valueOf(function.body);
        HostValue result = m_frames.back().result.value_or(HostValue{});
        m_frames.pop_back();
        return result;
    }

    Place pointeeOf(const NodePtr& wrapped)
    {
        const NodePtr& node = uncast(wrapped);
        if (node->is(Kind::This))
            return m_frames.back().object;
        if (node->is(Kind::Unary, "&") || node->type->kind == Type::Kind::Array)
            return placeOf(node->is(Kind::Unary, "&") ? node->child(0) : node);
        const auto alias = m_aliases.find(node->variable.get());
        return alias == m_aliases.end() ? Place{} : alias->second;
    }

    Place placeOf(const NodePtr& wrapped)
    {
        const NodePtr& node = unwrapped(wrapped);
        if (node->is(Kind::Variable))
            return node->variable->type->kind == Type::Kind::Reference ? pointeeOf(node) : Place{node->variable.get()};
        if (node->is(Kind::Unary, "*"))
            return pointeeOf(node->child(0));
        if (!node->is(Kind::Member) && !node->is(Kind::Index))
            return {};
        const NodePtr& object = node->child(0);
        const Place base = object->type->isPointer() ? pointeeOf(object) : placeOf(object);
        if (node->is(Kind::Member))
            return node->integer < 0 ? Place{} : Place{base.variable, base.offset + node->integer};
        const HostValue index = valueOf(node->child(1));
        return index.empty()
            ? Place{}
            : Place{base.variable, base.offset + index.begin()->second.scalar.integer * node->type->bytes};
    }

    /// Visits both sides, since either may hold a launch.
    HostValue choose(const NodePtr& conditionNode, const NodePtr& then, const NodePtr& otherwise)
    {
        const HostValue condition = valueOf(conditionNode);
        const HostNumber* known = conditionNode && !conditionNode->type->isPointer() ? numberIn(condition) : nullptr;
        const bool isThen = known && known->scalar.isTrue();
        const std::optional<HostValue> resultBefore = m_frames.back().result;
        HostValue preferredValue;
        HostValue otherValue;
        HostMemory::Values other = m_memory.tryOut([&] { otherValue = valueOf(isThen ? otherwise : then); });
        if (known)
            m_frames.back().result = resultBefore;
        HostMemory::Values preferred = m_memory.tryOut([&] { preferredValue = valueOf(isThen ? then : otherwise); });

        const auto merged = [&](const HostValue& one, const HostValue& another) {
            if (!known)
                return either(one, another);
            return known->isDefault && !one.empty() ? either(one, another) : one;
        };
        for (const auto& [variable, contents] : other)
            preferred.try_emplace(variable, m_memory.contentsOf(variable));
        for (const auto& [variable, contents] : preferred) {
            const HostValue& alternative = other.try_emplace(variable, m_memory.contentsOf(variable)).first->second;
            m_memory.assign(variable, merged(contents, alternative));
        }
        return merged(preferredValue, otherValue);
    }

    void runLoop(const NodePtr& loop)
    {
        const bool isFor = loop->is(Kind::For);
        if (isFor)
            valueOf(loop->child(0));
        const NodePtr step = isFor ? loop->child(2) : nullptr;
        std::set<const Variable*> carried;
        for (const NodePtr& part : {step, loopBody(*loop)}) {
            forEachNode(part, [&](const NodePtr& node) {
                const Variable* variable = assignedVariable(*node);
                if (variable && variable->type->isArithmetic())
                    carried.insert(variable);
            });
        }
        for (const Variable* variable : carried)
            m_memory.assign(variable, asDefault(m_memory.contentsOf(variable)));
        // A loop that reads options leaves their defaults. One that counts leaves nothing known.
        for (const auto& [variable, contents] : m_memory.tryOut([&] { valueOf(loopBody(*loop)); })) {
            const HostNumber* before = numberIn(m_memory.contentsOf(variable));
            const HostNumber* after = numberIn(contents);
            const bool counts = carried.contains(variable) && before && after && before->origin != after->origin;
            m_memory.assign(variable, counts ? HostValue{} : either(m_memory.contentsOf(variable), contents));
        }
        if (const Variable* counter = step ? assignedVariable(*unwrapped(step)) : nullptr)
            m_memory.assign(counter, {});
    }

    void bind(const Variable& variable, const NodePtr& initialiser, const HostValue& value)
    {
        const bool isReference = variable.type->kind == Type::Kind::Reference;
        if (initialiser && (isReference || variable.type->isPointer()))
            m_aliases[&variable] = isReference ? placeOf(initialiser) : pointeeOf(initialiser);
        if (isReference && !m_aliases[&variable].variable) // bound to a temporary
            m_aliases[&variable] = {&variable};
        m_memory.assign(&variable, value);
    }

    HostValue call(const NodePtr& node)
    {
        std::vector<HostValue> arguments;
        for (const NodePtr& child : node->children)
            arguments.push_back(valueOf(child));
        const Function& callee = *node->callee;
        const size_t first = callee.isMethod && !callee.isConstructor ? 1 : 0;
        if (m_frames.size() == 1)
            m_nestedCalls = 0;
        if (!callee.body || callee.isConstructor || arguments.size() != callee.parameters.size() + first
            || m_frames.size() > maxCallDepth || std::ranges::contains(m_frames, &callee, &Frame::function)
            || ++m_nestedCalls > maxNestedCalls)
            return callLibrary(node, arguments);

        Place object;
        if (first == 1)
            object = node->child(0)->type->isPointer() ? pointeeOf(node->child(0)) : placeOf(node->child(0));
        for (size_t index = first; index < arguments.size(); ++index)
            bind(*callee.parameters[index - first], node->child(index), arguments[index]);
        return enter(callee, object);
    }

    HostValue callLibrary(const NodePtr& node, const std::vector<HostValue>& arguments)
    {
        std::vector<Scalar> scalars;
        bool isDefault = false;
        for (const HostValue& argument : arguments) {
            if (const HostNumber* known = numberIn(argument)) {
                scalars.push_back(known->scalar);
                isDefault = isDefault || known->isDefault;
            }
        }
        if (scalars.size() == arguments.size()) {
            if (const std::optional<Scalar> result = applyLibraryCall(node->text, scalars, node->type))
                return hostNumber(result, isDefault);
        }
        for (const NodePtr& child : node->children) {
            const NodePtr& argument = uncast(child);
            if (argument->is(Kind::Unary, "&"))
                m_memory.store(placeOf(argument->child(0)), *argument->child(0)->type, {});
            else if (argument->is(Kind::Variable) && !argument->isRead && argument->type->isScalar())
                m_memory.store(placeOf(argument), *argument->type, {});
        }
        return {};
    }

    static HostValue combine(std::string_view op, const HostValue& left, const HostValue& right, const Type* type)
    {
        const HostNumber* a = numberIn(left);
        const HostNumber* b = numberIn(right);
        if (!a || !b)
            return {};
        const bool isDefault = a->isDefault || b->isDefault;
        if (!a->scalar.type->isPointer() && !b->scalar.type->isPointer())
            return hostNumber(applyBinary(op, a->scalar, b->scalar, type), isDefault);
        if (!type->isPointer() || !b->scalar.type->isIntegral())
            return {};
        const uint64_t bytes = uint64_t(b->scalar.integer) * type->element->bytes;
        return hostNumber(Scalar{type, int64_t(a->scalar.integer + (op == "-" ? -bytes : bytes))}, isDefault);
    }

    HostValue update(const NodePtr& node)
    {
        const Type& type = *node->child(0)->type;
        HostValue value = node->is(Kind::Assign) ? valueOf(node->child(1)) : hostNumber(Scalar{.integer = 1}, false);
        const Place place = placeOf(node->child(0));
        const HostValue old = m_memory.load(place, type);
        if (node->text != "=")
            value = combine(std::string_view(node->text).substr(0, node->text.size() - 1), old, value, &type);
        m_memory.store(place, type, value);
        return node->is(Kind::Postfix) ? old : value;
    }

    HostValue unary(const NodePtr& node)
    {
        const NodePtr& operand = unwrapped(node->child(0));
        if (node->text == "++" || node->text == "--")
            return update(node);
        if (node->text == "*")
            return m_memory.load(placeOf(node), *node->type);
        if (node->text == "&" && operand->is(Kind::Index))
            return combine("+", valueOf(operand->child(0)), valueOf(operand->child(1)), node->type);
        const HostValue value = valueOf(operand);
        const HostNumber* known = operand->type->isArithmetic() ? numberIn(value) : nullptr;
        return known ? hostNumber(applyUnary(node->text, known->scalar, node->type), known->isDefault) : HostValue{};
    }

    HostValue aggregate(const NodePtr& node)
    {
        const Type& type = *node->type;
        HostValue whole;
        for (size_t index = 0; index < node->children.size(); ++index) {
            int64_t start = index < type.fields.size() ? type.fields[index].offset : 0;
            if (type.kind == Type::Kind::Array)
                start = int64_t(index) * type.element->bytes;
            for (const auto& [offset, part] : valueOf(node->child(index)))
                whole[start + offset] = part;
        }
        return whole;
    }

    HostValue valueOf(const NodePtr& node)
    {
        if (!node)
            return {};
        HostValue value = compute(node);
        if (!node->type->isIntegral() || !value.contains(0))
            return value;
        // Every use of one macro or named constant has one origin.
        std::string& origin = value[0].origin;
        if (node->is(Kind::Constant) || (node->is(Kind::Macro) && node->hasText && evaluate(node)))
            origin = node->is(Kind::Macro) ? node->range.text() : node->text;
        else if (origin.empty())
            origin = std::to_string(node->id);
        return m_memory.overridden(std::move(value));
    }

    HostValue compute(const NodePtr& node)
    {
        switch (node->kind) {
        case Kind::Literal:
        case Kind::Constant:
            return hostNumber(evaluate(node), false);
        case Kind::Variable:
        case Kind::Member:
        case Kind::Index:
            return m_memory.load(placeOf(node), *node->type);
        case Kind::Paren:
        case Kind::Macro:
            return valueOf(node->child(0));
        case Kind::Cast: {
            HostValue value = valueOf(node->child(0));
            if (node->type->isScalar() && node->type->isPointer() != node->child(0)->type->isPointer())
                return {};
            if (node->type->isScalar() && value.contains(0))
                value[0].scalar = converted(value[0].scalar, node->type);
            return value;
        }
        case Kind::Unary:
            return unary(node);
        case Kind::Postfix:
        case Kind::Assign:
            return update(node);
        case Kind::Binary: {
            const HostValue left = valueOf(node->child(0));
            const HostValue right = valueOf(node->child(1));
            return node->text == "," ? right : combine(node->text, left, right, node->type);
        }
        case Kind::Conditional:
        case Kind::If:
            return choose(node->child(0), node->child(1), node->child(2));
        case Kind::Call:
            return call(node);
        case Kind::Aggregate:
            return aggregate(node);
        default:
            execute(node);
            return {};
        }
    }

    void execute(const NodePtr& node)
    {
        if (node->isLoop()) {
            runLoop(node);
        } else if (node->is(Kind::Switch)) {
            choose(nullptr, node->child(1), nullptr);
        } else if (node->is(Kind::Declare)) {
            bind(*node->variable, node->child(0), valueOf(node->child(0)));
        } else {
            std::vector<HostValue> values;
            for (const NodePtr& child : node->children)
                values.push_back(valueOf(child));
            std::optional<HostValue>& result = m_frames.back().result;
            if (node->is(Kind::Return))
                result = result ? either(*result, values.front()) : values.front();
            else if (node->is(Kind::Launch))
                m_trace.try_emplace(node.get(), std::move(values));
        }
    }

    HostTrace m_trace;
    HostMemory m_memory;
    std::map<const Variable*, Place> m_aliases; ///< what references and pointers lead to
    std::vector<Frame> m_frames;
    int m_nestedCalls = 0;
};

} // namespace

HostTrace traceHostCode(const Program& program, const std::map<std::string, int64_t>& overrides)
{
    return HostTracer(overrides).run(program);
}

} // namespace heddle
