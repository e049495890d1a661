#pragma once

#include "core/analyze/Analyzer.h"
#include "core/search/Tune.h"

#include <QStringList>

namespace heddle {

/// All that the command line's options say about one program.
struct RunSetup {
    Project project;
    AnalyzeOptions analysis;
    TuneOptions tuning;
};

/// The shell command that tunes as `setup` says.
std::string tuneCommandOf(const RunSetup& setup);

/// Words as one line and back. Double quotes hold a word together, and three in a row stand for one.
QString joinWords(const std::vector<std::string>& words);
std::vector<std::string> splitWords(const QString& line);

} // namespace heddle
