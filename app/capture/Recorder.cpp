#include "Recorder.h"

#include "Driver.h"
#include "SnapshotWriter.h"
#include "core/process/Serial.h"

#define XXH_INLINE_ALL
#include <algorithm>
#include <chrono>
#include <cmath>
#include <execinfo.h>
#include <filesystem>
#include <fstream>
#include <link.h>
#include <xxhash.h>

namespace heddle {

namespace {

constexpr size_t maxSnapshotsPerGroup = 3;
constexpr int maxSnapshots = 256;
constexpr uint64_t maxSnapshotBytes = uint64_t{16} << 30;
// A launch is taken as new if its thread count is this many doublings from every snapshot so far.
constexpr double distinctSizeDistance = 2;
constexpr size_t maxCallers = 10;

/// Return addresses inside the program's own file, as addr2line takes them.
std::vector<uint64_t> findCallers()
{
    std::array<void*, 64> frames{};
    std::vector<uint64_t> callers;
    const int count = backtrace(frames.data(), int(frames.size()));
    static const dl_phdr_info program = [] {
        dl_phdr_info first{};
        dl_iterate_phdr(
            [](dl_phdr_info* object, size_t, void* out) { return *static_cast<dl_phdr_info*>(out) = *object, 1; },
            &first);
        return first;
    }();
    for (int index = 0; index < count && callers.size() < maxCallers; ++index) {
        const uint64_t address = uint64_t(frames[index]) - program.dlpi_addr;
        const auto holds = [&](const ElfW(Phdr) & segment) {
            return segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_memsz;
        };
        if (std::any_of(program.dlpi_phdr, program.dlpi_phdr + program.dlpi_phnum, holds))
            callers.push_back(address);
    }
    return callers;
}

double sizeDistance(const Snapshot& snapshot, const LaunchCall& launch)
{
    const auto threads = [](const auto& shape) { return double(volumeOf(shape.grid)) * double(volumeOf(shape.block)); };
    return std::abs(std::log2(threads(snapshot) / threads(launch)));
}

} // namespace

Recorder::Recorder(std::string folder, CaptureRequest request)
    : m_folder(std::move(folder))
    , m_request(std::move(request))
{
}

size_t Recorder::groupFor(const std::string& kernel, const std::vector<uint64_t>& callers)
{
    const auto [entry, isNew] = m_groups.try_emplace({kernel, callers}, m_capture.groups.size());
    if (isNew)
        m_capture.groups.push_back({kernel, callers});
    return entry->second;
}

const std::string& Recorder::noteLaunch(const LaunchCall& launch, const char* symbol, uint32_t correlation)
{
    const std::scoped_lock launching(m_launchMutex);
    auto name = m_names.find(symbol);
    if (name == m_names.end())
        name = m_names.emplace(symbol, demangled(symbol)).first;
    const auto wanted = std::ranges::find(m_request.kernels, name->second, &WantedKernel::name);
    const bool isWanted = wanted != m_request.kernels.end();
    const bool needsCallers = m_request.kernels.empty() || (isWanted && wanted->hasSeveralSites);
    const std::vector<uint64_t> callers = needsCallers ? findCallers() : std::vector<uint64_t>();

    std::unique_lock lock(m_mutex);
    Place place{groupFor(name->second, callers)};
    lock.unlock();
    if (isWanted && volumeOf(launch.grid) > 0)
        place.snapshot = snapshotFor(place.group, launch, *wanted);
    lock.lock();
    m_running[correlation] = place;
    return name->second;
}

std::optional<size_t> Recorder::snapshotFor(size_t group, const LaunchCall& launch, const WantedKernel& kernel)
{
    std::unique_lock lock(m_mutex);
    const std::vector<Snapshot>& taken = m_capture.groups[group].snapshots;
    const auto nearest =
        std::ranges::min_element(taken, {}, [&](const Snapshot& one) { return sizeDistance(one, launch); });
    const std::optional<size_t> known = taken.empty() ? std::nullopt : std::optional<size_t>(nearest - taken.begin());
    if ((known && sizeDistance(*nearest, launch) < distinctSizeDistance) || taken.size() >= maxSnapshotsPerGroup
        || m_snapshotCount >= maxSnapshots || !m_capture.groups[group].problem.empty())
        return known;
    lock.unlock();

    if (DRIVER(cuCtxSynchronize)() != CUDA_SUCCESS)
        return known;
    const auto start = std::chrono::steady_clock::now();
    size_t freeBytes = 0;
    size_t deviceBytes = 0;
    DRIVER(cuMemGetInfo)(&freeBytes, &deviceBytes);
    std::error_code ignored;
    // A replay holds two copies on the device, and the disk must not fill up.
    const uint64_t room = std::min<uint64_t>({maxSnapshotBytes - m_snapshotBytes, deviceBytes * 2 / 5,
                                              std::filesystem::space(m_folder, ignored).available / 2});
    Result<Snapshot> snapshot =
        takeSnapshot(launch, kernel, m_folder + "/snapshot" + std::to_string(m_snapshotCount++), room);

    lock.lock();
    m_capture.snapshotMs += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    LaunchGroup& launches = m_capture.groups[group];
    if (!snapshot) {
        launches.problem = snapshot.error().message;
        return known;
    }
    for (const Region& region : snapshot->regions)
        m_snapshotBytes += region.bytes;
    launches.snapshots.push_back(std::move(*snapshot));
    return launches.snapshots.size() - 1;
}

void Recorder::noteDuration(uint32_t correlation, const char* symbol, double ms)
{
    const std::scoped_lock lock(m_mutex);
    // A kernel that a graph ran was never seen being launched.
    const auto running = m_running.extract(correlation);
    const Place place = running ? running.mapped() : Place{groupFor(demangled(symbol), {})};
    LaunchGroup& group = m_capture.groups[place.group];
    ++group.launches;
    group.totalMs += ms;
    if (place.snapshot)
        group.snapshots[*place.snapshot].representedMs += ms;
}

void Recorder::noteRead(const ReadCall& read)
{
    if (read.stream && (isRecordingGraph(*read.stream) || DRIVER(cuStreamSynchronize)(*read.stream) != CUDA_SUCCESS))
        return;
    uint64_t hash = 0;
    for (size_t row = 0; row < read.rows && read.destination; ++row)
        hash = XXH3_64bits_withSeed(read.destination + row * read.pitch, read.rowBytes, hash);
    const std::scoped_lock lock(m_mutex);
    m_capture.readHashes.push_back(hash);
}

void Recorder::noteFault(const std::string& sentence)
{
    const std::scoped_lock lock(m_mutex);
    if (m_capture.fault.empty())
        m_capture.fault = sentence;
}

void Recorder::save()
{
    const std::scoped_lock lock(m_mutex);
    std::ofstream(m_folder + captureResultFile, std::ios::binary) << toBytes(m_capture);
}

} // namespace heddle
