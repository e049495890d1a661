#include "AnalysisReport.h"
#include "AnalysisWords.h"

#include <QStringList>
#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr qsizetype maxCellWidth = 44;
constexpr size_t maxListedDependences = 4;

using Row = std::vector<std::string>;

std::string messageLine(const SourceRange& range, std::string_view level, std::string_view message)
{
    return fmt::format("{}{}{}: {}\n", range.place(), range ? ": " : "", level, fromSource(message).toStdString());
}

std::string labelled(std::string_view label, std::string_view text)
{
    return fmt::format("  {:<11}{}\n", label, fromSource(text).toStdString());
}

std::string table(const std::vector<Row>& rows)
{
    std::vector<qsizetype> widths(rows.front().size());
    for (const Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::clamp(fromSource(row[column]).size(), widths[column], maxCellWidth);
    }
    QString text;
    for (const Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            QString cell = fromSource(row[column]);
            if (cell.size() > maxCellWidth)
                cell = cell.left(maxCellWidth - 3) + "...";
            text += "  " + (column + 1 < row.size() ? cell.leftJustified(widths[column]) : cell);
        }
        text += '\n';
    }
    return text.toStdString();
}

std::string_view remarkOn(Basis basis)
{
    constexpr std::string_view remarks[] = {" (compiler)", "", " (given)", " (assumed)", " (assumed)"};
    return remarks[size_t(basis)];
}

std::string launchText(const LaunchSetting& launch)
{
    std::string text = fmt::format("grid {}{}, block {}{}", toString(launch.grid.value), remarkOn(launch.grid.basis),
                                   toString(launch.block.value), remarkOn(launch.block.basis));
    for (const Argument& argument : launch.arguments) {
        if (argument.isSize())
            text += fmt::format(", {} = {}{}", argument.name, argument.value.integer, remarkOn(argument.basis));
    }
    return labelled("launch", text);
}

std::string occupancyText(const KernelAnalysis& kernel)
{
    constexpr std::string_view limiters[] = {"warp slots", "registers", "shared memory", "block slots"};
    const Occupancy& occupancy = kernel.occupancy;
    std::string resources =
        fmt::format("{} registers{}, {} B shared{}", occupancy.registers.value, remarkOn(occupancy.registers.basis),
                    occupancy.staticSharedBytes.value, remarkOn(occupancy.staticSharedBytes.basis));
    if (const Given<int64_t>& dynamic = kernel.launch.dynamicSharedBytes; dynamic.value > 0)
        resources += fmt::format(" and {} B dynamic{}", dynamic.value, remarkOn(dynamic.basis));
    if (kernel.compiled && kernel.compiled->stackBytes > 0)
        resources += fmt::format(", {} B local (compiler)", kernel.compiled->stackBytes);
    const std::string extent = occupancy.waves >= 1
        ? fmt::format("{:.1f} waves, whose tail leaves {:.0f}% of the block slots idle", occupancy.waves,
                      occupancy.tailFraction * 100)
        : fmt::format("{:.2g} of one wave, on {} multiprocessors", occupancy.waves, occupancy.busyMultiprocessors);
    return labelled("resources", resources)
        + labelled("occupancy",
                   fmt::format("{:.0f}%, limited by {}; {}", occupancy.theoretical.fraction * 100,
                               limiters[size_t(occupancy.theoretical.limiter)], extent));
}

Row rowOf(const AccessAnalysis& access)
{
    std::string cost = "?";
    if (access.sectorsPerRequest)
        cost = fmt::format("{:.3g} sectors, best {:.3g}", *access.sectorsPerRequest, *access.idealSectorsPerRequest);
    else if (access.wavefrontsPerRequest)
        cost = fmt::format("{:.3g} wavefronts, best {:.3g}", *access.wavefrontsPerRequest,
                           *access.idealWavefrontsPerRequest);
    else if (access.pattern != AccessAnalysis::Pattern::Unknown)
        cost = "-";
    return {std::to_string(access.range.line()),
            access.text,
            fmt::format("{} {}", toString(access.space), toString(access.kind)),
            access.laneStrideBytes ? fmt::format("{} B", *access.laneStrideBytes) : "?",
            cost,
            access.inBlock ? fmt::format("{:.{}f}x", access.inBlock->reuse, access.inBlock->reuse < 10 ? 1 : 0) : "?",
            std::string(toString(access.pattern))};
}

std::string accessTable(const KernelAnalysis& kernel)
{
    std::vector<Row> rows{{"line", "access", "kind", "lane stride", "a request", "block reuse", "pattern"}};
    for (const AccessAnalysis& access : kernel.accesses) {
        Row row = rowOf(access);
        if (!std::ranges::contains(rows, row))
            rows.push_back(std::move(row));
    }
    return kernel.accesses.empty() ? std::string() : "\n" + table(rows) + "\n";
}

std::string dependenceText(const KernelAnalysis& kernel)
{
    std::vector<std::string> phrases;
    for (const Dependence& dependence : kernel.dependences) {
        const AccessAnalysis& write = kernel.accesses[dependence.write];
        if (!dependence.isFound || write.space != MemorySpace::Global)
            continue;
        const std::string phrase = dependence.between == Dependence::Between::Threads
            ? fmt::format("'{}' between threads", write.array)
            : fmt::format("'{}' between iterations of the loop on line {}", write.array, dependence.loop.line());
        if (phrases.size() < maxListedDependences && !std::ranges::contains(phrases, phrase))
            phrases.push_back(phrase);
    }
    return phrases.empty() ? std::string() : labelled("depends", fmt::format("{}", fmt::join(phrases, "; ")));
}

std::string adviceText(const KernelAnalysis& kernel)
{
    const auto gainOf = [](double gain) { return gain < 1.05 ? "little gain" : fmt::format("about {:.1f}x", gain); };
    std::string text;
    for (const Placement& placement : kernel.placements) {
        if (placement.advised != placement.present) {
            text += labelled(text.empty() ? "advice" : "",
                             fmt::format("'{}' -> {} ({}): {}", placement.array, toString(placement.advised),
                                         gainOf(placement.gain), placement.reason));
        }
    }
    if (const ShapeAdvice& shape = kernel.shape; shape.isChange) {
        text += labelled(text.empty() ? "advice" : "",
                         fmt::format("block {}{} ({}): {}", toString(shape.block),
                                     shape.swapsAxes ? " with x and y swapped" : "", gainOf(shape.gain), shape.reason));
    }
    return text;
}

std::string findingText(const Finding& finding)
{
    return messageLine(finding.range, wordFor(finding.severity), fmt::format("{} [{}]", finding.message, finding.id))
        + labelled("cost", finding.cost) + labelled("remedy", finding.remedy);
}

std::string suggestionText(const Suggestion& suggestion)
{
    const SourceRange range = suggestion.range || !suggestion.site ? suggestion.range : suggestion.site->launch->range;
    const std::string_view offer = suggestion.isPredictedToGain ? "suggested" : "offered";
    return messageLine(range, "note",
                       fmt::format("{} rewrite '{}': {}", suggestion.isOffered ? offer : "refused", suggestion.rewrite,
                                   suggestion.text));
}

} // namespace

std::string toText(const Analysis& analysis)
{
    const Program& program = *analysis.program;
    std::string text;
    for (const Diagnostic& error : program.errors)
        text += messageLine(error.range, "error", error.message);
    if (!program.errors.empty())
        return text;
    for (const Diagnostic& note : program.notes)
        text += messageLine(note.range, "note", note.message);

    size_t findings = 0;
    for (const KernelAnalysis& kernel : analysis.kernels) {
        const Function& function = *kernel.kernel;
        text +=
            messageLine(function.nameRange ? function.nameRange : function.range, "kernel", function.qualifiedName());
        text += launchText(kernel.launch) + occupancyText(kernel) + accessTable(kernel) + dependenceText(kernel)
            + adviceText(kernel);
        if (!text.ends_with("\n\n"))
            text += '\n';
        for (const Finding& finding : kernel.findings)
            text += findingText(finding);
        for (const Suggestion& suggestion : analysis.suggestions) {
            if (suggestion.site && suggestion.site->kernel == &function)
                text += suggestionText(suggestion);
        }
        if (!text.ends_with("\n\n"))
            text += '\n';
        findings += kernel.findings.size();
    }
    const auto counted = [](size_t count, std::string_view noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    return text
        + fmt::format("{}, {}. Figures are predicted for {}, except those marked (compiler), (given) or (assumed).\n",
                      counted(analysis.kernels.size(), "kernel"), counted(findings, "finding"), analysis.deviceName);
}

} // namespace heddle
