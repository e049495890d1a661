#include "Command.h"

#include <QFileInfo>
#include <fmt/format.h>

namespace heddle {

int fail(const std::string& message)
{
    // A message that opens with its place stays as editors expect it.
    const std::string_view firstWord = std::string_view(message).substr(0, message.find(": "));
    const bool hasPlace = firstWord.size() < message.size() && firstWord.contains(':') && !firstWord.contains('\n');
    fmt::print(stderr, "{}{}\n", hasPlace ? "" : "heddle: ", message);
    return Failed;
}

int misuse(const std::string& message)
{
    fmt::print(stderr, "heddle: {}\nTry 'heddle --help'.\n", message);
    return Misused;
}

Result<double> secondsOption(const Invocation& invocation, const char* name, double fallback)
{
    constexpr double maxSeconds = 1e6;
    const double seconds = invocation.options.isSet(name) ? invocation.options.value(name).toDouble() : fallback;
    if (!(seconds > 0 && seconds <= maxSeconds))
        return Error{fmt::format("--{} takes a positive number of seconds, not '{}'", name, invocation.value(name))};
    return seconds;
}

Status checkWritable(const std::string& path)
{
    const QFileInfo file(QString::fromStdString(path));
    if (file.isDir() || !(file.exists() ? file : QFileInfo(file.absolutePath())).isWritable())
        return Error{path + ": cannot be written"};
    return Done{};
}

} // namespace heddle
