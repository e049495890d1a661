#include "RunSetup.h"

#include <QProcess>
#include <QRegularExpression>
#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

std::string shellWord(const std::string& word)
{
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9_+,./:=@-]+"));
    return plain.match(QString::fromStdString(word)).hasMatch() ? word : "'" + replacedAll(word, "'", R"('\'')") + "'";
}

} // namespace

std::string tuneCommandOf(const RunSetup& setup)
{
    const auto& [project, analysis, tuning] = setup;
    std::vector<std::string> words{"heddle", "tune", project.path};
    words.insert(words.end(), project.compilerFlags.begin(), project.compilerFlags.end());
    const auto option = [&](const char* name, const auto& value, const auto& usual) {
        if (value != usual)
            words.insert(words.end(), {name, fmt::format("{}", value)});
    };
    option("--nvcc-flags", project.nvccFlags, Project().nvccFlags);
    option("--budget", tuning.budgetSeconds, TuneOptions().budgetSeconds);
    option("--kernel-timeout", tuning.kernelTimeoutSeconds, TuneOptions().kernelTimeoutSeconds);
    option("--only", fmt::format("{}", fmt::join(tuning.onlyRewrites, ",")), "");
    if (tuning.mayReorder)
        words.emplace_back("--reorder");
    if (!project.programArguments.empty())
        words.emplace_back("--");
    words.insert(words.end(), project.programArguments.begin(), project.programArguments.end());

    std::ranges::transform(words, words.begin(), shellWord);
    const std::string move = project.workingFolder.empty() ? "" : "cd " + shellWord(project.workingFolder) + " && ";
    return fmt::format("{}{}", move, fmt::join(words, " "));
}

QString joinWords(const std::vector<std::string>& words)
{
    QStringList line;
    for (const std::string& bytes : words) {
        const QString word = QString::fromStdString(bytes).replace('"', R"(""")");
        const bool needsQuotes = word.isEmpty() || std::ranges::any_of(word, [](QChar c) { return c.isSpace(); });
        line << (needsQuotes ? '"' + word + '"' : word);
    }
    return line.join(' ');
}

std::vector<std::string> splitWords(const QString& line)
{
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(line))
        words.push_back(word.toStdString());
    return words;
}

} // namespace heddle
