#pragma once

#include "analysis/support/Dim3.h"

#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <vector>

/// What Heddle and the capture library inside the user's program tell each other, through files in one folder.
/// Both come from one build, so the files need no version.
namespace heddle {

constexpr const char* captureFolderVariable = "HEDDLE_CAPTURE_FOLDER";
constexpr const char* captureRequestFile = "/request";
constexpr const char* captureResultFile = "/result";

/// Clang and nvcc mangle static and anonymous kernels differently, but agree on this.
inline std::string demangled(const std::string& symbol)
{
    const std::unique_ptr<char, void (*)(void*)> name(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    return name ? name.get() : symbol;
}

struct WantedKernel {
    std::string name; ///< demangled
    bool hasSeveralSites = false;
    bool followsPointers = false; ///< it loads pointers from memory
    std::vector<std::string> variables; ///< the symbols of the device variables that it uses

    void serialize(auto& archive) { archive(name, hasSeveralSites, followsPointers, variables); }
};

struct CaptureRequest {
    std::vector<WantedKernel> kernels; ///< those to take snapshots of; with none, the run is only observed
    double kernelTimeoutSeconds = 0;

    void serialize(auto& archive) { archive(kernels, kernelTimeoutSeconds); }
};

/// One allocation, or one device variable.
struct Region {
    uint64_t address = 0;
    uint64_t bytes = 0;
    std::string variable;

    bool holds(uint64_t pointer) const { return pointer >= address && pointer - address < bytes; }
    void serialize(auto& archive) { archive(address, bytes, variable); }
};

/// A launch with all the memory that it could reach, as that was just before.
struct Snapshot {
    Dim3 grid{};
    Dim3 block{};
    uint32_t sharedBytes = 0;
    std::vector<std::string> arguments;
    std::vector<Region> regions;
    std::string file; ///< the regions' bytes, one after another
    bool holdsPointers = false;
    double representedMs = 0; ///< the time of the launches that are nearest to it in size

    void serialize(auto& archive)
    {
        archive(grid, block, sharedBytes, arguments, regions, file, holdsPointers, representedMs);
    }
};

/// The launches of one kernel from one call stack.
struct LaunchGroup {
    std::string kernel; ///< demangled
    std::vector<uint64_t> callers; ///< return addresses in the program's file, innermost first
    int64_t launches = 0;
    double totalMs = 0;
    std::vector<Snapshot> snapshots;
    std::string problem; ///< why a snapshot could not be taken

    void serialize(auto& archive) { archive(kernel, callers, launches, totalMs, snapshots, problem); }
};

struct Capture {
    std::vector<LaunchGroup> groups;
    std::vector<uint64_t> readHashes; ///< of each copy from the device to the host
    std::string fault; ///< the first thing that went wrong on the device, as a sentence
    double snapshotMs = 0; ///< what taking snapshots added to the run

    void serialize(auto& archive) { archive(groups, readHashes, fault, snapshotMs); }
};

} // namespace heddle
