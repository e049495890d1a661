#pragma once

#include "Analyzer.h"

#include <QStringList>

class QCommandLineParser;

namespace heddle {

/// `256` or `32x8`.
std::optional<Dim3> parseShape(std::string_view text);

/// The options as users write them. Each of `sizes` is `NAME=VALUE`.
Result<AnalyzeOptions> parseAnalyzeOptions(const QString& device, const QStringList& sizes,
                                           const std::optional<QString>& grid, const std::optional<QString>& block);
/// The same from `--size`, `--grid` and `--block`, with no device.
Result<AnalyzeOptions> parseLaunchOptions(const QCommandLineParser& given);

} // namespace heddle
