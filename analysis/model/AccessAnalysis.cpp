#include "AccessAnalysis.h"

namespace heddle {

std::optional<double> RequestTotals::perRequest() const
{
    return transactions && requests > 0 ? std::optional(*transactions / requests) : std::nullopt;
}

std::string_view toString(MemorySpace space)
{
    constexpr std::string_view names[] = {"unknown", "global",   "shared",         "constant",
                                          "local",   "register", "read-only cache"};
    return names[size_t(space)];
}

std::string_view toString(Access::Kind kind)
{
    constexpr std::string_view names[] = {"load", "store", "atomic"};
    return names[size_t(kind)];
}

std::string_view toString(AccessAnalysis::Pattern pattern)
{
    constexpr std::string_view names[] = {"unknown", "not reached",   "broadcast",     "coalesced",  "misaligned",
                                          "strided", "conflict-free", "bank conflict", "serialized", "indexed"};
    return names[size_t(pattern)];
}

} // namespace heddle
