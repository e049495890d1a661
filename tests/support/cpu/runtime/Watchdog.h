#pragma once

namespace heddle::cpu {

// Ends the program once a single block has had 20 s of processor time, or HEDDLE_CPU_BLOCK_SECONDS.
// That is how a thread that spins on memory is caught: no other thread runs while it does.
class Watchdog {
public:
    Watchdog();
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    static void blockFinished();
};

} // namespace heddle::cpu
