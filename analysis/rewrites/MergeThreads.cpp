// Before:  a block of 32x32 threads, with barriers.
// After:   a block of 32x8, each of whose threads runs four of the original's between one barrier and the next.
//
// The block keeps its work, and each sum its order. The setting is an axis and a count: `y4`. See Jam.h.
// Needs: threads that cooperate only through shared memory and __syncthreads, and barriers that merged threads all
// reach together. That the count divides the block is guarded.

#include "LogicalThreads.h"
#include "Rewrite.h"

#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr uint64_t warpSize = 32;

Refusable<Offer> prepare(const Draft& draft)
{
    if (std::optional<Refusal> obstacle = mergeObstacle(draft))
        return *obstacle;
    Offer offer{.range = draft.facts().find(Cooperation::Kind::Barrier)->node->range,
                .description = "let each thread do the work of several in its block, between the same barriers",
                .settings = {}};
    for (const uint32_t count : {4, 8, 2, 16, 32}) {
        for (int axis = 2; axis >= 0; --axis) {
            const auto readsAxis = [&](const NodePtr& node) {
                return node->is(Kind::Builtin, "threadIdx") && node->integer == axis;
            };
            const std::optional<Dim3>& block = draft.evidence.block;
            const bool divides =
                !block || ((*block)[axis] % count == 0 && (count == 2 || volumeOf(*block) / count >= warpSize));
            if (divides && findNode(draft.body, readsAxis))
                offer.settings.push_back("xyz"[axis] + std::to_string(count));
        }
    }
    if (offer.settings.empty())
        return Refusal{draft.site->block()->range, "the block cannot be divided evenly"};
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& setting)
{
    draft.merge = {setting[0] - 'x', uint32_t(std::stoi(setting.substr(1)))};
    draft.changes.push_back(fmt::format("{} threads along {} merged into one", draft.merge->count, setting[0]));
    return draft;
}

} // namespace

const Rewrite mergeThreads{"merge-threads", "Merge a block's threads", prepare, apply, Rewrite::Role::Structural, 4};

} // namespace heddle
