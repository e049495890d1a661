#pragma once

#include "Table.h"
#include "TuneReport.h"
#include "analysis/support/Dim3.h"

#include <optional>

/// What tables, plots and pages say about measured variants.
namespace heddle {

struct Timing {
    double medianMs = 0;
    double minMs = 0;
    double maxMs = 0;
};

/// One variant among those of its site.
struct Standing {
    size_t variant = 0; ///< index into SiteReport::variants
    std::optional<Timing> timing; ///< only if it was timed and its results are right
    std::optional<double> speedup; ///< over the original
};

/// The fastest first, the original among them, and then those that are not ranked.
std::vector<Standing> standingsOf(const SiteReport& site);
/// The variant with this plan, or null. The original's plan is empty.
const VariantResult* findVariant(const SiteReport& site, const std::string& plan);

/// For each block shape that was tried, the fastest variant that has it. Shapes that differ only in z count as one.
std::vector<std::pair<Dim3, Standing>> bestByBlockShape(const SiteReport& site, const std::vector<Standing>& standings);

/// At least three significant digits and the unit, never an exponent.
QString formatMs(double ms);
QString formatGain(double factor);
/// To three digits, since predicted counts come from samples: `1.05 million`.
QString formatCount(double count);
/// The plan, or "original".
QString nameOf(const VariantResult& variant);
/// The kernel, and the line that launches it if that is known.
QString nameOfLaunch(const std::string& kernel, int line);
/// The time in kernels before and after, and the outcome of the final check.
QString summaryOf(const TuneReport& report);
/// How time, registers and shared memory change.
QString changesBetween(const VariantResult& original, const VariantResult& variant);

Table siteTable(const TuneReport& report);
Table variantTable(const std::vector<SiteReport>& sites, const std::string& device);

} // namespace heddle
