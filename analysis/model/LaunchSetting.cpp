#include "LaunchSetting.h"

#include "Request.h"
#include "UsualLaunch.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr int64_t maxGuessedBlocks = 4096;
constexpr size_t firstArgument = 4; // among a Launch node's children

Basis basisOf(const HostNumber& number)
{
    return number.isDefault ? Basis::Default : Basis::Source;
}

/// The axes that the host gives. The others are 0.
Given<Dim3> shapeOf(const HostValue& value)
{
    Given<Dim3> shape{{}, Basis::Source};
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto found = value.find(int64_t(axis * sizeof(uint32_t)));
        if (found != value.end())
            shape.value[axis] = uint32_t(found->second.scalar.integer);
        shape.basis = std::max(shape.basis, shape.value[axis] == 0 ? Basis::Guess : basisOf(found->second));
    }
    return shape;
}

const LaunchSite* largestSite(const Program& program, const Function& kernel, const HostTrace& trace)
{
    const std::vector<const LaunchSite*> sites = program.sitesOf(kernel);
    const auto threadsAt = [&](const LaunchSite* site) {
        const auto found = trace.find(site->launch.get());
        if (found == trace.end())
            return 0.0;
        const Given<Dim3> grid = shapeOf(found->second[0]);
        const double blocks = grid.basis == Basis::Guess ? double(maxGuessedBlocks) : double(volumeOf(grid.value));
        return blocks * double(volumeOf(shapeOf(found->second[1]).value));
    };
    return sites.empty() ? nullptr : *std::ranges::max_element(sites, {}, threadsAt);
}

std::vector<Argument> argumentsOf(const Function& kernel, const std::vector<HostValue>& values,
                                  const AnalysisInput& input, std::map<std::string, int64_t>& overrides)
{
    std::vector<Argument> arguments;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Variable& parameter = *kernel.parameters[index];
        const HostValue& value = values[firstArgument + index];
        for (const Field& field : scalarsOf(*parameter.type)) {
            Argument argument{parameter.name + field.name, &parameter, field.offset, {field.type}};
            const auto known = value.find(field.offset);
            const auto given = input.sizes.find(argument.name);
            if (given != input.sizes.end() && field.type->isIntegral()) {
                argument.value = integerScalar(given->second, field.type);
                argument.basis = Basis::User;
                if (known != value.end())
                    overrides[known->second.origin] = given->second;
            } else if (known != value.end()) {
                argument.value = converted(known->second.scalar, field.type);
                argument.basis = basisOf(known->second);
            } else if (argument.isSize() && field.type->bytes > 1) {
                argument.value = integerScalar(guessedSize, field.type);
            } else if (!field.type->isPointer()) {
                continue;
            }
            arguments.push_back(std::move(argument));
        }
    }
    return arguments;
}

void guessMissingAxes(LaunchSetting& launch, const std::vector<const Function*>& functions)
{
    const Dim3 usualBlock = usualBlockFor(axesRead(functions, "threadIdx"));
    const size_t gridAxes = axesRead(functions, "blockIdx");
    int64_t extent = guessedSize;
    for (const Argument& argument : launch.arguments) {
        if (gridAxes == 1 && argument.isSize())
            extent = std::max(extent, argument.value.integer);
    }
    for (size_t axis = 0; axis < 3; ++axis) {
        uint32_t& threads = launch.block.value[axis];
        if (threads == 0)
            threads = usualBlock[axis];
        if (launch.grid.value[axis] == 0)
            launch.grid.value[axis] = axis < gridAxes ? std::min((extent - 1) / threads + 1, maxGuessedBlocks) : 1;
    }
}

} // namespace

const Argument* LaunchSetting::find(std::string_view name) const
{
    const auto found = std::ranges::find(arguments, name, &Argument::name);
    return found == arguments.end() ? nullptr : &*found;
}

int64_t LaunchSetting::warpsPerBlock() const
{
    return int64_t((volumeOf(block.value) - 1) / lanesPerWarp + 1);
}

LaunchSetting chooseLaunch(const Program& program, const Function& kernel, const std::vector<const Function*>& callees,
                           const AnalysisInput& input, const HostTrace& trace)
{
    LaunchSetting launch{.site = largestSite(program, kernel, trace)};
    const auto valuesIn = [&](const HostTrace& from) {
        const auto found = launch.site ? from.find(launch.site->launch.get()) : from.end();
        std::vector<HostValue> values = found == from.end() ? std::vector<HostValue>() : found->second;
        values.resize(firstArgument + kernel.parameters.size());
        return values;
    };
    std::vector<HostValue> values = valuesIn(trace);
    std::map<std::string, int64_t> overrides;
    launch.arguments = argumentsOf(kernel, values, input, overrides);
    if (!overrides.empty()) { // The host computes the grid, and perhaps other arguments, from the user's sizes.
        values = valuesIn(traceHostCode(program, overrides));
        launch.arguments = argumentsOf(kernel, values, input, overrides);
    }

    launch.grid = shapeOf(values[0]);
    launch.block = shapeOf(values[1]);
    if (input.block) {
        // Another block shape is meant for the same threads.
        for (size_t axis = 0; axis < 3 && launch.block.basis != Basis::Guess; ++axis) {
            const uint64_t threads = uint64_t{launch.grid.value[axis]} * launch.block.value[axis];
            const uint32_t perBlock = std::max((*input.block)[axis], 1U);
            launch.grid.value[axis] = uint32_t((threads + perBlock - 1) / perBlock);
        }
        launch.block = {*input.block, Basis::User};
    }
    if (input.grid)
        launch.grid = {*input.grid, Basis::User};
    if (launch.grid.basis == Basis::Guess || volumeOf(launch.grid.value) == 0 || volumeOf(launch.block.value) == 0) {
        std::vector<const Function*> functions = callees;
        functions.push_back(&kernel);
        guessMissingAxes(launch, functions);
    }

    if (const auto bytes = values[2].find(0); bytes != values[2].end())
        launch.dynamicSharedBytes = {bytes->second.scalar.integer, basisOf(bytes->second)};
    else if (launch.site && !launch.site->sharedBytes())
        launch.dynamicSharedBytes.basis = Basis::Source;
    return launch;
}

} // namespace heddle
