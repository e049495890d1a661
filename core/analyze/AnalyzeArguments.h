#pragma once

#include "Analyzer.h"

#include <QStringList>

namespace heddle {

/// `256` or `32x8`.
std::optional<Dim3> parseShape(std::string_view text);

/// The options as users write them. Each of `sizes` is `NAME=VALUE`.
Result<AnalyzeOptions> parseAnalyzeOptions(const QString& device, const QStringList& sizes,
                                           const std::optional<QString>& grid, const std::optional<QString>& block);

} // namespace heddle
