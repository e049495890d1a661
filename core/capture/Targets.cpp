#include "Targets.h"

#include "analysis/ir/KernelFacts.h"

#include <QFileInfo>
#include <algorithm>

namespace heddle {

namespace {

constexpr size_t maxSnapshotsPerTarget = 3;

/// `k` of `void a::k<float>(int)`.
std::string unqualifiedName(const std::string& demangledName)
{
    const std::string name = replacedAll(demangledName, "(anonymous namespace)", "");
    const std::vector<std::string_view> words = wordsIn(std::string_view(name).substr(0, name.find_first_of("<(")));
    return words.empty() ? "" : std::string(words.back());
}

int lineAfterEdits(const SourceFile& file, int offset, const std::vector<TextEdit>& edits)
{
    int line = file.lineOf(offset);
    for (const TextEdit& edit : edits) {
        if (edit.end <= offset)
            line += int(std::ranges::count(edit.text, '\n')) - (file.lineOf(edit.end) - file.lineOf(edit.begin));
    }
    return line;
}

bool isOnLine(const LaunchSite& site, int line, const std::vector<TextEdit>& edits = {})
{
    const SourceRange& range = site.launch->range;
    return range && line >= lineAfterEdits(*range.file, range.begin, edits)
        && line <= lineAfterEdits(*range.file, range.end, edits);
}

/// The one site that the innermost telling line belongs to, or null.
const LaunchSite* siteAt(const std::vector<const LaunchSite*>& sites, const std::vector<int>& lines)
{
    for (const int line : lines) {
        const auto holdsLine = [&](const LaunchSite* site) { return isOnLine(*site, line); };
        if (const auto count = std::ranges::count_if(sites, holdsLine); count > 0)
            return count == 1 ? *std::ranges::find_if(sites, holdsLine) : nullptr;
    }
    return nullptr;
}

} // namespace

CaptureRequest captureRequestFor(const Program& program, double kernelTimeoutSeconds)
{
    CaptureRequest request{.kernelTimeoutSeconds = kernelTimeoutSeconds};
    for (const Function* kernel : program.kernels) {
        const KernelFacts facts = deriveFacts(*kernel, kernel->body);
        const auto isUnknown = [](const Access& access) { return access.root.kind == Root::Kind::Unknown; };
        WantedKernel wanted{demangled(kernel->symbol), program.sitesOf(*kernel).size() > 1,
                            std::ranges::any_of(facts.accesses, isUnknown)};
        for (const VariablePtr& variable : facts.deviceVariables) {
            if (!variable->symbol.empty())
                wanted.variables.push_back(variable->symbol);
        }
        if (!program.sitesOf(*kernel).empty())
            request.kernels.push_back(std::move(wanted));
    }
    return request;
}

std::vector<std::vector<int>> callerLinesOf(const Capture& capture, const ProgramBuild& build,
                                            const std::stop_token& stop)
{
    std::map<uint64_t, std::vector<int>> linesAt;
    QByteArray questions;
    for (const LaunchGroup& group : capture.groups) {
        // A return address lies just past its call.
        for (const uint64_t caller : group.callers)
            questions += QByteArray::number(qulonglong(caller - 1), 16) + '\n';
    }
    if (!questions.isEmpty()) {
        ChildProcess resolver;
        resolver.launch("addr2line", {"--addresses", "--inlines", "--exe", build.executable()});
        resolver.write(questions);
        resolver.closeWriteChannel();
        const QByteArray source = QFile::encodeName(QFileInfo(build.source()).fileName()) + ':';
        std::vector<int>* lines = nullptr;
        for (const QByteArray& answer : resolver.awaitExit(stop) ? resolver.readAll().split('\n') : QByteArrayList()) {
            if (answer.startsWith("0x"))
                (lines = &linesAt[answer.toULongLong(nullptr, 16) + 1])->clear();
            else if (const qsizetype at = answer.lastIndexOf(source); lines && at >= 0)
                lines->push_back(answer.mid(at + source.size()).split(' ').front().toInt());
        }
    }

    std::vector<std::vector<int>> result;
    for (const LaunchGroup& group : capture.groups) {
        std::vector<int>& lines = result.emplace_back();
        for (const uint64_t caller : group.callers)
            std::ranges::copy(linesAt[caller], std::back_inserter(lines));
    }
    return result;
}

std::vector<Target> findTargets(const Program& program, const Capture& capture,
                                const std::vector<std::vector<int>>& callerLines)
{
    std::vector<Target> targets;
    for (const Function* kernel : program.kernels) {
        const std::vector<const LaunchSite*> sites = program.sitesOf(*kernel);
        const std::string name = demangled(kernel->symbol);
        std::map<size_t, const LaunchSite*> siteOfGroup;
        for (size_t index = 0; index < capture.groups.size() && !sites.empty(); ++index) {
            if (capture.groups[index].kernel == name && capture.groups[index].launches > 0)
                siteOfGroup[index] = siteAt(sites, callerLines[index]);
        }
        const bool areToldApart =
            std::ranges::all_of(siteOfGroup, [](const auto& entry) { return entry.second != nullptr; });

        for (const auto& [index, site] : siteOfGroup) {
            const std::vector<const LaunchSite*> own = areToldApart ? std::vector{site} : sites;
            const auto known = std::ranges::find(targets, own, &Target::sites);
            Target& target =
                known == targets.end() ? targets.emplace_back(Target{own, own.size() < sites.size()}) : *known;
            const LaunchGroup& group = capture.groups[index];
            target.launches += group.launches;
            target.totalMs += group.totalMs;
            target.problem = group.problem;
            std::ranges::copy(group.snapshots, std::back_inserter(target.snapshots));
        }
    }
    for (Target& target : targets) {
        std::ranges::stable_sort(target.snapshots, std::greater(), &Snapshot::representedMs);
        target.snapshots.resize(std::min(target.snapshots.size(), maxSnapshotsPerTarget));
    }
    std::ranges::stable_sort(targets, std::greater(), &Target::totalMs);
    return targets;
}

TimeInExport timeInExport(const Target& target, const std::vector<std::string>& tunedNames,
                          const std::vector<TextEdit>& edits, const Capture& capture,
                          const std::vector<std::vector<int>>& callerLines)
{
    const std::string original = demangled(target.kernel().symbol);
    TimeInExport time;
    for (size_t index = 0; index < capture.groups.size(); ++index) {
        const LaunchGroup& group = capture.groups[index];
        const std::string name = unqualifiedName(group.kernel);
        const bool isTuned = std::ranges::contains(tunedNames, name);
        const bool isFromSite = std::ranges::any_of(callerLines[index], [&](int line) {
            return std::ranges::any_of(target.sites,
                                       [&](const LaunchSite* site) { return isOnLine(*site, line, edits); });
        });
        if ((isTuned || group.kernel == original)
            && (isFromSite || (group.kernel == original && !target.sharesKernel))) {
            time.totalMs += group.totalMs;
            time.tunedLaunches += isTuned ? group.launches : 0;
        }
    }
    return time;
}

} // namespace heddle
