#include "StagedLoop.h"

#include "CountedLoop.h"
#include "ElementType.h"
#include "Helpers.h"
#include "StagingSource.h"
#include "analysis/ir/Build.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

// More statements than this, unrolled, outgrow the instruction cache.
constexpr uint64_t maxUnrolledItems = 1024;
constexpr int64_t maxUnrolledIterations = 32;

/// Whether running the code on meaningless values can neither fault nor hang.
bool isOnlyArithmetic(const NodePtr& body)
{
    return !findNode(body, [](const NodePtr& node) {
        const bool divides = node->text.starts_with('/') || node->text.starts_with('%');
        const bool mayDivideByZero = (node->is(Kind::Binary) || node->is(Kind::Assign)) && divides
            && node->child(1)->type->isIntegral() && !evaluate(node->child(1));
        const bool namesMemory = node->is(Kind::Variable)
            && (node->variable->type->kind == Type::Kind::Reference
                || node->variable->storage > Variable::Storage::Local);
        return mayDivideByZero || namesMemory || node->is(Kind::Index) || node->is(Kind::Unary, "*")
            || (node->is(Kind::Member) && node->child(0)->type->isPointer())
            || (node->is(Kind::Call)
                && (!node->callee || node->callee->intrinsic != Intrinsic::Pure || node->text.starts_with("__assert")));
    });
}

class StagedLoopWriter {
public:
    StagedLoopWriter(Draft draft, Realisation& real, const ThreadPlacement& placement, NodePtr loop,
                     const JamCalls& jam)
        : m_draft(std::move(draft))
        , m_mapping(*m_draft.mapping)
        , m_placement(placement)
        , m_loop(std::move(loop))
        , m_counted(*countedLoopOf(*m_loop))
        , m_jam(jam)
        , m_unit(indentUnitOf(*m_draft.kernel))
        , m_template(requireHelper(real, *m_draft.program, "Staging", stagingSource))
        , m_stage(m_draft.freshName("Stage"))
        , m_count(build::variable(m_draft.freshName("iterations"), types::int64()))
        , m_row(m_draft.freshName("tileRow"))
    {
    }

    std::string write(const std::string& pragma)
    {
        const Staging& staging = m_draft.staging;
        const std::vector<StagedLoad>& loads = staging.loops.at(m_loop->id);
        const bool isUneven = staging.unevenLoops.contains(m_loop->id);
        std::string text = fmt::format("using {} = {}<{}, {}, {}>; // threads, depth, buffers", m_stage, m_template,
                                       volumeOf(m_mapping.block) * m_mapping.teams, depthFor(loads), staging.buffers);
        NodePtr body = loopBody(*m_loop);
        for (const StagedLoad& load : loads)
            text += "\n" + addArray(load, body);
        text += "\n" + (isUneven ? unevenStart() : evenStart());

        const bool mayRunDeadItems = isOnlyArithmetic(body) && std::ranges::none_of(loads, &StagedLoad::isWritten);
        const std::string count =
            isUneven ? m_count->name : fmt::format("{} ? {} : 0", m_jam.hasLiveItem, m_count->name);
        const std::string begin = braced(m_jam.body(m_walks, false), m_unit);
        const std::string iterate =
            braced(m_jam.body({body, build::statement(m_loop->child(2))}, mayRunDeadItems), m_unit);
        text +=
            fmt::format("\n{}<{}>({}, [&] {}, [&](int {}) {}, {});", memberTemplate("run"),
                        isUneven ? 0 : unrollFactor(pragma), count, begin, m_row, iterate, fmt::join(m_arrays, ", "));

        // The threads of a block must agree on a counter that outlives the loop, also those that had nothing to do.
        const NodePtr& start = m_loop->child(0);
        if (!isUneven && !(start && unwrapped(start)->is(Kind::Declarations))) {
            text += fmt::format("\nif (!({})) {} += {}{};", m_jam.hasLiveItem, m_jam.print(m_counted.counter),
                                m_count->name, m_counted.step == 1 ? "" : fmt::format(" * {}", m_counted.step));
        }
        return braced(text, m_unit);
    }

private:
    std::string word(const std::string& name) const { return helperWord(*m_draft.program, name); }

    /// In a template, the depth may hang on the element's type.
    bool isDependent() const { return !m_draft.kernel->templateArguments.empty(); }

    std::string memberTemplate(const std::string& name) const
    {
        return m_stage + (isDependent() ? "::template " : "::") + word(name);
    }

    std::string depthFor(const std::vector<StagedLoad>& loads) const
    {
        std::set<std::string> widened;
        for (const StagedLoad& load : loads) {
            if (load.bytes == sizeof(float) && reservedBytesOf(m_draft, load.bytes) > load.bytes)
                widened.insert(fmt::format("sizeof({}) > 4", load.typeSpelling));
        }
        const int64_t depth = m_draft.staging.depth;
        return widened.empty() ? std::to_string(depth)
                               : fmt::format("({} ? {} : {})", fmt::join(widened, " || "), depth / 2, depth);
    }

    int64_t unrollFactor(std::string_view pragma) const
    {
        int64_t factor = std::min<int64_t>(maxUnrolledIterations, maxUnrolledItems / volumeOf(m_mapping.items));
        pragma.remove_prefix(pragma.rfind(' ') + 1);
        std::from_chars(std::to_address(pragma.begin()), std::to_address(pragma.end()), factor);
        return std::clamp<int64_t>(factor, 1, m_draft.staging.depth);
    }

    std::vector<NodePtr> startStatements() const
    {
        const NodePtr& start = m_loop->child(0);
        return start ? std::vector{start->isStatement() ? start : build::statement(start)} : std::vector<NodePtr>();
    }

    NodePtr iterationCount() const
    {
        const auto [last, first] = m_counted.step > 0 ? std::pair(m_counted.bound, m_counted.counter)
                                                      : std::pair(m_counted.counter, m_counted.bound);
        const int64_t stride = std::abs(m_counted.step);
        NodePtr count = build::binary("-", build::cast(types::int64(), last), first);
        if (const int64_t rounding = stride - (m_counted.includesBound ? 0 : 1); rounding > 0)
            count = build::binary("+", count, build::literal(rounding));
        return build::conditional(m_loop->child(1),
                                  stride > 1 ? build::binary("/", count, build::literal(stride)) : count,
                                  build::literal(0));
    }

    std::string evenStart() const
    {
        std::vector<NodePtr> statements = startStatements();
        statements.push_back(build::declare("const long long", m_count, iterationCount()));
        return m_jam.print(build::sequence(statements));
    }

    std::string unevenStart() const
    {
        std::vector<NodePtr> statements = startStatements();
        statements.push_back(build::statement(build::assign(build::use(m_count), iterationCount())));
        return fmt::format("long long {} = 0;\n{}", m_count->name, m_jam.forLiveItems(statements));
    }

    /// The item's place among the distinct addresses that the block takes in one iteration.
    std::string slotOf(const StagedLoad& load) const
    {
        std::string slot;
        for (int hardware = int(m_mapping.axes.size()) - 1; hardware >= 0; --hardware) {
            const std::string& own = m_placement.placeInBlock[hardware];
            if (load.variesOn[m_mapping.axes[hardware]])
                slot = slot.empty()
                    ? own
                    : fmt::format("({}) * {} + {}", slot, m_mapping.block[hardware] * m_mapping.items[hardware], own);
        }
        return slot.empty() ? "0" : slot;
    }

    /// Declares the element's tiles, and makes `body` use them.
    std::string addArray(const StagedLoad& load, NodePtr& body)
    {
        const std::string& array = m_arrays.emplace_back(m_draft.freshName(load.stem + "_tile"));
        const std::string slot = slotOf(load);
        const NodePtr element = spelledAs(loopBody(*m_loop), *load.ids.begin());
        const NodePtr address = build::unary("&", element, m_draft.pointerTo(element->type));
        std::vector<NodePtr> arguments{m_placement.perItem(slot, types::int32()), build::use(m_count), address};
        if (!load.isContiguous) {
            arguments.push_back(replaceTopDown(address, [&](const NodePtr& node) {
                return node->is(Kind::Variable) && node->variable == uncast(m_counted.counter)->variable
                    ? build::binary(m_counted.step > 0 ? "+" : "-", node, build::literal(std::abs(m_counted.step)))
                    : nullptr;
            }));
        }
        m_walks.push_back(build::statement(build::call(array + "." + word("walk"), types::none(), arguments)));
        body = replaceTopDown(body, [&](const NodePtr& node) {
            return node->hasText && load.ids.contains(unwrapped(node)->id)
                ? m_placement.perItem(fmt::format("{}({}, {})", array, m_row, slot), node->type)
                : nullptr;
        });

        const TileShape shape = tileShapeOf(load, m_draft);
        std::vector<std::string> traits;
        for (const auto& [holds, trait] :
             {std::pair(load.isRead, "reads"), std::pair(load.isWritten, "writes"),
              std::pair(load.isContiguous, "dense"), std::pair(load.runsAlongLoop, "alongRows"),
              std::pair(shape.isBySlot, "bySlot")}) {
            if (holds)
                traits.push_back(m_stage + "::" + word(trait));
        }
        return fmt::format("__shared__ {}{}<{}, {}, {}, {}> {};", isDependent() ? "typename " : "",
                           memberTemplate("Array"), load.typeSpelling, shape.slots, shape.pitch - shape.slots,
                           fmt::join(traits, " | "), array);
    }

    Draft m_draft;
    const ThreadMapping& m_mapping;
    const ThreadPlacement& m_placement;
    NodePtr m_loop;
    CountedLoop m_counted;
    const JamCalls& m_jam;
    std::string m_unit;
    std::string m_template;
    std::string m_stage;
    VariablePtr m_count;
    std::string m_row;
    std::vector<std::string> m_arrays;
    std::vector<NodePtr> m_walks;
};

} // namespace

TileShape tileShapeOf(const StagedLoad& load, const Draft& draft)
{
    const ThreadMapping& mapping = *draft.mapping;
    int64_t slots = 1;
    bool hasRunsOfFour = false;
    for (size_t hardware = 0; hardware < mapping.axes.size(); ++hardware) {
        if (!load.variesOn[mapping.axes[hardware]])
            continue;
        hasRunsOfFour = slots == 1 ? (hardware > 0 ? mapping.items[hardware] : draft.run) % 4 == 0 : hasRunsOfFour;
        slots *= int64_t{mapping.block[hardware]} * mapping.items[hardware];
    }
    if (load.isContiguous && !load.isWritten && !hasRunsOfFour && load.bytes >= 4 && draft.staging.unevenLoops.empty()
        && (slots == 1 || draft.itemCount() == 1))
        return {slots, slots, true};
    // A warp that fills a column needs an odd pitch, unless items gain more from reading four elements at once.
    return {slots, slots + (!load.runsAlongLoop || slots == 1 ? 0 : hasRunsOfFour ? 4 : 1)};
}

std::string spellStagedLoop(Draft draft, Realisation& real, const ThreadPlacement& placement, const NodePtr& loop,
                            const std::string& pragma, const JamCalls& jam)
{
    return StagedLoopWriter(std::move(draft), real, placement, loop, jam).write(pragma);
}

} // namespace heddle
