#include "RangeProfiler.h"

#include "Cuda.h"
#include "Cupti.h"
#include "MetricSchedule.h"

#include <cupti_range_profiler.h>
#include <cupti_target.h>

namespace heddle {

namespace {

// One range is used. The spare ones let a stray range be seen and reported, not dropped.
constexpr uint32_t maxRanges = 4;
constexpr size_t maxPassesBeyondSchedule = 8;

CUcontext currentContext()
{
    void* function = nullptr;
    require(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &function, CUDART_VERSION, cudaEnableDefault, nullptr));
    CUcontext context = nullptr;
    if (!function || reinterpret_cast<decltype(&cuCtxGetCurrent)>(function)(&context) != CUDA_SUCCESS || !context)
        throw CuptiError("cuCtxGetCurrent gave no context");
    return context;
}

/// The profiler, enabled for one range in user replay.
class Collection {
public:
    explicit Collection(const MetricSchedule& schedule)
    {
        CUpti_RangeProfiler_Enable_Params enable{.structSize = CUpti_RangeProfiler_Enable_Params_STRUCT_SIZE,
                                                 .ctx = currentContext()};
        REQUIRE_CUPTI(cuptiRangeProfilerEnable, enable);
        m_profiler.reset(enable.pRangeProfilerObject);

        std::vector<const char*> names = schedule.collected();
        CUpti_RangeProfiler_GetCounterDataSize_Params size{
            .structSize = CUpti_RangeProfiler_GetCounterDataSize_Params_STRUCT_SIZE,
            .pRangeProfilerObject = m_profiler.get(),
            .pMetricNames = names.data(),
            .numMetrics = names.size(),
            .maxNumOfRanges = maxRanges,
            .maxNumRangeTreeNodes = maxRanges};
        REQUIRE_CUPTI(cuptiRangeProfilerGetCounterDataSize, size);
        m_image.resize(size.counterDataSize);
        CUpti_RangeProfiler_CounterDataImage_Initialize_Params image{
            .structSize = CUpti_RangeProfiler_CounterDataImage_Initialize_Params_STRUCT_SIZE,
            .pRangeProfilerObject = m_profiler.get(),
            .counterDataSize = m_image.size(),
            .pCounterData = m_image.data()};
        REQUIRE_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, image);

        CUpti_RangeProfiler_SetConfig_Params config{.structSize = CUpti_RangeProfiler_SetConfig_Params_STRUCT_SIZE,
                                                    .pRangeProfilerObject = m_profiler.get(),
                                                    .configSize = schedule.configImage().size(),
                                                    .pConfig = schedule.configImage().data(),
                                                    .counterDataImageSize = m_image.size(),
                                                    .pCounterDataImage = m_image.data(),
                                                    .range = CUPTI_UserRange,
                                                    .replayMode = CUPTI_UserReplay,
                                                    .maxRangesPerPass = maxRanges,
                                                    .numNestingLevels = 1,
                                                    .minNestingLevel = 1,
                                                    .passIndex = 0,
                                                    .targetNestingLevel = 1};
        REQUIRE_CUPTI(cuptiRangeProfilerSetConfig, config);
    }

    /// Returns whether that was the last pass.
    bool runPass(const std::function<void()>& launch) const
    {
        CUpti_RangeProfiler_Start_Params start{.structSize = CUpti_RangeProfiler_Start_Params_STRUCT_SIZE,
                                               .pRangeProfilerObject = m_profiler.get()};
        CUpti_RangeProfiler_PushRange_Params push{.structSize = CUpti_RangeProfiler_PushRange_Params_STRUCT_SIZE,
                                                  .pRangeProfilerObject = m_profiler.get(),
                                                  .pRangeName = "launch"};
        CUpti_RangeProfiler_PopRange_Params pop{.structSize = CUpti_RangeProfiler_PopRange_Params_STRUCT_SIZE,
                                                .pRangeProfilerObject = m_profiler.get()};
        CUpti_RangeProfiler_Stop_Params stop{.structSize = CUpti_RangeProfiler_Stop_Params_STRUCT_SIZE,
                                             .pRangeProfilerObject = m_profiler.get()};
        REQUIRE_CUPTI(cuptiRangeProfilerStart, start);
        REQUIRE_CUPTI(cuptiRangeProfilerPushRange, push);
        launch();
        REQUIRE_CUPTI(cuptiRangeProfilerPopRange, pop);
        REQUIRE_CUPTI(cuptiRangeProfilerStop, stop);
        require(cudaDeviceSynchronize());
        return stop.isAllPassSubmitted != 0;
    }

    const std::vector<uint8_t>& decode()
    {
        CUpti_RangeProfiler_DecodeData_Params data{.structSize = CUpti_RangeProfiler_DecodeData_Params_STRUCT_SIZE,
                                                   .pRangeProfilerObject = m_profiler.get()};
        REQUIRE_CUPTI(cuptiRangeProfilerDecodeData, data);
        CUpti_RangeProfiler_GetCounterDataInfo_Params info{
            .structSize = CUpti_RangeProfiler_GetCounterDataInfo_Params_STRUCT_SIZE,
            .pCounterDataImage = m_image.data(),
            .counterDataImageSize = m_image.size()};
        REQUIRE_CUPTI(cuptiRangeProfilerGetCounterDataInfo, info);
        if (info.numTotalRanges != 1)
            throw CuptiError("cuptiRangeProfilerDecodeData gave " + std::to_string(info.numTotalRanges)
                             + " ranges for one");
        return m_image;
    }

private:
    struct Disable {
        void operator()(CUpti_RangeProfiler_Object* profiler) const
        {
            CUpti_RangeProfiler_Disable_Params disable{.structSize = CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE,
                                                       .pRangeProfilerObject = profiler};
            CUPTI_STATUS_OF(cuptiRangeProfilerDisable, &disable);
        }
    };

    std::vector<uint8_t> m_image; ///< outlives the profiler, which points into it
    std::unique_ptr<CUpti_RangeProfiler_Object, Disable> m_profiler;
};

} // namespace

RangeProfiler::RangeProfiler()
{
    CUpti_Profiler_Initialize_Params start{.structSize = CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
    REQUIRE_CUPTI(cuptiProfilerInitialize, start);
    CUpti_Device_GetChipName_Params chip{.structSize = CUpti_Device_GetChipName_Params_STRUCT_SIZE, .deviceIndex = 0};
    REQUIRE_CUPTI(cuptiDeviceGetChipName, chip);
    m_chip = chip.pChipName;

    // The first call gives the size.
    CUpti_Profiler_GetCounterAvailability_Params availability{
        .structSize = CUpti_Profiler_GetCounterAvailability_Params_STRUCT_SIZE, .ctx = currentContext()};
    REQUIRE_CUPTI(cuptiProfilerGetCounterAvailability, availability);
    m_availability.resize(availability.counterAvailabilityImageSize);
    availability.pCounterAvailabilityImage = m_availability.data();
    REQUIRE_CUPTI(cuptiProfilerGetCounterAvailability, availability);
}

std::vector<std::optional<double>> RangeProfiler::count(const std::vector<std::string>& metrics,
                                                        const std::function<void()>& prepare,
                                                        const std::function<void()>& launch) const
{
    const MetricSchedule schedule(m_chip, metrics, m_availability);
    Collection collection(schedule);
    for (size_t pass = 0; pass < schedule.passes() + maxPassesBeyondSchedule; ++pass) {
        prepare();
        require(cudaDeviceSynchronize());
        if (collection.runPass(launch))
            return schedule.evaluate(collection.decode());
    }
    throw CuptiError("cuptiRangeProfilerStop never reported the last of " + std::to_string(schedule.passes())
                     + " passes");
}

} // namespace heddle
