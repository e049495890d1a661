#include "PrivateTables.h"

#include "ThreadPlacement.h"
#include "analysis/ir/Build.h"

#include <fmt/format.h>

namespace heddle {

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
    const std::string entry = draft.freshName("entry");
    const std::string amount = draft.freshName("amount");
    for (const PrivateTable& table : draft.tables) {
        const std::string stem(wordsIn(table.root.name).back());
        const std::string copy = draft.freshName(stem + "_block");
        const std::string size = draft.freshName(stem + "_entries");
        const std::string add = draft.freshName(stem + "_add");
        const std::string each =
            fmt::format("for (unsigned {0} = {1}; {0} < {2}; {0} += {3})", entry, rank, size, threads);
        code.opening += fmt::format(
            "\nconstexpr unsigned {size} = {entries};\n__shared__ {type} {copy}[{size}];\n{each}\n"
            "{unit}{copy}[{entry}] = 0;\nconst auto {add} = [&](long long {entry}, {type} {amount}) {{\n"
            "{unit}if ({entry} >= 0 && {entry} < {size})\n{unit}{unit}atomicAdd(&{copy}[{entry}], {amount});\n"
            "{unit}else\n{unit}{unit}atomicAdd(&{array}[{entry}], {amount});\n}};",
            fmt::arg("size", size), fmt::arg("entries", table.entries), fmt::arg("type", table.root.element->spelling),
            fmt::arg("copy", copy), fmt::arg("each", each), fmt::arg("unit", unit), fmt::arg("entry", entry),
            fmt::arg("add", add), fmt::arg("amount", amount), fmt::arg("array", table.root.name));
        // An entry that nothing was added to may lie outside the array.
        code.closing += fmt::format("\n{0}\n{1}if ({2}[{3}] != 0) atomicAdd(&{4}[{3}], {2}[{3}]);", each, unit, copy,
                                    entry, table.root.name);
        draft.body = replaceTopDown(draft.body, [&](const NodePtr& node) -> NodePtr {
            if (!table.additions.contains(node->id))
                return nullptr;
            const NodePtr index = indexAddedAt(*node);
            return build::call(add, types::none(), {index ? index : build::literal(0), node->child(1)}, &addition);
        });
    }
    return {code.opening + "\n__syncthreads();", "\n\n__syncthreads();" + code.closing};
}

} // namespace heddle
