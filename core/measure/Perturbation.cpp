#include "Perturbation.h"

#include "analysis/ir/KernelFacts.h"
#include "analysis/ir/Scalar.h"

#include <algorithm>
#include <cstring>
#include <random>

namespace heddle {

namespace {

constexpr double maxShare = 1.0 / 64;

/// A region as one pointer or variable sees it.
struct View {
    const Type* element = nullptr;
    uint64_t phase = 0; ///< where the first whole element begins
};

const Type* elementOf(const Type* type)
{
    return type->kind == Type::Kind::Array ? elementOf(type->element) : type;
}

} // namespace

std::vector<FloatField> floatFieldsOf(const Function& kernel, const Snapshot& snapshot)
{
    std::map<uint32_t, std::vector<View>> views;
    const std::vector<VariablePtr> variables = deriveFacts(kernel, kernel.body).deviceVariables;
    for (uint32_t index = 0; index < snapshot.regions.size(); ++index) {
        const Region& region = snapshot.regions[index];
        for (const VariablePtr& variable : variables) {
            if (!region.variable.empty() && variable->symbol == region.variable)
                views[index].push_back({elementOf(variable->type)});
        }
        for (size_t position = 0; position < kernel.parameters.size(); ++position) {
            for (const Field& scalar : scalarsOf(*kernel.parameters[position]->type)) {
                const auto address =
                    uint64_t(scalarAt(snapshot.arguments[position].data() + scalar.offset, scalar.type).integer);
                if (!scalar.type->isPointer() || !region.holds(address))
                    continue;
                const Type* element = elementOf(scalar.type->element);
                views[index].push_back({element, (address - region.address) % std::max<int64_t>(element->bytes, 1)});
            }
        }
    }

    std::vector<FloatField> fields;
    for (const auto& [region, seen] : views) {
        const View& first = seen.front();
        const auto agrees = [&](const View& view) {
            return view.element->spelling == first.element->spelling && view.phase == first.phase;
        };
        const std::vector<Field> scalars =
            std::ranges::all_of(seen, agrees) ? scalarsOf(*first.element) : std::vector<Field>();
        for (const Field& scalar : scalars) {
            const uint64_t offset = first.phase + scalar.offset;
            const bool isInUnion = std::ranges::count(scalars, scalar.offset, &Field::offset) > 1;
            if (scalar.type->isFloating() && !isInUnion && offset % scalar.type->bytes == 0
                && first.element->bytes % scalar.type->bytes == 0)
                fields.push_back({region, offset, uint64_t(first.element->bytes), uint32_t(scalar.type->bytes)});
        }
    }
    return fields;
}

std::vector<std::string> perturbedArguments(const Function& kernel, std::vector<std::string> arguments)
{
    std::mt19937_64 engine(arguments.size());
    std::uniform_real_distribution<double> shares(maxShare / 2, maxShare);
    for (size_t position = 0; position < kernel.parameters.size(); ++position) {
        for (const Field& scalar : scalarsOf(*kernel.parameters[position]->type)) {
            if (!scalar.type->isFloating())
                continue;
            char* place = arguments[position].data() + scalar.offset;
            const double old = scalarAt(place, scalar.type).real;
            const double now = old == 0 ? shares(engine) : old * (1 - shares(engine));
            const auto single = float(now);
            std::memcpy(place, scalar.type->bytes == 4 ? static_cast<const void*>(&single) : &now, scalar.type->bytes);
        }
    }
    return arguments;
}

} // namespace heddle
