#pragma once

#include <string>
#include <vector>

namespace heddle::test {

/// A CUDA program with one kernel `kSEED` and one launch site for each seed, in order. It runs each at a few sizes,
/// and prints a hash of every array afterwards. A kernel depends on its seed alone.
std::string randomProgram(const std::vector<int>& seeds);

} // namespace heddle::test
