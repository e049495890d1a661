#include "PrivateTables.h"

#include "ThreadPlacement.h"
#include "analysis/ir/Build.h"

#include <fmt/format.h>

namespace heddle {

NodePtr indexAddedAt(const Node& atomicCall)
{
    const NodePtr& address = unwrapped(atomicCall.child(0));
    const NodePtr& element = address->is(Node::Kind::Unary, "&") ? unwrapped(address->child(0)) : address;
    const bool isIndexed = element == address ? element->is(Node::Kind::Binary, "+") : element->is(Node::Kind::Index);
    return isIndexed ? element->child(1) : nullptr;
}

TableCode realiseTables(Draft& draft, const std::string& unit)
{
    // As an atomic, it counts as a write that each item must make for itself.
    static const Function addition{.returnType = types::none(), .intrinsic = Intrinsic::Atomic};
    TableCode code;
    if (draft.tables.empty())
        return code;
    const std::string rank = rankInBlock(*draft.mapping);
    const std::string threads = draft.freshName("blockThreads");
    code.opening = fmt::format("\nconstexpr int {} = {};", threads, volumeOf(draft.mapping->block));
    std::string handOver;
    const std::string entry = draft.freshName("entry");
    const std::string amount = draft.freshName("amount");
    for (const PrivateTable& table : draft.tables) {
        const std::string stem(wordsIn(table.root.name).back());
        const std::string copy = draft.freshName(stem + "_block");
        const std::string size = draft.freshName(stem + "_entries");
        const std::string add = draft.freshName(stem + "_add");
        const std::string each =
            fmt::format("for (unsigned {0} = {1}; {0} < {2}; {0} += {3})", entry, rank, size, threads);
        const std::string& array = table.root.name;
        const std::string type =
            table.hasFixedType ? table.root.element->spelling : fmt::format("decltype(+*{})", array);
        code.opening += fmt::format("\nconstexpr unsigned {0} = {1};\n__shared__ {2} {3}[{0}];\n{4}\n{5}{3}[{6}] = 0;",
                                    size, table.entries, type, copy, each, unit, entry);
        if (table.isIndexed) {
            code.opening += fmt::format(
                "\nconst auto {add} = [&](long long {entry}, {type} {amount}) {{\n"
                "{unit}if ({entry} >= 0 && {entry} < {size})\n{unit}{unit}atomicAdd(&{copy}[{entry}], {amount});\n"
                "{unit}else\n{unit}{unit}atomicAdd(&{array}[{entry}], {amount});\n}};",
                fmt::arg("size", size), fmt::arg("type", type), fmt::arg("copy", copy), fmt::arg("unit", unit),
                fmt::arg("entry", entry), fmt::arg("add", add), fmt::arg("amount", amount), fmt::arg("array", array));
        } else {
            // Signed integers must wrap, as they do in an atomic addition.
            const std::string own = draft.freshName(stem + "_thread");
            const bool isSigned = table.root.element->isIntegral() && table.root.element->isSigned;
            code.opening += fmt::format("\n{4}{0} {1} = 0;\nconst auto {2} = [&]({0} {3}) {{ {1} += {3}; }};", type,
                                        own, add, amount, isSigned ? "unsigned " : "");
            handOver += fmt::format("\nif ({0} != 0) atomicAdd({1}, {0});", own, copy);
        }
        // An entry that nothing was added to may lie outside the array.
        code.closing +=
            fmt::format("\n{0}\n{1}if ({2}[{3}] != 0) atomicAdd(&{4}[{3}], {2}[{3}]);", each, unit, copy, entry, array);
        draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
            if (!table.additions.contains(node->id))
                return nullptr;
            const NodePtr index = indexAddedAt(*node);
            std::vector<NodePtr> arguments{node->child(1)};
            if (table.isIndexed)
                arguments.insert(arguments.begin(), index ? index : build::literal(0));
            return build::call(add, types::none(), arguments, &addition);
        });
    }
    return {code.opening + "\n__syncthreads();", "\n" + handOver + "\n__syncthreads();" + code.closing};
}

} // namespace heddle
