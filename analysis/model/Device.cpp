#include "Device.h"

#include "analysis/support/Text.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <set>

namespace heddle {

namespace {

constexpr int64_t kibibyte = 1024;

struct Card {
    std::string_view name;
    int architecture = 0;
    int multiprocessors = 0;
    int clockMhz = 0;
    int gigabytesPerSecond = 0;
    int l2Kibibytes = 0;
};

constexpr Card cards[] = {
#include "resources/devices.inc"
};

/// Limits by compute capability, as the CUDA C++ Programming Guide tabulates them.
struct Architecture {
    int number = 0;
    int threads = 0;
    int sharedKibibytes = 0;
    int floatsPerDouble = 0;
};

constexpr Architecture architectures[] = {
    {75, 1024, 64, 32},  {80, 2048, 164, 2}, {86, 1536, 100, 64}, {87, 1536, 164, 64},
    {89, 1536, 100, 64}, {90, 2048, 228, 2}, {100, 2048, 228, 2}, {120, 1536, 100, 64},
};

/// The newest one that is not newer than `number`.
const Architecture& architectureFor(int number)
{
    const auto* newer = std::ranges::upper_bound(architectures, number, {}, &Architecture::number);
    return newer == std::begin(architectures) ? *newer : *(newer - 1);
}

Device deviceFor(const Card& card)
{
    const Architecture& architecture = architectureFor(card.architecture);
    const int64_t reserved = card.architecture >= 80 ? kibibyte : 0;
    return {.name = std::string(card.name),
            .architecture = card.architecture,
            .multiprocessors = card.multiprocessors,
            .maxThreadsPerMultiprocessor = architecture.threads,
            .sharedBytesPerBlockOptIn = architecture.sharedKibibytes * kibibyte - reserved,
            .sharedBytesPerMultiprocessor = architecture.sharedKibibytes * kibibyte,
            .reservedSharedBytesPerBlock = reserved,
            .l2Bytes = card.l2Kibibytes * kibibyte,
            .clockHz = card.clockMhz * 1e6,
            .memoryBytesPerSecond = card.gigabytesPerSecond * 1e9,
            .floatsPerDouble = architecture.floatsPerDouble};
}

/// A name in lower case, without punctuation, brands, memory sizes or packaging.
std::string keyOf(std::string_view name)
{
    std::string spaced;
    for (const unsigned char character : name)
        spaced += std::isalnum(character) ? char(std::tolower(character)) : ' ';
    std::string key;
    for (const std::string_view word : split(spaced, ' ')) {
        if (!word.ends_with("gb") && !word.starts_with("hbm") && !word.starts_with("sxm"))
            key += word;
    }
    for (const std::string_view brand : {"nvidia", "geforce", "tesla", "rtx", "gtx"})
        key = replacedAll(key, brand, "");
    return key;
}

} // namespace

std::vector<Device> knownDevices()
{
    std::vector<Device> devices;
    std::ranges::transform(cards, std::back_inserter(devices), deviceFor);
    return devices;
}

Result<Device> findDevice(std::string_view nameOrSm)
{
    const std::string key = keyOf(nameOrSm);
    for (const std::string& wanted : {key, replacedAll(key, "pcie", "")}) {
        for (const Card& card : cards) {
            const std::string sm = fmt::format("sm{}", card.architecture);
            if (wanted == keyOf(card.name) || wanted == sm || wanted == sm + "a")
                return deviceFor(card);
        }
    }
    std::vector<std::string_view> names;
    std::set<int> numbers;
    for (const Card& card : cards) {
        names.push_back(card.name);
        numbers.insert(card.architecture);
    }
    return Error{fmt::format("unknown device '{}'; choose one of {}, or sm_{}", nameOrSm, fmt::join(names, ", "),
                             fmt::join(numbers, ", sm_"))};
}

Device defaultDevice()
{
    return *findDevice("H100");
}

double peakFlopsPerSecond(const Device& device, bool isDouble)
{
    // The programming guide's table of arithmetic throughput.
    const double lanes = device.architecture <= 80 ? 64 : 128;
    return 2 * lanes * device.multiprocessors * device.clockHz / (isDouble ? std::max(device.floatsPerDouble, 1) : 1);
}

Device liveDevice(const DeviceProperties& properties)
{
    constexpr double transfersPerClock = 2;
    return {.name = properties.name,
            .architecture = properties.architecture,
            .multiprocessors = int(properties.multiprocessors),
            .maxThreadsPerBlock = int(properties.maxThreadsPerBlock),
            .maxThreadsPerMultiprocessor = int(properties.maxThreadsPerMultiprocessor),
            .registersPerBlock = int(properties.registersPerBlock),
            .registersPerMultiprocessor = int(properties.registersPerMultiprocessor),
            .sharedBytesPerBlock = properties.sharedBytesPerBlock,
            .sharedBytesPerBlockOptIn = properties.sharedBytesPerBlockOptIn,
            .sharedBytesPerMultiprocessor = properties.sharedBytesPerMultiprocessor,
            .reservedSharedBytesPerBlock = properties.reservedSharedBytesPerBlock,
            .l2Bytes = properties.l2Bytes,
            .clockHz = double(properties.clockKhz) * 1e3,
            .memoryBytesPerSecond =
                double(properties.memoryClockKhz) * 1e3 * transfersPerClock * double(properties.memoryBusBits) / 8,
            .floatsPerDouble = architectureFor(properties.architecture).floatsPerDouble};
}

} // namespace heddle
