#pragma once

#include "analysis/bare/BareInputs.h"
#include "analysis/support/Result.h"

class QCommandLineParser;

namespace heddle {

/// From the options `--size`, `--count`, `--data`, `--grid` and `--block`, which the parser must know.
Result<BareInputs> parseBareInputs(const QCommandLineParser& options);

} // namespace heddle
