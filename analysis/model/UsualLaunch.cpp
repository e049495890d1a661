#include "UsualLaunch.h"

#include <algorithm>

namespace heddle {

size_t axesRead(const std::vector<const Function*>& functions, std::string_view builtin)
{
    int64_t count = 0;
    for (const Function* function : functions) {
        forEachNode(function->body, [&](const NodePtr& node) {
            if (node->is(Node::Kind::Builtin) && (builtin.empty() || node->text == builtin))
                count = std::max({count, node->integer + 1, int64_t{1}});
        });
    }
    return size_t(count);
}

Dim3 usualBlockFor(size_t axisCount)
{
    constexpr std::array<Dim3, 4> blocks{{{1, 1, 1}, {256, 1, 1}, {32, 8, 1}, {32, 4, 2}}};
    return blocks.at(axisCount);
}

} // namespace heddle
