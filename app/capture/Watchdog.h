#pragma once

#include <chrono>
#include <cuda.h>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace heddle {

/// Follows each launch to its end, and reports a kernel that faults or runs for too long. It lives until exit.
class Watchdog {
public:
    /// `onTrouble` gets a sentence, on any thread. If `isHung`, it must end the process.
    using Handler = std::function<void(const std::string& sentence, bool isHung)>;

    Watchdog(double timeoutSeconds, Handler onTrouble);

    /// Call it after a launch, on the launching thread.
    void follow(CUcontext context, CUstream stream, const std::string& kernel);
    /// Reports a fault that the program's own call ran into.
    void reportFault(CUresult status);
    /// Waits for all launches, and forgets events that a context's end would take with it.
    void drain();

private:
    using Clock = std::chrono::steady_clock;

    struct Pending {
        CUcontext context = nullptr;
        CUevent event = nullptr;
        std::string kernel;
    };

    /// Retires finished launches. Returns whether any is left.
    bool poll();
    void checkDeadline();

    std::chrono::duration<double> m_timeout;
    Handler m_onTrouble;
    std::mutex m_pollMutex; ///< held across driver calls, which a hung kernel may block
    std::mutex m_mutex; ///< for what follows; never held across a driver call
    std::deque<Pending> m_pending;
    std::map<CUcontext, std::vector<CUevent>> m_spareEvents;
    std::string m_lastKernel;
    Clock::time_point m_lastProgress;
};

} // namespace heddle
