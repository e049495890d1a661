#pragma once

#include "Cuda.h"

namespace heddle {

/// Times work on the default stream with device events.
class Stopwatch {
public:
    Stopwatch()
    {
        require(cudaEventCreate(&m_start));
        require(cudaEventCreate(&m_stop));
    }
    ~Stopwatch()
    {
        cudaEventDestroy(m_start);
        cudaEventDestroy(m_stop);
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;

    /// Waits for what `queueWork` queues.
    double millisecondsOf(const auto& queueWork) const
    {
        require(cudaEventRecord(m_start));
        queueWork();
        require(cudaEventRecord(m_stop));
        require(cudaEventSynchronize(m_stop));
        float ms = 0;
        require(cudaEventElapsedTime(&ms, m_start, m_stop));
        return ms;
    }

private:
    cudaEvent_t m_start = nullptr;
    cudaEvent_t m_stop = nullptr;
};

} // namespace heddle
