#include "tests/support/cpu/runtime/Block.h"

#include "tests/support/cpu/runtime/Failure.h"
#include "tests/support/cpu/runtime/Fiber.h"

#include <heddle_cpu/Cooperation.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace heddle::cpu {
namespace {

enum class State { Runnable, AtBarrier, AtWarpOperation, Exited };

struct Thread {
    uint3 index{};
    int lane = 0;
    State state = State::Runnable;
    Fiber* fiber = nullptr; // none until the thread starts
    int line = 0; // where it waits
    unsigned mask = 0; // the lanes that it waits for, and then those that came
    std::uint64_t value = 0;
};

// Decides which thread runs next, and lets waiting threads go on.
class Block {
public:
    Block(const LaunchShape& shape, bool isDescending)
        : m_kernel(shape.kernel)
        , m_isDescending(isDescending)
    {
        m_threads.reserve(size_t(shape.block.x) * shape.block.y * shape.block.z);
        for (unsigned z = 0; z < shape.block.z; ++z) {
            for (unsigned y = 0; y < shape.block.y; ++y) {
                for (unsigned x = 0; x < shape.block.x; ++x)
                    m_threads.push_back({.index = {x, y, z}, .lane = int(m_threads.size() % warpSize)});
            }
        }
    }

    // The same thread until it waits or exits. Null once all have exited.
    Thread* runnableThread()
    {
        do {
            for (; m_warpTurn < warpCount(); ++m_warpTurn) {
                if (Thread* thread = runnableLane(currentWarp()))
                    return thread;
            }
        } while (releaseBarrier());
        return nullptr;
    }

    int barrierVotes() const { return m_barrierVotes; }
    const std::uint64_t* laneValues() const { return m_laneValues.data(); }

    [[noreturn]] void failAt(const Thread& thread, const std::string& message) const
    {
        fail(std::string(m_kernel) + ", line " + std::to_string(thread.line) + ": " + message);
    }

private:
    using Warp = std::span<Thread>;

    size_t warpCount() const { return (m_threads.size() + warpSize - 1) / warpSize; }
    size_t inOrder(size_t turn, size_t count) const { return m_isDescending ? count - 1 - turn : turn; }

    Warp currentWarp()
    {
        const size_t first = inOrder(m_warpTurn, warpCount()) * warpSize;
        return Warp(m_threads).subspan(first, std::min<size_t>(warpSize, m_threads.size() - first));
    }

    Thread* runnableLane(Warp warp)
    {
        do {
            for (; m_laneTurn < warp.size(); ++m_laneTurn) {
                Thread& thread = warp[inOrder(m_laneTurn, warp.size())];
                if (thread.state == State::Runnable)
                    return &thread;
            }
            m_laneTurn = 0;
        } while (releaseWarpOperation(warp));
        return nullptr;
    }

    // The lanes that meet `waiter`, or none while one that it needs is elsewhere.
    static unsigned lanesMeeting(Warp warp, const Thread& waiter)
    {
        const bool takesAny = waiter.mask == convergedLanes;
        unsigned lanes = 0;
        for (const Thread& other : warp) {
            const bool isWaiting = other.state == State::AtWarpOperation && other.mask == waiter.mask;
            if (isWaiting && (!takesAny || other.line == waiter.line))
                lanes |= 1U << other.lane;
            else if ((waiter.mask >> other.lane & 1) && other.state != State::Exited)
                return 0;
        }
        return lanes;
    }

    bool releaseWarpOperation(Warp warp)
    {
        for (const Thread& waiter : warp) {
            const unsigned lanes = waiter.state == State::AtWarpOperation ? lanesMeeting(warp, waiter) : 0;
            if (lanes == 0)
                continue;
            for (Thread& thread : warp) {
                if (lanes >> thread.lane & 1) {
                    m_laneValues[thread.lane] = thread.value;
                    thread.mask = lanes;
                    thread.state = State::Runnable;
                }
            }
            return true;
        }
        return false;
    }

    // Stricter than a GPU, which lets a barrier pass without the threads that have exited.
    bool releaseBarrier()
    {
        if (const auto stuck = std::ranges::find(m_threads, State::AtWarpOperation, &Thread::state);
            stuck != m_threads.end())
            failAt(*stuck, "deadlock: a lane in the mask never comes to this warp operation");
        const auto first = std::ranges::find(m_threads, State::AtBarrier, &Thread::state);
        if (first == m_threads.end())
            return false;

        m_barrierVotes = 0;
        for (Thread& thread : m_threads) {
            if (thread.state == State::Exited)
                failAt(*first, "divergent barrier: other threads exit without reaching it");
            if (thread.line != first->line)
                failAt(*first, "divergent barrier: other threads wait at line " + std::to_string(thread.line));
            m_barrierVotes += int(thread.value);
            thread.state = State::Runnable;
        }
        m_warpTurn = 0;
        return true;
    }

    const char* m_kernel;
    bool m_isDescending;
    std::vector<Thread> m_threads;
    size_t m_warpTurn = 0;
    size_t m_laneTurn = 0;
    int m_barrierVotes = 0;
    std::array<std::uint64_t, warpSize> m_laneValues{};
};

Block* block = nullptr;
ThreadBody threadBody{};
Thread* current = nullptr;
std::vector<Fiber*> idleFibers;

void makeCurrent(Thread* thread, Fiber* fiber)
{
    current = thread;
    current->fiber = fiber;
    threadIdx = current->index;
}

// A fiber goes straight on to the next thread that has not started, so only threads that wait cost a switch.
[[noreturn]] void runThreads()
{
    Fiber* const self = current->fiber;
    while (true) {
        threadBody.call(threadBody.context);
        current->state = State::Exited;
        if (Thread* next = block->runnableThread(); next && !next->fiber) {
            makeCurrent(next, self);
        } else {
            idleFibers.push_back(self);
            self->suspend();
        }
    }
}

Fiber* takeIdleFiber()
{
    if (idleFibers.empty())
        return new Fiber(runThreads);
    Fiber* const fiber = idleFibers.back();
    idleFibers.pop_back();
    return fiber;
}

void waitAt(State state, int line, unsigned mask, std::uint64_t value)
{
    if (!block)
        fail("line " + std::to_string(line) + ": host code calls a barrier or a warp operation");
    current->state = state;
    current->line = line;
    current->mask = mask;
    current->value = value;
    if (mask != convergedLanes && !(mask >> current->lane & 1))
        block->failAt(*current, "a lane is missing from its own mask");
    current->fiber->suspend();
}

} // namespace

void runBlock(const LaunchShape& shape, ThreadBody body, bool isDescending)
{
    if (block)
        fail(std::string(shape.kernel) + ": launches from a kernel are not supported");
    Block running(shape, isDescending);
    block = &running;
    threadBody = body;
    while (Thread* thread = running.runnableThread()) {
        makeCurrent(thread, thread->fiber ? thread->fiber : takeIdleFiber());
        thread->fiber->resume();
    }
    block = nullptr;
}

int meetBlock(bool vote, int line)
{
    waitAt(State::AtBarrier, line, 0, vote);
    return block->barrierVotes();
}

WarpMeeting meetWarp(unsigned mask, std::uint64_t value, int line)
{
    waitAt(State::AtWarpOperation, line, mask, value);
    return {.lane = current->lane, .lanes = current->mask, .values = block->laneValues()};
}

} // namespace heddle::cpu
