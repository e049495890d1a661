#include "StagedLoop.h"

#include "analysis/ir/Build.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

// More statements than this, unrolled, outgrow the instruction cache.
constexpr uint64_t maxUnrolledItems = 1024;

/// Whether running the code on meaningless values can neither fault nor hang.
bool isOnlyArithmetic(const NodePtr& body)
{
    return !findNode(body, [](const NodePtr& node) {
        const bool divides = node->text.starts_with('/') || node->text.starts_with('%');
        const bool mayDivideByZero = (node->is(Kind::Binary) || node->is(Kind::Assign)) && divides
            && node->child(1)->type->isIntegral() && !evaluate(node->child(1));
        return mayDivideByZero || node->is(Kind::Index) || node->is(Kind::Unary, "*")
            || (node->is(Kind::Member) && node->child(0)->type->isPointer())
            || (node->is(Kind::Variable) && node->variable->type->kind == Type::Kind::Reference)
            || (node->is(Kind::Call)
                && (!node->callee || node->callee->intrinsic != Intrinsic::Pure || node->text.starts_with("__assert")));
    });
}

bool spells(const NodePtr& node, const StagedLoad& load)
{
    return node->hasText && load.ids.contains(unwrapped(node)->id);
}

class StagedLoopWriter {
public:
    StagedLoopWriter(Draft draft, const ThreadPlacement& placement, NodePtr loop, const JamCalls& jam)
        : m_draft(std::move(draft))
        , m_mapping(*m_draft.mapping)
        , m_placement(placement)
        , m_loop(std::move(loop))
        , m_jam(jam)
        , m_unit(indentUnitOf(*m_draft.kernel))
    {
        for (const char* name :
             {"depth", "rank", "threads", "tiles", "tile", "fetch", "first", "part", "entry", "row", "slot", "from"})
            m_names[name] = m_draft.freshName(name == std::string_view("row") ? "ahead" : name);
    }

    std::string write(const std::string& pragma)
    {
        NodePtr body = loopBody(*m_loop);
        for (const StagedLoad& load : m_draft.staging.loops.at(m_loop->id))
            addLoad(load, body);

        const NodePtr& test = unwrapped(m_loop->child(1));
        const NodePtr& start = m_loop->child(0);
        const std::string condition = m_jam.print(m_loop->child(1));
        const std::string step = m_jam.print(m_loop->child(2));
        const uint64_t unrolled =
            std::min<uint64_t>(m_draft.staging.depth, maxUnrolledItems / volumeOf(m_mapping.items));
        const auto wide = [&](const NodePtr& value) { return m_jam.print(build::cast(&m_wide, value)); };

        std::string text = named("constexpr int @depth@ = {}, @threads@ = {};\nconst int @rank@ = {};",
                                 m_draft.staging.depth, volumeOf(m_mapping.block), rankInBlock(m_mapping));
        text += m_declarations;
        text += start ? "\n" + m_jam.print(start->isStatement() ? start : build::statement(start)) : "";
        text += named("\nconst long long @tiles@ = {} ? ({} - {}{}) / @depth@ : 0;", condition, wide(test->child(1)),
                      wide(uncast(test->child(0))), test->text == "<=" ? " + 1" : "");

        std::string tiles =
            m_clears.substr(1) + "\n__syncthreads();\n" + m_jam.forLiveItems(m_notes) + "\n__syncthreads();";
        tiles += named("\nconst auto @fetch@ = [&](long long @first@) {};\n@fetch@(0);", braced(m_fetches.substr(1)));
        std::string round = m_stores.substr(1)
            + named("\n__syncthreads();\nif (@tile@ + 1 < @tiles@) @fetch@((@tile@ + 1) * @depth@);\n");
        round += (pragma.empty() ? fmt::format("#pragma unroll {}", unrolled) : pragma)
            + named("\nfor (int @row@ = 0; @row@ < @depth@; @row@++, {}) {}\n__syncthreads();", step,
                    m_jam.body(body, isOnlyArithmetic(body)));
        tiles += named("\nfor (long long @tile@ = 0; @tile@ < @tiles@; @tile@++) {}", braced(round));
        text += named("\nif (@tiles@ > 0) {}", braced(tiles));
        return braced(text + fmt::format("\nfor (; {}; {}) {}", condition, step, m_jam.body(loopBody(*m_loop), false)));
    }

private:
    /// Formats a pattern in which `@name@` stands for one of the new variables.
    template <class... Arguments>
    std::string named(std::string pattern, const Arguments&... arguments) const
    {
        for (const auto& [name, fresh] : m_names)
            pattern = replacedAll(pattern, "@" + name + "@", fresh);
        return fmt::format(fmt::runtime(pattern), arguments...);
    }

    std::string braced(const std::string& lines) const { return "{" + indented("\n" + lines, m_unit) + "\n}"; }

    /// The item's place among the distinct addresses that the block loads from in one iteration.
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

    /// Text that differs between items if the slot does.
    NodePtr perItem(const std::string& text, const Type* type, bool varies) const
    {
        return std::make_shared<const Node>(
            Node{.kind = Kind::Constant, .type = type, .text = text, .variable = varies ? m_placement.item : nullptr});
    }

    std::string forEachPart(const StagedLoad& load, const TileShape& shape, const std::string& statement) const
    {
        // Neighbouring threads take neighbouring addresses.
        const std::string place = load.runsAlongLoop
            ? named("const int @row@ = @entry@ % @depth@, @slot@ = @entry@ / @depth@;")
            : named("const int @row@ = @entry@ / {0}, @slot@ = @entry@ % {0};", shape.slots);
        const bool isRagged = m_draft.staging.depth * shape.slots % int64_t(volumeOf(m_mapping.block)) != 0;
        return named("\n#pragma unroll\nfor (int @part@ = 0; @part@ < {}; @part@++) {}", shape.loadsPerThread,
                     braced(named("const unsigned @entry@ = @part@ * @threads@ + @rank@;\n{}{}\n{}",
                                  isRagged ? named("if (@entry@ >= @depth@ * {}) break;\n", shape.slots) : "", place,
                                  statement)));
    }

    void addLoad(const StagedLoad& load, NodePtr& body)
    {
        const TileShape shape = tileShapeOf(load, m_mapping, m_draft.staging.depth);
        const NodePtr element = findNode(loopBody(*m_loop), [&](const NodePtr& node) { return spells(node, load); });
        const auto name = [&](const char* suffix) { return m_draft.freshName(load.stem + suffix); };
        const std::string type = name("_type");
        const std::string starts = name("_starts");
        const std::string tile = name("_tile");
        const std::string next = name("_next");
        const std::string stride = load.isContiguous ? "" : name("_stride");
        const std::string slot = slotOf(load);

        m_declarations +=
            named("\nusing {0} = decltype(+{1});\n__shared__ const {0} *{2}[{3}];\n__shared__ __align__(16) {0} "
                  "{4}[@depth@][{5}];\n{0} {6}[{7}];",
                  type, load.typeWitness, starts, shape.slots, tile, shape.pitch, next, shape.loadsPerThread);
        m_clears += named("\nfor (int @slot@ = @rank@; @slot@ < {}; @slot@ += @threads@) {}[@slot@] = nullptr;",
                          shape.slots, starts);

        const NodePtr address = build::unary("&", element, m_draft.pointerTo(element->type));
        m_notes.push_back(build::statement(
            build::assign(perItem(fmt::format("{}[{}]", starts, slot), address->type, true), address)));
        if (!load.isContiguous) {
            const Variable* counter = assignedVariable(*unwrapped(m_loop->child(2)));
            const NodePtr following = replaceTopDown(address, [&](const NodePtr& node) {
                return node->is(Kind::Variable) && node->variable.get() == counter
                    ? build::binary("+", node, build::literal(1))
                    : nullptr;
            });
            m_declarations += fmt::format("\n__shared__ long long {};", stride);
            m_notes.push_back(build::statement(
                build::assign(perItem(stride, &m_wide, true), build::binary("-", following, address))));
        }

        const std::string offset =
            load.isContiguous ? named("@first@ + @row@") : named("(@first@ + @row@) * {}", stride);
        m_fetches += forEachPart(
            load, shape,
            named("const {} *@from@ = {}[@slot@];\n{}[@part@] = @from@ ? @from@[{}] : 0;", type, starts, next, offset));
        m_stores += forEachPart(load, shape, named("{}[@row@][@slot@] = {}[@part@];", tile, next));
        body = replaceTopDown(body, [&](const NodePtr& node) {
            return spells(node, load) ? perItem(named("{}[@row@][{}]", tile, slot), node->type, slot != "0") : nullptr;
        });
    }

    Draft m_draft;
    const ThreadMapping& m_mapping;
    const ThreadPlacement& m_placement;
    NodePtr m_loop;
    const JamCalls& m_jam;
    std::string m_unit;
    Type m_wide{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true, .spelling = "long long"};
    std::map<std::string, std::string> m_names;
    // The parts that each load adds to. Every line begins with a line break.
    std::string m_declarations;
    std::string m_clears;
    std::string m_fetches;
    std::string m_stores;
    std::vector<NodePtr> m_notes;
};

} // namespace

TileShape tileShapeOf(const StagedLoad& load, const ThreadMapping& mapping, int64_t depth)
{
    TileShape shape;
    bool hasRunsOfFour = false;
    for (size_t hardware = 0; hardware < mapping.axes.size(); ++hardware) {
        if (!load.variesOn[mapping.axes[hardware]])
            continue;
        hasRunsOfFour = shape.slots == 1 ? hardware > 0 && mapping.items[hardware] % 4 == 0 : hasRunsOfFour;
        shape.slots *= int64_t{mapping.block[hardware]} * mapping.items[hardware];
    }
    // A warp that fills a column needs an odd pitch, unless items gain more from reading four elements at once.
    const int64_t padding = !load.runsAlongLoop || shape.slots == 1 ? 0 : hasRunsOfFour ? 4 : 1;
    const auto threads = int64_t(volumeOf(mapping.block));
    return {shape.slots, shape.slots + padding, (depth * shape.slots + threads - 1) / threads};
}

std::string spellStagedLoop(Draft draft, const ThreadPlacement& placement, const NodePtr& loop,
                            const std::string& pragma, const JamCalls& jam)
{
    return StagedLoopWriter(std::move(draft), placement, loop, jam).write(pragma);
}

} // namespace heddle
