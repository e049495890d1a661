#pragma once

#include "core/analyze/Analyzer.h"

namespace heddle {

struct ListingLine {
    std::string text;
    int sourceLine = 0; ///< in the main file; 0 for none
};
using Listing = std::vector<ListingLine>;

struct KernelListings {
    Listing ptx;
    Result<Listing> sass; ///< needs nvdisasm
};

/// Compiles one kernel of the analysis with line information. It needs no GPU.
Result<KernelListings> listKernel(const Analysis& analysis, const Function& kernel, const Project& project,
                                  const std::stop_token& stop);

/// These drop comments and debugging directives. Code that was inlined from a header belongs to its call.
Listing readPtxListing(const std::string& ptx, const std::string& mainPath);
Listing readSassListing(const std::string& disassembly, const std::string& mainPath);

} // namespace heddle
