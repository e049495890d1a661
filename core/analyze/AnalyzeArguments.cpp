#include "AnalyzeArguments.h"

#include <QCommandLineParser>
#include <algorithm>
#include <fmt/format.h>

namespace heddle {

std::optional<Dim3> parseShape(std::string_view text)
{
    const std::vector<std::string_view> sizes = split(text, 'x');
    Dim3 shape{0, 1, 1};
    for (size_t axis = 0; axis < std::min(sizes.size(), shape.size()); ++axis)
        shape[axis] = QByteArrayView(sizes[axis]).toByteArray().toUInt();
    return sizes.size() <= 3 && !std::ranges::contains(shape, 0) ? std::optional(shape) : std::nullopt;
}

Result<AnalyzeOptions> parseAnalyzeOptions(const QString& device, const QStringList& sizes,
                                           const std::optional<QString>& grid, const std::optional<QString>& block)
{
    AnalyzeOptions options{.device = device.toStdString()};
    for (const auto& [name, text, shape] :
         {std::tuple{"grid", grid, &options.grid}, {"block", block, &options.block}}) {
        if (text && !(*shape = parseShape(text->toStdString())))
            return Error{fmt::format("--{} takes sizes such as 256 or 32x8, not '{}'", name, text->toStdString())};
    }
    for (const QString& size : sizes) {
        bool isNumber = false;
        options.sizes[size.section('=', 0, 0).toStdString()] = size.section('=', 1).toLongLong(&isNumber);
        if (!isNumber)
            return Error{
                fmt::format("--size takes a name and a whole number, such as n=4096, not '{}'", size.toStdString())};
    }
    return options;
}

Result<AnalyzeOptions> parseLaunchOptions(const QCommandLineParser& given)
{
    const auto shape = [&](const char* name) {
        return given.isSet(name) ? std::optional(given.value(name)) : std::nullopt;
    };
    return parseAnalyzeOptions({}, given.values("size"), shape("grid"), shape("block"));
}

} // namespace heddle
