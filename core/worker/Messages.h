#pragma once

#include "analysis/model/CompilerReport.h"
#include "analysis/model/DeviceProperties.h"
#include "core/capture/CaptureFormat.h"

#include <optional>
#include <variant>

/// A worker reads requests from standard input, and answers each on standard output. Every message is a
/// MessageHeader and then a WorkerRequest or a WorkerReply.
namespace heddle {

constexpr uint32_t protocolVersion = 3;
constexpr uint32_t maxMessageBytes = uint32_t{1} << 30;

struct MessageHeader {
    uint32_t version = protocolVersion;
    uint32_t bytes = 0;
};

struct Failure {
    std::string message;
    bool isFatal = false; ///< the device's state is lost, and the worker exits

    void serialize(auto& archive) { archive(message, isFatal); }
};

struct Acknowledged {
    void serialize(auto&) { }
};

struct Binary {
    std::string ptx;
    std::string cubin;
    std::string kernelSymbol;
    std::vector<std::string> variableSymbols;
    CompilerReport report;

    void serialize(auto& archive)
    {
        archive(ptx, cubin, kernelSymbol, variableSymbols, report.registers, report.sharedBytes, report.stackBytes,
                report.spillBytes);
    }
};

struct Compile {
    using Reply = Binary;
    std::string source;
    std::string kernelName;
    std::vector<std::string> variableNames;
    std::vector<std::string> options;

    void serialize(auto& archive) { archive(source, kernelName, variableNames, options); }
};

struct Platform {
    std::string compilerVersion;
    std::string driverVersion;
    std::string deviceProblem; ///< why there is no device; empty if there is one
    DeviceProperties device;

    void serialize(auto& archive)
    {
        archive(compilerVersion, driverVersion, deviceProblem, device.name, device.architecture, device.multiprocessors,
                device.maxThreadsPerBlock, device.maxThreadsPerMultiprocessor, device.registersPerBlock,
                device.registersPerMultiprocessor, device.sharedBytesPerBlock, device.sharedBytesPerBlockOptIn,
                device.sharedBytesPerMultiprocessor, device.reservedSharedBytesPerBlock, device.l2Bytes,
                device.memoryBusBits, device.memoryClockKhz, device.clockKhz);
    }
};

/// Creates no context, so it leaves the GPU free for the user's program.
struct DescribePlatform {
    using Reply = Platform;

    void serialize(auto&) { }
};

/// Floating-point numbers in a region: at `offset`, and every `stride` bytes from there.
struct FloatField {
    uint32_t region = 0;
    uint64_t offset = 0;
    uint64_t stride = 0;
    uint32_t bytes = 0;

    void serialize(auto& archive) { archive(region, offset, stride, bytes); }
};

/// Replaces the memory that replays run on.
struct LoadSnapshot {
    using Reply = Acknowledged;
    Snapshot snapshot;
    std::vector<FloatField> floats;
    bool flushesCache = false; ///< before each timed launch

    void serialize(auto& archive) { archive(snapshot, floats, flushesCache); }
};

struct LoadKernel {
    using Reply = Acknowledged;
    uint32_t id = 0;
    std::string image; ///< a cubin or PTX
    std::string symbol;
    std::vector<std::array<std::string, 2>> variables; ///< each one's symbol in the snapshot, and in the image

    void serialize(auto& archive) { archive(id, image, symbol, variables); }
};

/// A copy into a variable of the kernel's image. It ends early where the source's region does.
struct Fill {
    std::string symbol;
    uint64_t offset = 0;
    uint64_t source = 0; ///< as the program had it
    uint64_t bytes = 0;

    void serialize(auto& archive) { archive(symbol, offset, source, bytes); }
};

struct Launch {
    uint32_t kernel = 0;
    Dim3 grid{};
    Dim3 block{};
    uint32_t sharedBytes = 0;
    std::vector<std::string> arguments; ///< with pointers as the program had them
    std::vector<Fill> fills; ///< made before each run, and timed with it

    void serialize(auto& archive) { archive(kernel, grid, block, sharedBytes, arguments, fills); }
};

struct Outcome {
    struct OfRegion {
        uint64_t hash = 0; ///< of its bytes and the guard bytes around it
        bool isChanged = false;
        double distance = 0; ///< the largest difference of its floating-point numbers from the reference's
        uint64_t floatCount = 0;
        uint64_t nanCount = 0;
        uint64_t zeroCount = 0;
        double magnitude = 0; ///< the largest of the reference's finite numbers from which one of its own differs

        void serialize(auto& archive)
        {
            archive(hash, isChanged, distance, floatCount, nanCount, zeroCount, magnitude);
        }
    };
    std::vector<OfRegion> regions;
    double ms = 0;

    void serialize(auto& archive) { archive(regions, ms); }
};

/// Runs one launch on restored memory, and describes that memory afterwards.
struct Check {
    using Reply = Outcome;
    Launch launch;
    bool perturbs = false; ///< first changes every floating-point number a little
    bool inspects = false; ///< counts NaNs and zeros
    std::optional<Launch> reference; ///< run first, to measure distances from

    void serialize(auto& archive) { archive(launch, perturbs, inspects, reference); }
};

struct Timings {
    std::vector<std::vector<double>> samplesMs; ///< for each launch

    void serialize(auto& archive) { archive(samplesMs); }
};

/// Times each launch once in every round. All must have been checked, which also warms them up.
struct Time {
    using Reply = Timings;
    std::vector<Launch> launches;
    uint32_t rounds = 0;

    void serialize(auto& archive) { archive(launches, rounds); }
};

struct Counts {
    std::vector<std::optional<double>> values; ///< for each metric; nothing for one that the chip lacks
    std::string problem; ///< why there are no values
    bool lacksPermission = false;

    void serialize(auto& archive) { archive(values, problem, lacksPermission); }
};

/// Reads hardware counters for a launch that has been checked. The profiler stays loaded, so take times first.
struct Count {
    using Reply = Counts;
    Launch launch;
    std::vector<std::string> metrics; ///< as CUPTI names them

    void serialize(auto& archive) { archive(launch, metrics); }
};

struct ScheduledMetrics {
    std::vector<std::string> metrics; ///< those that the chip has
    uint32_t passes = 0;

    void serialize(auto& archive) { archive(metrics, passes); }
};

/// What a Count would collect on a chip such as `GH100`. It needs no GPU.
struct ScheduleMetrics {
    using Reply = ScheduledMetrics;
    std::string chip;
    std::vector<std::string> metrics;

    void serialize(auto& archive) { archive(chip, metrics); }
};

/// The best that the device was seen to do.
struct Ceilings {
    double singleFlopsPerSecond = 0;
    double doubleFlopsPerSecond = 0;
    double copyBytesPerSecond = 0; ///< read and written
    double emptyLaunchMs = 0;

    void serialize(auto& archive)
    {
        archive(singleFlopsPerSecond, doubleFlopsPerSecond, copyBytesPerSecond, emptyLaunchMs);
    }
};

struct MeasureCeilings {
    using Reply = Ceilings;

    void serialize(auto&) { }
};

using WorkerRequest = std::variant<DescribePlatform, Compile, LoadSnapshot, LoadKernel, Check, Time, Count,
                                   ScheduleMetrics, MeasureCeilings>;
using WorkerReply =
    std::variant<Failure, Acknowledged, Platform, Binary, Outcome, Timings, Counts, ScheduledMetrics, Ceilings>;

} // namespace heddle
