// Compiles and replays variants for Heddle, in a process of its own so that a crash or a hang costs one variant.

#include "CeilingKernels.h"
#include "Compiler.h"
#include "Cuda.h"
#include "Cupti.h"
#include "MetricSchedule.h"
#include "Platform.h"
#include "Replayer.h"
#include "core/process/Serial.h"

#include <cstdio>
#include <unistd.h>

using namespace heddle;

namespace {

struct Server {
    std::optional<Replayer> replayer;

    WorkerReply operator()(const DescribePlatform&) { return describePlatform(); }
    WorkerReply operator()(const Compile& request) { return compile(request); }
    WorkerReply operator()(const MeasureCeilings&) { return measureCeilings(); }
    WorkerReply operator()(const ScheduleMetrics& request)
    {
        const MetricSchedule schedule(request.chip, request.metrics, {});
        const std::vector<const char*> names = schedule.collected();
        return ScheduledMetrics{{names.begin(), names.end()}, uint32_t(schedule.passes())};
    }
    template <class ReplayRequest>
    WorkerReply operator()(const ReplayRequest& request)
    {
        if (!replayer)
            replayer.emplace();
        return replayer->serve(request);
    }

    WorkerReply answer(const WorkerRequest& request)
    {
        try {
            return std::visit(*this, request);
        } catch (const CuptiError& error) {
            return Failure{error.what()};
        } catch (const CudaError& error) {
            // An error that a refused launch raised is gone once read. One from a fault stays.
            cudaGetLastError();
            return Failure{error.what(), cudaDeviceSynchronize() != cudaSuccess};
        }
    }
};

std::optional<WorkerRequest> receive()
{
    MessageHeader header;
    if (std::fread(&header, sizeof header, 1, stdin) != 1 || header.version != protocolVersion
        || header.bytes > maxMessageBytes)
        return std::nullopt;
    std::string bytes(header.bytes, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
    return fromBytes<WorkerRequest>(std::move(bytes));
}

void send(const WorkerReply& reply, std::FILE* channel)
{
    const std::string bytes = toBytes(reply);
    const MessageHeader header{.bytes = uint32_t(bytes.size())};
    std::fwrite(&header, sizeof header, 1, channel);
    std::fwrite(bytes.data(), 1, bytes.size(), channel);
    std::fflush(channel);
}

} // namespace

int main()
{
    // Kernels print to standard output, which must not reach the channel.
    std::FILE* channel = fdopen(dup(STDOUT_FILENO), "w");
    if (!channel || !std::freopen("/dev/null", "w", stdout))
        return 1;
    Server server;
    while (const std::optional<WorkerRequest> request = receive())
        send(server.answer(*request), channel);
    _exit(0);
}
