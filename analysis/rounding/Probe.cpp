#include "Probe.h"

#include "analysis/ir/Build.h"
#include "analysis/ir/DeviceSource.h"
#include "analysis/ir/Printer.h"
#include "analysis/ir/Scalar.h"

#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

bool isFloatingOperation(const Node& node, std::string_view operators)
{
    return (node.is(Kind::Binary) || node.is(Kind::Assign)) && operators.contains(node.text[0])
        && node.child(1)->type->isFloating();
}

class Prober {
public:
    NodePtr wrap(const NodePtr& body)
    {
        return replaceBottomUp(body, [&](const NodePtr& node) {
            if (node->id == 0 || !isFloatingOperation(*node, "+-*") || evaluate(node))
                return node;
            const std::string name = fmt::format("heddle_probe{}", node->id);
            m_definitions[node->id] =
                fmt::format("#line {0} \"{1}\"\ntemplate <class A, class B> __host__ __device__ __forceinline__ "
                            "auto {2}(A{3} a, B b) -> decltype(a {4} b) {{ return a {4} b; }}\n",
                            node->id, probeFileName, name, node->is(Kind::Assign) ? "&" : "", node->text);
            return build::call(name, node->type, node->children);
        });
    }

    std::string definitions() const
    {
        std::string text;
        for (const auto& [id, definition] : m_definitions)
            text += definition;
        return text + "#line 1 \"prelude\"\n";
    }

private:
    std::map<int, std::string> m_definitions;
};

} // namespace

std::map<int, NodePtr> floatingSumsOf(const Draft& draft)
{
    std::map<int, NodePtr> sums;
    const auto collect = [&](const NodePtr& node) {
        if (isFloatingOperation(*node, "+-") && !evaluate(node))
            sums[node->id] = node;
    };
    forEachNode(draft.kernel->body, collect);
    for (const Function* callee : draft.facts().callees)
        forEachNode(callee->body, collect);
    return sums;
}

SumOperands sumOperandsOf(const Draft& draft)
{
    SumOperands operands;
    for (const auto& [id, sum] : floatingSumsOf(draft))
        operands[id] = {unwrapped(sum->child(0))->id, unwrapped(sum->child(1))->id};
    return operands;
}

std::optional<DeviceUnit> probeUnit(const Draft& draft)
{
    Prober prober;
    FileEdits edits;
    std::set<std::pair<const SourceFile*, int>> edited; // instantiations of a template share its text
    for (const Function* callee : draft.facts().callees) {
        const SourceRange& range = callee->body->range;
        const bool isConstexpr =
            callee->range.text().substr(0, range.begin - callee->range.begin).contains("constexpr");
        if (!callee->body->hasText || isConstexpr || !edited.emplace(range.file, range.begin).second)
            continue;
        if (const std::optional<std::string> text = printExpanding(prober.wrap(callee->body)))
            edits[range.file].push_back({range.begin, range.end, *text});
    }

    Refusable<Realisation> real =
        realise(draft, [&](const NodePtr& node) { return printExpanding(prober.wrap(node)); });
    if (!real)
        return std::nullopt;
    Draft probed = draft;
    probed.real = std::make_shared<const Realisation>(std::move(*real));
    DeviceUnit unit = draftUnit(probed, std::move(edits));
    unit.source.insert(0, prober.definitions());
    return unit;
}

} // namespace heddle
