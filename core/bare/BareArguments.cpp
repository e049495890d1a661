#include "BareArguments.h"

#include "Npy.h"
#include "core/analyze/AnalyzeArguments.h"

#include <QCommandLineParser>
#include <cmath>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr int64_t maxCount = int64_t{1} << 40;

Result<BufferContents> contentsFrom(const QString& text)
{
    if (text.endsWith(".npy", Qt::CaseInsensitive))
        return npyContentsOf(text.toStdString());
    bool hasLow = false;
    bool hasHigh = false;
    const BufferContents contents{text.section("..", 0, 0).toDouble(&hasLow),
                                  text.section("..", text.contains("..") ? 1 : 0).toDouble(&hasHigh)};
    if (!hasLow || !hasHigh || !std::isfinite(contents.high - contents.low) || contents.low > contents.high)
        return Error{
            fmt::format("--data takes NAME=FILE.npy, NAME=LOW..HIGH or NAME=NUMBER, not '{}'", text.toStdString())};
    return contents;
}

} // namespace

Result<BareInputs> parseBareInputs(const QCommandLineParser& options)
{
    const Result<AnalyzeOptions> launch = parseLaunchOptions(options);
    if (!launch)
        return launch.error();
    BareInputs inputs{.sizes = launch->sizes, .grid = launch->grid, .block = launch->block};
    const auto nameIn = [](const QString& word) { return word.section('=', 0, 0).toStdString(); };
    for (const QString& word : options.values("count")) {
        const int64_t count = inputs.counts[nameIn(word)] = word.section('=', 1).toLongLong();
        if (count < 1 || count > maxCount)
            return Error{fmt::format("--count takes a name and a number of elements, such as x=4096, not '{}'",
                                     word.toStdString())};
    }
    for (const QString& word : options.values("data")) {
        const Result<BufferContents> contents = contentsFrom(word.section('=', 1));
        if (!contents)
            return contents.error();
        inputs.contents[nameIn(word)] = *contents;
    }
    return inputs;
}

} // namespace heddle
