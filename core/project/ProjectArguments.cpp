#include "ProjectArguments.h"

#include <QCommandLineParser>
#include <algorithm>

namespace heddle {

Result<Project> parseProjectArguments(QCommandLineParser& parser, const std::vector<std::string>& words)
{
    Project project;
    const auto separator = std::ranges::find(words, "--");
    if (separator != words.end())
        project.programArguments.assign(separator + 1, words.end());

    QStringList own;
    for (auto word = words.begin(); word != separator; ++word) {
        // With one dash, Qt would read nvcc's -std as -s -t -d.
        const bool isStandard = (*word == "-std" || word->starts_with("-std=")) && !own.endsWith("--nvcc-flags");
        own << QString::fromStdString(isStandard ? '-' + *word : *word);
    }
    for (const char* name : {"I", "D", "std", "nvcc-flags"})
        parser.addOption({name, {}, "value"});
    if (!parser.parse(own))
        return Error{parser.errorText().toStdString()};

    for (const auto& [name, prefix] : {std::pair{"I", "-I"}, {"D", "-D"}, {"std", "-std="}}) {
        for (const QString& value : parser.values(name))
            project.compilerFlags.push_back(prefix + value.toStdString());
    }
    if (parser.isSet("nvcc-flags"))
        project.nvccFlags = parser.value("nvcc-flags").toStdString();
    return project;
}

} // namespace heddle
