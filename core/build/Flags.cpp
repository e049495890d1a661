#include "Flags.h"

#include "OlderCode.h"
#include "analysis/support/Text.h"

#include <QProcess>
#include <QRegularExpression>
#include <algorithm>

namespace heddle {

namespace {

struct Option {
    std::string_view shortName;
    std::string_view longName;
    bool takesValue = true;
};

constexpr std::array<Option, 17> knownOptions{{{"-I", "--include-path"},
                                               {"-D", "--define-macro"},
                                               {"-U", "--undefine-macro"},
                                               {"-isystem", "--system-include"},
                                               {"-include", "--pre-include"},
                                               {"-std", "--std"},
                                               {"-arch", "--gpu-architecture"},
                                               {"-gencode", "--generate-code"},
                                               {"-Xcompiler", "--compiler-options"},
                                               {"-Xptxas", "--ptxas-options"},
                                               {"-fmad", "--fmad"},
                                               {"-ftz", "--ftz"},
                                               {"-prec-div", "--prec-div"},
                                               {"-prec-sqrt", "--prec-sqrt"},
                                               {"-maxrregcount", "--maxrregcount"},
                                               {"-use_fast_math", "--use_fast_math", false},
                                               {"-G", "--device-debug", false}}};

struct Flag {
    Option option;
    std::string value;
};

std::vector<Flag> readFlags(const Project& project)
{
    const std::vector<std::string> words = nvccFlagsOf(project);
    std::vector<Flag> flags;
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string& word = words[index];
        const std::string name = word.substr(0, word.find('='));
        const auto option = std::ranges::find_if(knownOptions, [&](const Option& known) {
            const bool joinsValue = known.takesValue && known.shortName.size() == 2;
            return name == known.shortName || name == known.longName
                || (joinsValue && word.starts_with(known.shortName));
        });
        if (option == knownOptions.end())
            continue;
        std::string value = name == option->shortName || name == option->longName
            ? word.substr(std::min(name.size() + 1, word.size()))
            : word.substr(2);
        if (option->takesValue && word == name && value.empty() && index + 1 < words.size())
            value = words[++index];
        flags.push_back({*option, value});
    }
    return flags;
}

/// nvcc reads a comma in these as the start of another value, unless a backslash escapes it.
void addPreprocessorFlags(const Flag& flag, std::vector<std::string>& flags)
{
    const std::string escaped = replacedAll(flag.value, "\\,", "\n");
    for (const std::string_view value : split(escaped, ','))
        flags.push_back(std::string(flag.option.shortName) + replacedAll(value, "\n", ","));
}

} // namespace

std::vector<std::string> givenFlagsOf(const Project& project)
{
    std::vector<std::string> flags;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(project.nvccFlags)))
        flags.push_back(word.toStdString());
    flags.insert(flags.end(), project.compilerFlags.begin(), project.compilerFlags.end());
    return flags;
}

std::vector<std::string> nvccFlagsOf(const Project& project)
{
    return withoutDroppedArchitectures(givenFlagsOf(project));
}

std::vector<std::string> clangFlagsOf(const Project& project)
{
    std::vector<std::string> flags;
    for (const Flag& flag : readFlags(project)) {
        const std::string_view name = flag.option.shortName;
        if (name == "-I" || name == "-D" || name == "-U" || name == "-isystem" || name == "-include")
            addPreprocessorFlags(flag, flags);
        else if (name == "-std")
            flags.push_back("-std=" + replacedAll(flag.value, "c++", "gnu++"));
    }
    return flags;
}

std::vector<std::string> nvrtcFlagsOf(const Project& project, const std::string& cudaRoot)
{
    std::vector<std::string> flags{"-default-device", "-w", "-I" + cudaRoot + "/include",
                                   "-I" + cudaRoot + "/include/cccl"};
    for (const Flag& flag : readFlags(project)) {
        const std::string_view name = flag.option.shortName;
        if (name == "-D" || name == "-U")
            addPreprocessorFlags(flag, flags);
        else if (!flag.option.takesValue)
            flags.emplace_back(flag.option.longName);
        else if (!name.starts_with("-i") && name != "-I" && name != "-arch" && name != "-gencode"
                 && name != "-Xcompiler")
            flags.push_back(std::string(flag.option.longName) + "=" + flag.value);
    }
    return flags;
}

int targetArchitectureOf(const Project& project, int deviceArchitecture)
{
    static const QRegularExpression numbered("(?:sm|compute)_(\\d+)");
    int best = 0;
    for (const Flag& flag : readFlags(project)) {
        if (flag.option.shortName != "-arch" && flag.option.shortName != "-gencode")
            continue;
        const QRegularExpressionMatch match = numbered.match(QString::fromStdString(flag.value));
        const int architecture = match.hasMatch() ? match.captured(1).toInt() : deviceArchitecture;
        if (best == 0 || (architecture <= deviceArchitecture && (architecture > best || best > deviceArchitecture)))
            best = architecture;
    }
    return best == 0 ? oldestArchitecture : best;
}

} // namespace heddle
