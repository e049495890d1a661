// Before:  int row = blockIdx.x * blockDim.x + threadIdx.x;    a warp walks down a column
// After:   const unsigned threadX = blockIdx.y * blockDim.y + threadIdx.y;
//          int row = threadX;                                  a warp walks along a row
//
// The setting lists the original axes that the hardware's x, y and z then carry: `yx`.
// Needs: threads that do not cooperate. The grid's limits on y and z are guarded.

#include "LogicalThreads.h"
#include "Rewrite.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double sectorBytes = 32;
constexpr double lanes = 32;
constexpr double assumedTripCount = 16;

/// Roughly the sectors that a warp touches if its lanes run along `axis`. An unknown stride counts as scattered.
double sectorsAlong(const KernelFacts& facts, int axis)
{
    double sectors = 0;
    for (const Access& access : facts.accesses) {
        if (access.root.kind != Root::Kind::Argument && access.root.kind != Root::Kind::Global)
            continue;
        const std::optional<Polynomial> stride =
            access.offset.coefficientOf(builtinPolynomial("threadIdx", axis).toString());
        const std::optional<int64_t> bytes = !stride ? std::nullopt : stride->evaluate([](const Atom& atom) {
            return atom.kind == Atom::Kind::Constant ? std::optional(atom.value) : std::nullopt;
        });
        const double touched = bytes ? std::clamp(std::abs(double(*bytes)) * lanes / sectorBytes, 1.0, lanes) : lanes;
        sectors += touched * std::pow(assumedTripCount, access.loops.size());
    }
    return sectors;
}

Refusable<Offer> prepare(const Draft& draft)
{
    std::vector<int> axes = axesReadBy(draft);
    if (std::optional<Refusal> obstacle = mappingObstacle(draft, {axes.rbegin(), axes.rend()}))
        return *obstacle;
    if (axes.size() < 2)
        return draft.moot("the kernel uses only one axis");

    const KernelFacts& facts = draft.facts();
    const std::array<double, 3> sectors{sectorsAlong(facts, 0), sectorsAlong(facts, 1), sectorsAlong(facts, 2)};
    const double original = sectors[axes.front()];
    Offer offer{.range = draft.site->nameRange, .settings = {}};
    while (std::ranges::next_permutation(axes).found) {
        std::string& setting = offer.settings.emplace_back();
        std::ranges::transform(axes, std::back_inserter(setting), [](int axis) { return "xyz"[axis]; });
        if (mappingObstacle(draft, axes))
            offer.settings.pop_back();
    }
    std::ranges::stable_sort(offer.settings, {}, [&](const std::string& setting) { return sectors[setting[0] - 'x']; });
    const char first = offer.settings.front()[0];
    offer.isPredictedToGain = sectors[first - 'x'] * 1.5 < original;
    offer.description = fmt::format("let each warp run along {}{}", first,
                                    offer.isPredictedToGain ? ", where its accesses lie side by side" : "");
    return offer;
}

Refusable<Draft> apply(Draft draft, const std::string& order)
{
    std::vector<int> axes;
    std::ranges::transform(order, std::back_inserter(axes), [](char axis) { return axis - 'x'; });
    draft.mapping = mappingOf(draft);
    draft.mapping->axes = axes;
    draft.changes.push_back(fmt::format("warps run along {}", order[0]));
    return draft;
}

} // namespace

const Rewrite axisOrder{"axis-order", "Swap axes", prepare, apply, Rewrite::Role::Structural, 2};

} // namespace heddle
