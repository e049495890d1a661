// The CUDA driver loads this library into the user's program through CUDA_INJECTION64_PATH.

#include "Driver.h"
#include "Recorder.h"
#include "Watchdog.h"
#include "core/process/Serial.h"

#include <fstream>
#include <unistd.h>

using namespace heddle;

namespace {

constexpr size_t activityBufferBytes = size_t{4} << 20;

// Never destroyed, since the driver calls back until the process is gone.
Recorder* recorder = nullptr;
Watchdog* watchdog = nullptr;
pid_t capturedProcess = 0;

void onDriverCall(CUpti_CallbackId id, const CUpti_CallbackData& call)
{
    thread_local const std::string* launchedKernel = nullptr;
    const std::optional<LaunchCall> launch = asLaunch(id, call.functionParams);
    if (call.callbackSite == CUPTI_API_ENTER) {
        const bool runsNow = launch && call.symbolName && !isRecordingGraph(launch->stream);
        launchedKernel = runsNow ? &recorder->noteLaunch(*launch, call.symbolName, call.correlationId) : nullptr;
        return;
    }
    const CUresult status =
        call.functionReturnValue ? *static_cast<const CUresult*>(call.functionReturnValue) : CUDA_SUCCESS;
    if (isKernelFault(status))
        watchdog->reportFault(status);
    if (status != CUDA_SUCCESS)
        return;
    if (launch && launchedKernel)
        watchdog->follow(call.context, launch->stream, *launchedKernel);
    else if (const std::optional<ReadCall> read = asRead(id, call.functionParams))
        recorder->noteRead(*read);
}

void CUPTIAPI onEvent(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data)
{
    if (isInsideCapture)
        return;
    isInsideCapture = true;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        onDriverCall(id, *static_cast<const CUpti_CallbackData*>(data));
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API
        && static_cast<const CUpti_CallbackData*>(data)->callbackSite == CUPTI_API_ENTER) {
        // cudaDeviceReset is about to destroy the events, and the records that are still on the device.
        watchdog->drain();
        cuptiActivityFlushAll(0);
    }
    isInsideCapture = false;
}

void CUPTIAPI lendBuffer(uint8_t** buffer, size_t* size, size_t* maxRecords)
{
    *buffer = new uint8_t[activityBufferBytes];
    *size = activityBufferBytes;
    *maxRecords = 0;
}

void CUPTIAPI readBuffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t validBytes)
{
    for (CUpti_Activity* record = nullptr; cuptiActivityGetNextRecord(buffer, validBytes, &record) == CUPTI_SUCCESS;) {
        const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel10*>(record);
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && kernel->name && kernel->end >= kernel->start)
            recorder->noteDuration(kernel->correlationId, kernel->name, double(kernel->end - kernel->start) / 1e6);
    }
    delete[] buffer;
}

void onTrouble(const std::string& sentence, bool isHung)
{
    recorder->noteFault(sentence);
    recorder->save();
    if (isHung)
        _exit(1);
}

void finish()
{
    if (getpid() != capturedProcess)
        return;
    isInsideCapture = true;
    watchdog->drain();
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    recorder->save();
}

std::optional<CaptureRequest> claimRequest(const std::string& folder)
{
    // Programs that this one starts are given the library too. Only the first gets the request.
    const std::string path = folder + captureRequestFile;
    std::ifstream file(path, std::ios::binary);
    if (!file || unlink(path.c_str()) != 0)
        return std::nullopt;
    return fromBytes<CaptureRequest>({std::istreambuf_iterator<char>(file), {}});
}

} // namespace

extern "C" __attribute__((visibility("default"))) int InitializeInjection()
{
    const char* folder = std::getenv(captureFolderVariable);
    const std::optional<CaptureRequest> request = folder ? claimRequest(folder) : std::nullopt;
    if (!request)
        return 1;
    capturedProcess = getpid();
    recorder = new Recorder(folder, *request);
    watchdog = new Watchdog(request->kernelTimeoutSeconds, onTrouble);

    const auto attach = [](CUptiResult status) {
        const char* text = "";
        if (status != CUPTI_SUCCESS && cuptiGetResultString(status, &text) == CUPTI_SUCCESS)
            onTrouble(std::string("CUPTI could not follow the program: ") + text, false);
    };
    CUpti_SubscriberHandle subscriber = nullptr;
    attach(cuptiSubscribe(&subscriber, onEvent, nullptr));
    attach(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API));
    attach(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API,
                               CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020));
    attach(cuptiActivityRegisterCallbacks(lendBuffer, readBuffer));
    attach(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    std::atexit(finish);
    return 1;
}
