#pragma once

#include "analysis/support/SourceFile.h"

#include <cstdint>

namespace heddle {

struct Finding {
    enum class Severity : uint8_t { Note, Warning, Error };

    std::string id;
    Severity severity = Severity::Warning;
    SourceRange range;
    std::string message; ///< the cause
    std::string cost;
    std::string remedy;
};

/// The path of a finding's help page, from the root of the checkout.
inline std::string helpPageOf(const std::string& id)
{
    return "docs/findings/" + id + ".md";
}

} // namespace heddle
