#include "CrashGuard.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

namespace heddle {

namespace {

constexpr size_t handlerStackBytes = 256 << 10;

thread_local sigjmp_buf* wayOut = nullptr;
std::array<struct sigaction, NSIG> earlierActions;

void leaveOrPassOn(int number)
{
    if (wayOut)
        siglongjmp(*wayOut, 1);
    sigaction(number, &earlierActions[number], nullptr);
    raise(number);
}

void installHandlers()
{
    struct sigaction action = {};
    action.sa_handler = leaveOrPassOn;
    action.sa_flags = SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT})
        sigaction(number, &action, &earlierActions[number]);
}

/// Where a handler runs once the thread's own stack is used up.
class HandlerStack {
public:
    HandlerStack()
    {
        const stack_t stack{.ss_sp = m_bytes.data(), .ss_size = m_bytes.size()};
        sigaltstack(&stack, &m_earlier);
    }
    ~HandlerStack() { sigaltstack(&m_earlier, nullptr); }
    HandlerStack(const HandlerStack&) = delete;
    HandlerStack& operator=(const HandlerStack&) = delete;

private:
    std::vector<char> m_bytes = std::vector<char>(handlerStackBytes);
    stack_t m_earlier{};
};

struct WayOutScope {
    sigjmp_buf* outer;

    ~WayOutScope() { wayOut = outer; }
};

} // namespace

bool runGuarded(const std::function<void()>& work)
{
    static std::once_flag installed;
    std::call_once(installed, installHandlers);
    const HandlerStack stack;
    sigjmp_buf here;
    const WayOutScope scope{std::exchange(wayOut, &here)};
    if (sigsetjmp(here, 1) != 0)
        return false;
    work();
    return true;
}

} // namespace heddle
