#pragma once

#include "core/analyze/Analyzer.h"

namespace heddle {

/// Tables for each kernel, with findings and suggestions in the form of a compiler's messages.
std::string toText(const Analysis& analysis);
/// The format is described in docs/analysis.md.
std::string toJson(const Analysis& analysis);
/// SARIF 2.1.0, for editors and code review.
std::string toSarif(const Analysis& analysis);

} // namespace heddle
