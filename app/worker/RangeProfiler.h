#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

/// Reads the hardware counters of the current context. Its calls throw CuptiError and CudaError.
class RangeProfiler {
public:
    RangeProfiler();

    /// Counts what `launch` queues, in as many passes as the metrics need. `prepare` runs uncounted before each.
    std::vector<std::optional<double>> count(const std::vector<std::string>& metrics,
                                             const std::function<void()>& prepare,
                                             const std::function<void()>& launch) const;

private:
    std::string m_chip;
    std::vector<uint8_t> m_availability;
};

} // namespace heddle
