#pragma once

#include <optional>

namespace heddle {

/// What one launch does, counted or predicted. A figure is missing where it is unknown, or has no requests to divide
/// by.
struct LaunchFigures {
    std::optional<double> globalLoadSectorsPerRequest;
    std::optional<double> globalStoreSectorsPerRequest;
    std::optional<double> sharedLoadWavefrontsPerRequest;
    std::optional<double> sharedStoreWavefrontsPerRequest;
    std::optional<double> bankConflicts; ///< wavefronts beyond those that the same bytes need
    std::optional<double> l1HitRate; ///< rates and occupancy run from 0 to 1
    std::optional<double> l2HitRate;
    std::optional<double> dramBytes;
    std::optional<double> dramBytesPerSecond;
    std::optional<double> occupancy; ///< achieved if counted, theoretical if predicted
    std::optional<double> singleFlops;
    std::optional<double> doubleFlops;
};

} // namespace heddle
