#include "MetricSchedule.h"

#include "Cupti.h"

#include <cmath>

namespace heddle {

void MetricSchedule::Deinitialize::operator()(CUpti_Profiler_Host_Object* host) const
{
    CUpti_Profiler_Host_Deinitialize_Params end{.structSize = CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE,
                                                .pHostObject = host};
    CUPTI_STATUS_OF(cuptiProfilerHostDeinitialize, &end);
}

MetricSchedule::MetricSchedule(const std::string& chip, std::vector<std::string> metrics,
                               const std::vector<uint8_t>& availability)
    : m_metrics(std::move(metrics))
{
    CUpti_Profiler_Host_Initialize_Params start{.structSize = CUpti_Profiler_Host_Initialize_Params_STRUCT_SIZE,
                                                .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                                                .pChipName = chip.c_str(),
                                                .pCounterAvailabilityImage =
                                                    availability.empty() ? nullptr : availability.data()};
    REQUIRE_CUPTI(cuptiProfilerHostInitialize, start);
    m_host.reset(start.pHostObject);

    for (size_t index = 0; index < m_metrics.size(); ++index) {
        if (chipHas(m_metrics[index]))
            m_collected.push_back(index);
    }
    if (m_collected.empty())
        throw CuptiError("cuptiProfilerHostGetMetricProperties knows none of the metrics on " + chip);
    buildConfigImage();
}

bool MetricSchedule::chipHas(const std::string& metric) const
{
    CUpti_Profiler_Host_GetMetricProperties_Params properties{
        .structSize = CUpti_Profiler_Host_GetMetricProperties_Params_STRUCT_SIZE,
        .pHostObject = m_host.get(),
        .pMetricName = metric.c_str()};
    return CUPTI_STATUS_OF(cuptiProfilerHostGetMetricProperties, &properties) == CUPTI_SUCCESS;
}

std::vector<const char*> MetricSchedule::collected() const
{
    std::vector<const char*> names;
    names.reserve(m_collected.size());
    for (const size_t index : m_collected)
        names.push_back(m_metrics[index].c_str());
    return names;
}

void MetricSchedule::buildConfigImage()
{
    std::vector<const char*> names = collected();
    CUpti_Profiler_Host_ConfigAddMetrics_Params add{.structSize =
                                                        CUpti_Profiler_Host_ConfigAddMetrics_Params_STRUCT_SIZE,
                                                    .pHostObject = m_host.get(),
                                                    .ppMetricNames = names.data(),
                                                    .numMetrics = names.size()};
    REQUIRE_CUPTI(cuptiProfilerHostConfigAddMetrics, add);

    CUpti_Profiler_Host_GetConfigImageSize_Params size{
        .structSize = CUpti_Profiler_Host_GetConfigImageSize_Params_STRUCT_SIZE, .pHostObject = m_host.get()};
    REQUIRE_CUPTI(cuptiProfilerHostGetConfigImageSize, size);
    m_configImage.resize(size.configImageSize);
    CUpti_Profiler_Host_GetConfigImage_Params image{.structSize = CUpti_Profiler_Host_GetConfigImage_Params_STRUCT_SIZE,
                                                    .pHostObject = m_host.get(),
                                                    .configImageSize = m_configImage.size(),
                                                    .pConfigImage = m_configImage.data()};
    REQUIRE_CUPTI(cuptiProfilerHostGetConfigImage, image);

    CUpti_Profiler_Host_GetNumOfPasses_Params count{.structSize = CUpti_Profiler_Host_GetNumOfPasses_Params_STRUCT_SIZE,
                                                    .configImageSize = m_configImage.size(),
                                                    .pConfigImage = m_configImage.data()};
    REQUIRE_CUPTI(cuptiProfilerHostGetNumOfPasses, count);
    m_passes = count.numOfPasses;
}

std::vector<std::optional<double>> MetricSchedule::evaluate(const std::vector<uint8_t>& counterImage) const
{
    std::vector<const char*> names = collected();
    std::vector<double> numbers(names.size());
    CUpti_Profiler_Host_EvaluateToGpuValues_Params evaluation{
        .structSize = CUpti_Profiler_Host_EvaluateToGpuValues_Params_STRUCT_SIZE,
        .pHostObject = m_host.get(),
        .pCounterDataImage = counterImage.data(),
        .counterDataImageSize = counterImage.size(),
        .rangeIndex = 0,
        .ppMetricNames = names.data(),
        .numMetrics = names.size(),
        .pMetricValues = numbers.data()};
    REQUIRE_CUPTI(cuptiProfilerHostEvaluateToGpuValues, evaluation);

    std::vector<std::optional<double>> values(m_metrics.size());
    for (size_t index = 0; index < numbers.size(); ++index) {
        if (std::isfinite(numbers[index]))
            values[m_collected[index]] = numbers[index];
    }
    return values;
}

} // namespace heddle
