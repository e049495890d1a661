#pragma once

// What translateToCpp() turns launches, shared variables and launch bounds into.

#include <heddle_cpu/RuntimeApi.h>
#include <heddle_cpu/VectorTypes.h>

#include <type_traits>

extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
constexpr int warpSize = 32;

namespace heddle::cpu {

struct LaunchShape {
    const char* kernel;
    dim3 grid;
    dim3 block;
    size_t sharedBytes;
};

struct ThreadBody {
    void (*call)(void* context);
    void* context;
};

// Runs every thread before it returns, or sets the last error.
void launch(const LaunchShape& shape, ThreadBody body);

// Fails the running launch if its blocks are too large.
bool exceedsLaunchBounds(unsigned maxThreads, unsigned minBlocks = 0, unsigned maxClusterBlocks = 0);

template <class Body>
void launch(const LaunchShape& shape, Body body)
{
    launch(shape, ThreadBody{[](void* context) { (*static_cast<Body*>(context))(); }, &body});
}

// Takes the arguments of a launch, so that they are evaluated once and not once a thread.
// For a kernel that is overloaded, or whose template arguments are deduced.
template <class Call, class Kernel>
struct Launcher {
    LaunchShape shape;
    Call call;

    template <class... Arguments>
    void operator()(Arguments... arguments) const
    {
        launch(shape, [&] { call(arguments...); });
    }
};

// With the parameters known, 0, NULL and {...} convert as in a call.
template <class Call, class... Parameters>
struct Launcher<Call, void (*)(Parameters...)> {
    LaunchShape shape;
    Call call;

    void operator()(Parameters... arguments) const
    {
        launch(shape, [&] { call(arguments...); });
    }

    // The rest have default arguments.
    template <class... Arguments, class = std::enable_if_t<sizeof...(Arguments) != sizeof...(Parameters)>>
    void operator()(Arguments... arguments) const
    {
        launch(shape, [&] { call(arguments...); });
    }
};

struct SignatureProbe {
    template <class... Parameters>
    auto operator()(void (*kernel)(Parameters...)) const -> decltype(kernel);
};

template <class Signature>
auto signatureOf(Signature signature, int) -> decltype(signature(SignatureProbe()));
template <class Signature>
void signatureOf(Signature signature, long);

template <class Call, class Signature>
struct Kernel {
    const char* name;
    Call call;
    Signature signature;

    auto configure(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t = nullptr) const
    {
        return Launcher<Call, decltype(signatureOf(signature, 0))>{{name, grid, block, sharedBytes}, call};
    }
};
template <class Call, class Signature>
Kernel(const char*, Call, Signature) -> Kernel<Call, Signature>;

void* dynamicSharedMemory();

struct DynamicShared {
    template <class T>
    operator T*() const
    {
        return static_cast<T*>(dynamicSharedMemory());
    }
};

// Has the variable filled with rubbish now and before every later block.
bool registerSharedVariable(const volatile void* address, size_t bytes);

} // namespace heddle::cpu

#define HEDDLE_CPU_KERNEL(...)                                                                                         \
    (::heddle::cpu::Kernel{#__VA_ARGS__, [&](auto&... heddleArguments) { __VA_ARGS__(heddleArguments...); },           \
                           [&](auto heddleProbe) -> decltype(heddleProbe(__VA_ARGS__)) { return nullptr; }})

#define HEDDLE_CPU_SHARED(name)                                                                                        \
    static const bool heddleShared_##name = ::heddle::cpu::registerSharedVariable(&name, sizeof(name));
