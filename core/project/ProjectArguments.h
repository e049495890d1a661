#pragma once

#include "Project.h"

class QCommandLineParser;

namespace heddle {

/// Adds the options that say how a program is built to `parser`, and parses `words`, which are all of argv.
/// Gives a project with its flags and, from after `--`, its arguments. The file is left to the caller.
Result<Project> parseProjectArguments(QCommandLineParser& parser, const std::vector<std::string>& words);

} // namespace heddle
