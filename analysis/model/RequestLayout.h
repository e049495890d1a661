#pragma once

#include "Request.h"

#include <vector>

/// Where the lanes of one request land, for pictures.
namespace heddle {

struct TouchedSector {
    int64_t offset = 0;
    uint32_t usedBytes = 0; ///< one bit a byte
    LaneMask lanes = 0;
};

struct TouchedWord {
    int bank = 0;
    int depth = 0; ///< how many other words that bank serves before it
    LaneMask lanes = 0;
};

/// In rising order.
std::vector<TouchedSector> sectorsOf(const Request& request);
std::vector<TouchedWord> wordsOf(const Request& request);
/// The share of the sectors' bytes that some lane uses.
double usedShareOf(const std::vector<TouchedSector>& sectors);

} // namespace heddle
