#pragma once

namespace heddle {

/// What ptxas says of one compiled kernel.
struct CompilerReport {
    int registers = 0;
    int sharedBytes = 0; ///< static shared memory
    int stackBytes = 0;
    int spillBytes = 0; ///< spill stores
};

} // namespace heddle
