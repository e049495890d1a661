#pragma once

#include "core/project/Project.h"

#include <QCommandLineParser>
#include <stop_token>

namespace heddle {

enum ExitStatus : uint8_t { Succeeded = 0, Failed = 1, Misused = 2 };

/// A command's parsed words.
struct Invocation {
    const QCommandLineParser& options;
    Project project; ///< with its file read, for commands that take one
    std::stop_token stop;

    std::string value(const char* option) const { return options.value(option).toStdString(); }
};

struct Command {
    std::string_view name;
    bool takesFile = true;
    bool takesInputs = false; ///< sizes, data and a launch for kernels without a `main`
    std::vector<const char*> valueOptions;
    std::vector<const char*> switches;
    int (*run)(const Invocation& invocation) = nullptr;
};

extern const Command analyzeCommand;
extern const Command rewriteCommand;
extern const Command tuneCommand;
extern const Command profileCommand;
extern const Command doctorCommand;

/// These print to standard error, and give the exit status.
int fail(const std::string& message);
int misuse(const std::string& message);

/// The value of an option that takes seconds, or `fallback` if it is not given.
Result<double> secondsOption(const Invocation& invocation, const char* name, double fallback);

/// Fails early if `-o` could not be written later.
Status checkWritable(const std::string& path);

} // namespace heddle
