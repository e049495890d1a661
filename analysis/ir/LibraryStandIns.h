#pragma once

#include <set>
#include <string>
#include <string_view>

namespace heddle {

/// What kernels take from the C and C++ libraries, whose headers NVRTC cannot read. `words` are those of the code
/// that follows, and `includesCccl` says whether that includes a header built on libcu++.
std::string libraryStandIns(const std::set<std::string_view>& words, bool includesCccl);

} // namespace heddle
