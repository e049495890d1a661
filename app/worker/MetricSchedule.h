#pragma once

#include <cupti_profiler_host.h>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

/// How one chip collects a set of metrics, and reads them back. It needs no GPU. Its calls throw CuptiError.
class MetricSchedule {
public:
    /// Leaves out the metrics that the chip lacks. `availability` is a device's own list of counters, or empty.
    MetricSchedule(const std::string& chip, std::vector<std::string> metrics, const std::vector<uint8_t>& availability);

    /// The names of the metrics that are collected.
    std::vector<const char*> collected() const;
    const std::vector<uint8_t>& configImage() const { return m_configImage; }
    size_t passes() const { return m_passes; }
    /// A value for each metric that was asked for, from the image's first range.
    std::vector<std::optional<double>> evaluate(const std::vector<uint8_t>& counterImage) const;

private:
    struct Deinitialize {
        void operator()(CUpti_Profiler_Host_Object* host) const;
    };

    bool chipHas(const std::string& metric) const;
    void buildConfigImage();

    std::unique_ptr<CUpti_Profiler_Host_Object, Deinitialize> m_host;
    std::vector<std::string> m_metrics;
    std::vector<size_t> m_collected; ///< indices into m_metrics
    std::vector<uint8_t> m_configImage;
    size_t m_passes = 0;
};

} // namespace heddle
