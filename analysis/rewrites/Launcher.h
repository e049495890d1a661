#pragma once

#include "SiteText.h"

/// The host function that takes a launch's place in an export, and the same decision made for a replay.
namespace heddle {

struct LauncherNames {
    std::string tunedKernel;
    std::string launcher;
};

std::string launcherHead(const Draft& draft, const SiteText& text, const LauncherNames& names);
std::string launcherDefinition(const Draft& draft, const SiteText& text, const LauncherNames& names);

/// A copy into constant memory that comes just before a launch. It ends early where the source's allocation does.
struct TableCopy {
    std::string symbol;
    uint64_t offset = 0;
    uint64_t source = 0;
    uint64_t bytes = 0;
};

struct LaunchValues {
    Dim3 grid{};
    Dim3 block{};
    std::vector<std::string> arguments; ///< the bytes of each
    double logicalThreads = 1; ///< that a mapping's launch covers
    std::vector<TableCopy> tables;
};

/// What the draft's launcher would launch in place of `original`; nothing if it would fall back.
/// `allocationOf` gives the base of the allocation that holds an address, if any does.
std::optional<LaunchValues> evaluateLaunch(const Draft& draft, const LaunchValues& original,
                                           const std::function<std::optional<uint64_t>(uint64_t)>& allocationOf);

} // namespace heddle
