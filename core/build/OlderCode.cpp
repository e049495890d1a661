#include "OlderCode.h"

#include "Flags.h"
#include "analysis/frontend/RemovedCalls.h"
#include "analysis/support/SourceFile.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace heddle {

namespace {

/// `-arch sm_35` becomes `-arch=sm_35`, so that one word can be kept or dropped.
std::vector<std::string> withJoinedArchitectures(const std::vector<std::string>& flags)
{
    static const QRegularExpression option("^--?(arch|code|gencode|gpu-architecture|gpu-code|generate-code)$");
    std::vector<std::string> joined;
    for (const std::string& flag : flags) {
        if (!joined.empty() && option.match(QString::fromStdString(joined.back())).hasMatch())
            joined.back() += "=" + flag;
        else
            joined.push_back(flag);
    }
    return joined;
}

/// The first architecture that a flag names, or 0.
int architectureIn(const std::string& flag)
{
    static const QRegularExpression named("^--?(?:arch|code|gencode|gpu-\\w+|generate-code)=.*?(?:sm|compute)_(\\d+)");
    return named.match(QString::fromStdString(flag)).captured(1).toInt();
}

bool isDropped(const std::string& flag)
{
    return architectureIn(flag) > 0 && architectureIn(flag) < oldestArchitecture;
}

} // namespace

std::vector<std::string> withoutDroppedArchitectures(const std::vector<std::string>& flags)
{
    std::vector<std::string> kept = withJoinedArchitectures(flags);
    if (std::erase_if(kept, isDropped) == 0)
        return flags;
    const auto choosesArchitecture = [](const std::string& flag) {
        return flag.starts_with("-arch=") || flag.starts_with("--gpu-architecture=") || flag.contains("arch=compute_");
    };
    if (std::ranges::none_of(kept, choosesArchitecture)) {
        // nvcc takes `-code` only beside a virtual `-arch`.
        std::erase_if(kept, [](const std::string& flag) { return architectureIn(flag) > 0; });
        kept.emplace_back("-arch=native");
    }
    return kept;
}

std::vector<std::string> olderCodeNotesOf(const Project& project)
{
    std::vector<std::string> notes;
    for (const std::string& flag : withJoinedArchitectures(givenFlagsOf(project))) {
        if (isDropped(flag))
            notes.push_back(
                fmt::format("{}: note: CUDA 13 cannot build for '{}', so that flag is left out", project.path, flag));
    }
    const SourceFile file(project.path, project.text);
    for (const RemovedCall& call : removedCalls()) {
        const QRegularExpression use(QString("\\b%1\\s*\\(").arg(QLatin1String(call.name)));
        const auto at = int(use.match(QLatin1String(project.text)).capturedStart());
        if (at >= 0) {
            notes.push_back(
                fmt::format("{}: note: CUDA 13 has removed '{}'. Heddle calls '{}' for it; your own build must too",
                            SourceRange{&file, at, at}.place(), call.name, call.successor));
        }
    }
    return notes;
}

} // namespace heddle
