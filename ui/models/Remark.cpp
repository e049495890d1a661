#include "Remark.h"

#include "analysis/plans/UsableRewrites.h"
#include "analysis/rewrites/Plan.h"
#include "core/analyze/Recommendation.h"
#include "core/report/AnalysisWords.h"

#include <QFileInfo>
#include <QHash>
#include <QObject>
#include <algorithm>
#include <set>

namespace heddle::ui {

namespace {

using Kind = Remark::Kind;

Remark placed(Remark remark, const SourceRange& range, const Analysis& analysis, const Function* kernel = nullptr)
{
    QStringList place;
    if (kernel) {
        remark.kernel =
            int(std::ranges::find(analysis.kernels, kernel, &KernelAnalysis::kernel) - analysis.kernels.begin());
        remark.key = fromSource(kernel->qualifiedName());
        if (analysis.kernels.size() > 1)
            place << remark.key;
    }
    remark.key += ' ' + remark.title;

    if (range.file == &analysis.program->mainFile()) {
        remark.begin = range.begin;
        remark.end = range.end;
        place << QObject::tr("line %1").arg(range.line());
    } else if (range) {
        place << QFileInfo(fromSource(range.file->path())).fileName() + ':' + QString::number(range.line());
    }
    remark.place = place.join(", ");
    return remark;
}

Remark remarkOf(const Diagnostic& diagnostic, Kind kind, const QString& title, const Analysis& analysis)
{
    return placed({.kind = kind, .title = title, .text = fromSource(diagnostic.message)}, diagnostic.range, analysis);
}

Remark remarkOf(const Recommendation& advice, const Analysis& analysis)
{
    const Suggestion* suggestion = advice.suggestion;
    Remark remark{.kind = !advice.plan.empty()  ? Kind::Rewrite
                      : !advice.isChange        ? Kind::Stays
                      : advice.evidence.empty() ? Kind::Refusal
                                                : Kind::Advice,
                  .title = fromSource(advice.title),
                  .text = fromSource(advice.evidence),
                  .gain = advice.gain,
                  .site = suggestion ? int(suggestion->site - analysis.program->sites.data()) : -1,
                  .plan = advice.plan,
                  .tuneOptions = {.onlyRewrites = advice.rewritesToTry, .onlyKernel = advice.kernel->qualifiedName()}};
    QString& change = advice.evidence.empty() ? remark.text : remark.remedy;
    if (advice.reorders && advice.plan.empty())
        change = QObject::tr("Not offered: it reorders floating-point arithmetic, which the run set-up does not allow");
    else if (advice.reorders)
        change = QObject::tr("%1; this changes the last bits of results").arg(fromSource(suggestion->text));
    else if (suggestion && suggestion->isOffered)
        change = fromSource(suggestion->text);
    else if (suggestion)
        change = QObject::tr("Not offered: %1 (line %2)")
                     .arg(fromSource(suggestion->text), QString::number(suggestion->range.line()));
    else if (advice.isChange)
        change = QObject::tr("No rewrite does this here. Edit the source, and benchmark your edit.");
    return placed(remark, advice.range, analysis, advice.kernel);
}

Remark remarkOf(const Finding& finding, const Function* kernel, const Analysis& analysis)
{
    const QString words = fromSource(finding.id).replace('-', ' ');
    const Kind kind = finding.severity == Finding::Severity::Error ? Kind::Error
        : finding.severity == Finding::Severity::Warning           ? Kind::Warning
                                                                   : Kind::Note;
    return placed({.kind = kind,
                   .title = words.left(1).toUpper() + words.mid(1),
                   .text = fromSource(finding.message),
                   .cost = fromSource(finding.cost),
                   .remedy = fromSource(finding.remedy),
                   .findingId = fromSource(finding.id)},
                  finding.range, analysis, kernel);
}

QList<Remark> adviceOf(const Analysis& analysis, bool mayReorder)
{
    QList<Remark> leading;
    QList<Remark> trailing;
    if (!analysis.program->sites.empty()) {
        leading.append(
            {.kind = Kind::AllRewrites,
             .title = QObject::tr("All rewrites, on all kernels"),
             .text = mayReorder
                 ? QObject::tr("Searches their combinations, and keeps the fastest. It may reorder arithmetic.")
                 : QObject::tr("Searches their combinations, and keeps the fastest that computes the same bits.")});
    }
    for (const Recommendation& advice : recommendationsOf(analysis, mayReorder))
        (advice.isChange && !advice.evidence.empty() ? leading : trailing) << remarkOf(advice, analysis);
    for (const KernelAnalysis& kernel : analysis.kernels) {
        for (const Finding& finding : kernel.findings)
            leading << remarkOf(finding, kernel.kernel, analysis);
    }
    for (const auto* notes : {&analysis.program->notes, &analysis.notes}) {
        for (const Diagnostic& note : *notes)
            leading << remarkOf(note, Kind::Note, QObject::tr("Note"), analysis);
    }
    return leading + trailing;
}

} // namespace

QString Remark::explanation() const
{
    QStringList lines{text};
    if (!cost.isEmpty())
        lines << QObject::tr("Cost: %1").arg(cost);
    if (!remedy.isEmpty())
        lines << (kind == Kind::Advice ? remedy : QObject::tr("Remedy: %1").arg(remedy));
    return lines.join('\n');
}

Result<Remark> remarkOfPlan(const std::string& plan, bool mayReorder)
{
    const Result<Plan> steps = parsePlan(plan);
    if (!steps)
        return steps.error();
    Remark remark{.kind = Kind::Rewrite,
                  .key = "plan " + fromSource(plan),
                  .title = QObject::tr("Your plan"),
                  .text = fromSource(plan).replace(',', ", "),
                  .plan = plan};
    for (const Step& step : *steps) {
        if (!checkReordering(*step.rewrite, mayReorder))
            return Error{std::string(step.rewrite->id) + " reorders arithmetic, which the run set-up does not allow."};
        remark.tuneOptions.onlyRewrites.emplace_back(step.rewrite->id);
    }
    return remark;
}

QList<Remark> remarksOf(const Analysis& analysis, bool mayReorder)
{
    QList<Remark> remarks;
    // Each instantiation of a template repeats its errors.
    std::set<std::tuple<const SourceFile*, int, std::string>> listed;
    for (const Diagnostic& error : analysis.program->errors) {
        if (listed.emplace(error.range.file, error.range.begin, error.message).second)
            remarks << remarkOf(error, Kind::CompileError, QObject::tr("Compile error"), analysis);
    }
    if (remarks.isEmpty())
        remarks = adviceOf(analysis, mayReorder);

    QHash<QString, int> uses;
    for (Remark& remark : remarks) {
        const int ordinal = uses[remark.key]++;
        remark.key += '#' + QString::number(ordinal);
    }
    return remarks;
}

} // namespace heddle::ui
