#include "Parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace heddle {

namespace {
constexpr size_t maxThreads = 16;
thread_local bool isInsideWork = false;
} // namespace

void forEachInParallel(size_t count, const std::function<void(size_t)>& work)
{
    std::atomic<size_t> next = 0;
    const auto serve = [&] {
        for (size_t index = next++; index < count; index = next++)
            work(index);
    };
    const size_t threads = std::min({count, size_t{std::thread::hardware_concurrency()}, maxThreads});
    if (isInsideWork || threads < 2)
        return serve();
    std::vector<std::future<void>> helpers(threads);
    for (std::future<void>& helper : helpers) {
        helper = std::async(std::launch::async, [&] {
            isInsideWork = true;
            serve();
        });
    }
    for (std::future<void>& helper : helpers)
        helper.get();
}

} // namespace heddle
