#include "CheckSupport.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr double noticeableShare = 0.05;
constexpr double trustedGain = 1.15;

} // namespace

std::vector<const AccessAnalysis*> worstOfEachArray(const KernelModel& model,
                                                    const std::function<double(const AccessAnalysis&)>& wasteOf)
{
    struct Waste {
        double total = 0;
        double most = 0;
        const AccessAnalysis* worst = nullptr;
    };
    std::map<std::string, Waste> arrays;
    std::map<MemorySpace, double> traffic;
    for (const AccessAnalysis& access : model.analysis.accesses) {
        traffic[access.space] +=
            access.requests * access.sectorsPerRequest.value_or(access.wavefrontsPerRequest.value_or(1));
        const double waste = access.sample ? access.requests * wasteOf(access) : 0;
        Waste& array = arrays[access.array];
        array.total += waste;
        if (waste > array.most * (1 + noticeableShare)) { // Of accesses that are alike, name the first.
            array.most = waste;
            array.worst = &access;
        }
    }
    std::vector<const AccessAnalysis*> worst;
    for (const auto& [name, array] : arrays) {
        if (array.worst && array.total >= noticeableShare * traffic[array.worst->space])
            worst.push_back(array.worst);
    }
    std::ranges::sort(worst);
    return worst;
}

double gainIfPacked(const KernelModel& model, const AccessAnalysis& access)
{
    const Workload before = workloadOf(model);
    Workload after = before;
    for (const AccessAnalysis& other : model.analysis.accesses) {
        if (other.array != access.array || !other.idealSectorsPerRequest)
            continue;
        const double sectors = *other.idealSectorsPerRequest;
        after.demands[indexOf(model, other)] =
            globalDemand(model, other, other.requests, sectors, sectors * sectorBytes / cacheLineBytes);
    }
    return gainOf(before, after, model.device);
}

std::string assuming(const AccessAnalysis& access)
{
    return access.assumptions.empty() ? "" : fmt::format(", assuming {}", fmt::join(access.assumptions, " and "));
}

std::string predictedGain(double gain)
{
    return gain < trustedGain ? "" : fmt::format("; mending this alone is predicted to gain {:.1f}x", gain);
}

SourceRange kernelPlace(const KernelModel& model)
{
    const Function& kernel = *model.analysis.kernel;
    return kernel.nameRange ? kernel.nameRange : kernel.range;
}

SourceRange launchPlace(const KernelModel& model)
{
    const LaunchSite* site = model.analysis.launch.site;
    return site && site->launch->range ? site->launch->range : kernelPlace(model);
}

} // namespace heddle
