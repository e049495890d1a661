#pragma once

#include "core/search/Tune.h"

namespace heddle {

/// The plan of the one variant that benchmarkEdit() reports.
constexpr std::string_view editPlan = "edit";

/// Builds the project and `editedText`, compares their results, and times whole runs of the two in turn.
/// The report has one site for all kernels. Of `options`, the budget and the timeout count. It blocks as tune() does.
Result<TuneReport> benchmarkEdit(const Project& project, const std::string& editedText, const TuneOptions& options,
                                 const TuneObserver& observer, const std::stop_token& stop);

/// The same on a GPU that is known to be there, and has this name.
Result<TuneReport> benchmarkEditOn(const std::string& device, const Project& project, const std::string& editedText,
                                   const TuneOptions& options, const TuneObserver& observer,
                                   const std::stop_token& stop);

} // namespace heddle
