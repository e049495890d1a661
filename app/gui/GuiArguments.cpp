#include "GuiArguments.h"

#include "core/project/ProjectArguments.h"

#include <QCommandLineParser>

namespace heddle {

const char* const guiUsage = R"(usage: heddle-gui [FILE] [OPTIONS] [-- PROGRAM ARGS]

FILE is CUDA source, a .heddle report or a .lesson.

  -I FOLDER, -D NAME[=VALUE], -std=STANDARD   as for nvcc
  --nvcc-flags "FLAGS"                        the rest of nvcc's flags (default: -O2 -arch=native)
  --screenshot OUT.png                        save the window once its analysis is done, and exit
  -h, --help                                  show this
)";

Result<GuiArguments> parseGuiArguments(const std::vector<std::string>& words)
{
    QCommandLineParser parser;
    parser.addOption({"screenshot", {}, "value"});
    parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
    const Result<Project> settings = parseProjectArguments(parser, words);
    if (!settings)
        return settings.error();
    if (parser.positionalArguments().size() > 1)
        return Error{"Only one file can be opened. The program's own arguments go after --."};
    if (parser.isSet("screenshot") && parser.value("screenshot").isEmpty())
        return Error{"--screenshot needs a file name."};

    return GuiArguments{.file = parser.positionalArguments().value(0),
                        .screenshot = parser.value("screenshot"),
                        .settings = *settings,
                        .wantsHelp = parser.isSet("help")};
}

} // namespace heddle
