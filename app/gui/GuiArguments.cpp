#include "GuiArguments.h"

#include <QCommandLineParser>
#include <algorithm>

namespace heddle {

const char* const guiUsage = R"(usage: heddle-gui [FILE] [OPTIONS] [-- PROGRAM ARGS]

  -I FOLDER, -D NAME[=VALUE], -std=STANDARD   as for nvcc
  --nvcc-flags "FLAGS"                        the rest of nvcc's flags (default: -O2 -arch=native)
  --screenshot OUT.png                        save the window once its analysis is done, and exit
  -h, --help                                  show this
)";

Result<GuiArguments> parseGuiArguments(const std::vector<std::string>& words)
{
    GuiArguments arguments;
    const auto separator = std::ranges::find(words, "--");
    if (separator != words.end())
        arguments.settings.programArguments.assign(separator + 1, words.end());

    QStringList own;
    for (auto word = words.begin(); word != separator; ++word) {
        // With one dash, Qt would read nvcc's -std as -s -t -d.
        const bool isStandard = (*word == "-std" || word->starts_with("-std=")) && !own.endsWith("--nvcc-flags");
        own << QString::fromStdString(isStandard ? '-' + *word : *word);
    }

    QCommandLineParser parser;
    for (const char* name : {"I", "D", "std", "nvcc-flags", "screenshot"})
        parser.addOption({name, {}, "value"});
    parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
    if (!parser.parse(own))
        return Error{parser.errorText().toStdString()};
    if (parser.positionalArguments().size() > 1)
        return Error{"Only one file can be opened. The program's own arguments go after --."};
    if (parser.isSet("screenshot") && parser.value("screenshot").isEmpty())
        return Error{"--screenshot needs a file name."};

    for (const auto& [name, prefix] : {std::pair{"I", "-I"}, {"D", "-D"}, {"std", "-std="}}) {
        for (const QString& value : parser.values(name))
            arguments.settings.compilerFlags.push_back(prefix + value.toStdString());
    }
    if (parser.isSet("nvcc-flags"))
        arguments.settings.nvccFlags = parser.value("nvcc-flags").toStdString();
    arguments.file = parser.positionalArguments().value(0);
    arguments.screenshot = parser.value("screenshot");
    arguments.wantsHelp = parser.isSet("help");
    return arguments;
}

} // namespace heddle
