#include "Command.h"
#include "analysis/rewrites/Plan.h"
#include "core/bare/BareArguments.h"
#include "core/build/OlderCode.h"
#include "core/project/ProjectArguments.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <algorithm>
#include <csignal>
#include <fmt/format.h>
#include <thread>
#include <unistd.h>

using namespace heddle;

namespace {

constexpr std::string_view usage = R"(Heddle makes CUDA programs faster, with the same results.

  heddle [FILE]                       open the window
  heddle analyze FILE                 show accesses, occupancy, findings and suggestions; needs no GPU
      --device NAME                   predict for this card or sm_XX
      --size NAME=VALUE               give a kernel's parameter a value
      --grid XxYxZ, --block XxYxZ     give the launch
      --json, --sarif                 print for programs
      --no-compile                    skip register counts
  heddle rewrite FILE -o OUT          apply the rewrites that are predicted to gain; needs no GPU
      --apply ID[=SETTING],...        apply these instead
      --reorder                       allow rewrites that reorder floating-point arithmetic
      --device NAME
  heddle tune FILE [-- ARGUMENTS]     run the program, measure variants on its data, and keep the fastest
      -o OUT                          write the tuned source
      --report OUT.heddle             save the whole result, for the window
      --edit EDITED                   search nothing: check and time this edit of FILE against it
      --budget SECONDS                for the search (default 10)
      --kernel-timeout SECONDS        for one launch (default 20)
      --only ID,...                   try only these rewrites
      --reorder                       allow rewrites that reorder floating-point arithmetic
      --json
  heddle tune LESSON.lesson           measure what a lesson changes; --report records it
  heddle profile FILE [-- ARGUMENTS]  run the program, and show each kernel's counters, predictions and roofline
      --kernel NAME                   only this kernel
      --apply ID[=SETTING],...        also profile this variant
      --kernel-timeout SECONDS        for one launch (default 20)
      --json
  heddle doctor                       show what was found, what is missing, and how to get it
  heddle --help, heddle --version

For rewrite, tune and profile on kernels without a main, where Heddle's guess will not do:
  --size NAME=VALUE                            an integer parameter
  --count NAME=ELEMENTS                        the length of a buffer
  --data NAME=FILE.npy, NAME=LOW..HIGH         what a buffer holds; NAME=NUMBER for a floating-point parameter
  --grid XxYxZ, --block XxYxZ                  the launch

For any FILE:
  -I FOLDER, -D NAME[=VALUE], -std=STANDARD    as for nvcc
  --nvcc-flags "FLAGS"                         the rest of nvcc's flags (default: -O2 -arch=native)

)";

/// Turns the first Ctrl-C into a stop request, so that children and temporary files are cleaned up.
std::stop_token stopOnSignals()
{
    static std::stop_source source;
    sigset_t signalSet;
    sigemptyset(&signalSet);
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        sigaddset(&signalSet, number);
    pthread_sigmask(SIG_BLOCK, &signalSet, nullptr);
    std::thread([signalSet, stop = source]() mutable {
        int number = 0;
        while (sigwait(&signalSet, &number) == 0 && stop.request_stop()) {
        }
        _exit(Failed);
    }).detach();
    return source.get_token();
}

int openWindow(char** argv)
{
    std::string window = QFileInfo("/proc/self/exe").canonicalFilePath().toStdString() + "-gui";
    argv[0] = window.data();
    execv(window.c_str(), argv);
    return fail(window + ", the window, is not installed");
}

int run(const Command& command, const std::vector<std::string>& words, const std::stop_token& stop)
{
    const std::vector inputOptions{"size", "count", "data", "grid", "block"};
    QCommandLineParser parser;
    for (const char* name : command.valueOptions)
        parser.addOption({name, {}, "value"});
    for (const char* name : command.takesInputs ? inputOptions : std::vector<const char*>())
        parser.addOption({name, {}, "value"});
    for (const char* name : command.switches)
        parser.addOption(QCommandLineOption(name));
    Result<Project> project = parseProjectArguments(parser, words);
    if (!project)
        return misuse(project.error().message);
    const QStringList files = parser.positionalArguments();
    if (files.size() != (command.takesFile ? 1 : 0))
        return misuse(fmt::format("'{}' takes {}", command.name, command.takesFile ? "one file" : "no file"));
    if (command.takesFile) {
        project->path = files.front().toStdString();
        Result<std::string> text = readSource(project->path);
        if (!text)
            return fail(text.error().message);
        project->text = std::move(*text);
        for (const std::string& note : olderCodeNotesOf(*project))
            fmt::print(stderr, "{}\n", note);
    }
    if (command.takesInputs) {
        const Result<BareInputs> inputs = parseBareInputs(parser);
        if (!inputs)
            return misuse(inputs.error().message);
        project->inputs = *inputs;
    }
    return command.run({parser, std::move(*project), stop});
}

} // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto ownWords = std::ranges::subrange(words.begin(), std::ranges::find(words, "--"));
    if (std::ranges::count(ownWords, "--help") + std::ranges::count(ownWords, "-h") > 0) {
        std::vector<std::string_view> ids;
        std::ranges::transform(allRewrites(), std::back_inserter(ids), &Rewrite::id);
        fmt::print("{}Rewrites:\n  {}\n", usage, fmt::join(ids, " "));
        return Succeeded;
    }
    if (std::ranges::contains(ownWords, "--version")) {
        fmt::print("heddle {}\n", HEDDLE_VERSION);
        return Succeeded;
    }
    for (const Command* command : {&analyzeCommand, &rewriteCommand, &tuneCommand, &profileCommand, &doctorCommand}) {
        if (words.empty() || words.front() != command->name)
            continue;
        const std::stop_token stop = stopOnSignals();
        int programNameOnly = 1;
        // Qt complains of a locale that is not UTF-8, and then uses UTF-8 as Heddle wants.
        const QtMessageHandler handler =
            qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) { });
        const QCoreApplication application(programNameOnly, argv);
        qInstallMessageHandler(handler);
        return run(*command, words, stop);
    }
    const bool looksLikeCommand = !words.empty() && words.front().find_first_of("./-") == std::string::npos;
    if (looksLikeCommand && !QFileInfo::exists(QString::fromStdString(words.front())))
        return misuse("there is no command or file '" + words.front() + "'");
    return openWindow(argv);
}
