#include "tests/support/cpu/runtime/Watchdog.h"

#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace heddle::cpu {
namespace {

volatile std::sig_atomic_t limitSeconds = 20;
volatile std::sig_atomic_t blockSeconds = 0;

void countSecond(int /*signal*/)
{
    blockSeconds = blockSeconds + 1;
    if (blockSeconds < limitSeconds)
        return;
    constexpr std::string_view message = "CPU runner: a block does not end: an endless loop, or a spinning thread\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    _exit(EXIT_FAILURE);
}

// Processor time, so that a busy machine raises no false alarm.
void setTick(time_t seconds)
{
    const itimerval timer{.it_interval = {.tv_sec = seconds}, .it_value = {.tv_sec = seconds}};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

} // namespace

Watchdog::Watchdog()
{
    if (const char* seconds = std::getenv("HEDDLE_CPU_BLOCK_SECONDS"))
        limitSeconds = int(std::strtol(seconds, nullptr, 10));
    std::signal(SIGVTALRM, countSecond);
    setTick(1);
}

Watchdog::~Watchdog()
{
    setTick(0);
}

void Watchdog::blockFinished()
{
    blockSeconds = 0;
}

} // namespace heddle::cpu
