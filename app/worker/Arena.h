#pragma once

#include "ToolKernels.h"

#include <map>
#include <span>

namespace heddle {

/// A snapshot's memory on the device: a working copy that launches change, and a pristine one to restore it from.
/// Regions keep their alignment, have guard bytes between them, and pointers to them are moved along.
class Arena {
public:
    explicit Arena(const LoadSnapshot& request);

    /// Points every aligned word that pointed into a region at its working copy.
    void relocate(std::string& bytes) const;
    /// The working copy of a device variable; empty if the snapshot lacks it.
    std::span<char> variable(const std::string& symbol) const;
    /// The working copy of a region, from an address of the program's on; empty if no region holds that.
    std::span<char> restOfRegion(uint64_t address) const;

    void restoreAll();
    /// Restores the regions that any launch has been seen to change.
    void restoreChanged();
    void perturb(const ToolKernels& tools);
    /// Keeps the working copy as it is now, to measure distances from.
    void keepAsReference();
    /// Hashes the working copy, and takes that as the state before a launch.
    void markStart(const ToolKernels& tools);
    std::vector<Outcome::OfRegion> describe(const ToolKernels& tools, bool inspects, bool hasReference);

private:
    struct Placed {
        Region region;
        uint64_t offset = 0;
        uint64_t guardedBegin = 0; ///< the guarded spans of all regions cover the arena
        uint64_t guardedEnd = 0;
        bool isEverChanged = false;
    };

    void upload(const Snapshot& snapshot);
    ToolKernels::Numbers numbersOf(const FloatField& field) const;
    ToolKernels::Tally* tallies(size_t half) const;

    std::vector<Placed> m_regions;
    std::map<uint64_t, size_t> m_regionByAddress;
    std::vector<FloatField> m_floats;
    uint64_t m_bytes = 0;
    DeviceMemory m_working;
    DeviceMemory m_pristine;
    DeviceMemory m_reference;
    DeviceMemory m_tallies; ///< one for each region before a launch, then one for each after
};

} // namespace heddle
