#pragma once

#include "Calls.h"
#include "core/capture/CaptureFormat.h"

#include <map>
#include <mutex>
#include <unordered_map>

namespace heddle {

/// Collects what a run does. Any thread may call it.
class Recorder {
public:
    Recorder(std::string folder, CaptureRequest request);

    /// Call it before the launch starts. Returns the kernel's demangled name.
    const std::string& noteLaunch(const LaunchCall& launch, const char* symbol, uint32_t correlation);
    void noteDuration(uint32_t correlation, const char* symbol, double ms);
    /// Call it once the copy has been issued.
    void noteRead(const ReadCall& read);
    void noteFault(const std::string& sentence);
    void save();

private:
    struct Place {
        size_t group = 0;
        std::optional<size_t> snapshot;
    };

    size_t groupFor(const std::string& kernel, const std::vector<uint64_t>& callers);
    std::optional<size_t> snapshotFor(size_t group, const LaunchCall& launch, const WantedKernel& kernel);

    std::string m_folder;
    CaptureRequest m_request;
    std::mutex m_launchMutex; ///< keeps other threads' launches out of a snapshot
    std::mutex m_mutex; ///< for what follows; never held across a driver call
    Capture m_capture;
    std::map<std::string, std::string, std::less<>> m_names;
    std::map<std::pair<std::string, std::vector<uint64_t>>, size_t> m_groups;
    std::unordered_map<uint32_t, Place> m_running;
    uint64_t m_snapshotBytes = 0;
    int m_snapshotCount = 0;
};

} // namespace heddle
