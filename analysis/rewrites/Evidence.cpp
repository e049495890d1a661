#include "Evidence.h"

namespace heddle {

namespace {

constexpr size_t firstArgument = 4; // among a Launch node's children

std::map<std::string, int64_t> integersOf(const Function& kernel,
                                          const std::function<std::optional<int64_t>(size_t, const Field&)>& valueOf)
{
    std::map<std::string, int64_t> integers;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        for (const Field& scalar : scalarsOf(*kernel.parameters[index]->type)) {
            const std::optional<int64_t> value =
                scalar.type->kind == Type::Kind::Integer ? valueOf(index, scalar) : std::nullopt;
            if (value)
                integers[kernel.parameters[index]->name + scalar.name] = *value;
        }
    }
    return integers;
}

} // namespace

Evidence evidenceFromSource(const LaunchSite& site, const HostTrace& trace)
{
    const auto values = trace.find(site.launch.get());
    const auto at = [&](size_t child, int64_t offset) -> std::optional<int64_t> {
        if (values == trace.end() || child >= values->second.size() || !values->second[child].contains(offset))
            return std::nullopt;
        return values->second[child].at(offset).scalar.integer;
    };
    Evidence evidence{integersOf(
        *site.kernel, [&](size_t index, const Field& scalar) { return at(firstArgument + index, scalar.offset); })};
    if (at(1, 0) && at(1, 4) && at(1, 8))
        evidence.block = {uint32_t(*at(1, 0)), uint32_t(*at(1, 4)), uint32_t(*at(1, 8))};
    return evidence;
}

Evidence evidenceFromCapture(const Function& kernel, const Dim3& block, const std::vector<std::string>& arguments)
{
    const auto valueOf = [&](size_t index, const Field& scalar) -> std::optional<int64_t> {
        if (index >= arguments.size() || size_t(scalar.offset + scalar.type->bytes) > arguments[index].size())
            return std::nullopt;
        return scalarAt(arguments[index].data() + scalar.offset, scalar.type).integer;
    };
    return {integersOf(kernel, valueOf), block};
}

} // namespace heddle
