#pragma once

#include "analysis/bare/BareInputs.h"
#include "analysis/support/Result.h"

#include <vector>

namespace heddle {

/// A program, and how its author builds and runs it.
struct Project {
    std::string path;
    std::string text; ///< the main file's bytes; an editor may hold newer ones than the disk
    std::vector<std::string> compilerFlags; ///< -I, -D and -std, each as one word
    std::string nvccFlags = "-O2 -arch=native";
    std::vector<std::string> programArguments;
    std::string workingFolder; ///< in which the program runs; empty for the present one
    BareInputs inputs; ///< for a file without a `main`
};

constexpr size_t maxSourceBytes = size_t{16} << 20;

Result<std::string> readFile(const std::string& path, size_t maxBytes);
/// Why these bytes cannot be CUDA source.
Status checkSource(std::string_view text);
/// A source file's bytes, or why they cannot be CUDA source.
Result<std::string> readSource(const std::string& path);

/// Replaces the file in one step, or leaves it as it was.
Status writeAtomically(const std::string& path, const std::string& text);

/// Writes an export. If `path` is the project's own source, that must still hold `textOnDisk`.
Status writeExport(const std::string& path, const std::string& text, const std::string& sourcePath,
                   const std::string& textOnDisk);

} // namespace heddle
