#pragma once

#include "Cuda.h"
#include "core/worker/Messages.h"

namespace heddle {

/// Compiles source of the worker's own for the device, and loads it.
cudaLibrary_t loadOwnKernels(const char* source, int architecture);

/// The worker's own kernels. All run in order on the default stream.
class ToolKernels {
public:
    /// Sums that the kernels add to, in device memory.
    struct Tally {
        uint64_t hash = 0;
        uint64_t nanCount = 0;
        uint64_t zeroCount = 0;
        double distance = 0;
        double magnitude = 0;
    };

    /// Floating-point numbers in device memory.
    struct Numbers {
        char* first = nullptr;
        uint64_t count = 0;
        uint64_t stride = 0;
        uint32_t bytes = 0;
    };

    ToolKernels();

    /// `memory` and `bytes` are multiples of 16.
    void hash(const char* memory, uint64_t bytes, Tally* tally) const;
    /// With one salt, the same numbers always change in the same way.
    void perturb(Numbers numbers, uint64_t salt) const;
    /// Counts NaNs and zeros, and finds the largest difference from the numbers `referenceOffset` bytes on,
    /// and the largest of those that differ.
    void inspect(Numbers numbers, int64_t referenceOffset, Tally* tally) const;
    /// Fills L2 with unchanged lines of other memory.
    void flushCache();
    /// Keeps the GPU busy for a moment, so that the host has queued all of a timed launch before it starts.
    void pause() const;

private:
    void launch(const char* name, unsigned blocks, std::vector<void*> arguments) const;

    cudaLibrary_t m_library = nullptr;
    unsigned m_blocks = 0;
    uint64_t m_flushBytes = 0;
    DeviceMemory m_flushMemory;
};

} // namespace heddle
