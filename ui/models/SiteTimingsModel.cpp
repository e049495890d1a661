#include "SiteTimingsModel.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace heddle::ui {

namespace {

bool hasFailed(Verdict verdict)
{
    return verdict == Verdict::Wrong || verdict == Verdict::Refused || verdict == Verdict::Crashed
        || verdict == Verdict::TimedOut;
}

void record(SiteTimings& site, const VariantResult& result)
{
    Timing timing{.plan = QString::fromStdString(result.plan), .verdict = result.verdict};
    if (!result.samplesMs.empty() && !hasFailed(result.verdict)) {
        timing.isRanked = true;
        timing.medianMs = result.medianMs();
        timing.minMs = std::ranges::min(result.samplesMs);
        timing.maxMs = std::ranges::max(result.samplesMs);
    }
    site.byPlan.insert(timing.plan, timing);
}

} // namespace

std::optional<Timing> SiteTimings::original() const
{
    const Timing timing = byPlan.value(QString());
    return timing.isRanked ? std::optional(timing) : std::nullopt;
}

QList<Timing> SiteTimings::ranked() const
{
    QList<Timing> timings;
    for (const Timing& timing : byPlan) {
        if (timing.isRanked && !timing.plan.isEmpty())
            timings << timing;
    }
    std::ranges::sort(timings, [](const Timing& left, const Timing& right) {
        return std::tie(left.medianMs, left.plan) < std::tie(right.medianMs, right.plan);
    });
    return timings;
}

void SiteTimingsModel::clear()
{
    beginResetModel();
    m_sites.clear();
    endResetModel();
}

void SiteTimingsModel::add(const VariantResult& result)
{
    const int row = findOrAppend(result.site, result.kernel);
    record(m_sites[row], result);
    emit dataChanged(index(row), index(row));
}

void SiteTimingsModel::complete(const TuneReport& report)
{
    for (int number = 0; number < int(report.sites.size()); ++number) {
        SiteReport outcome = report.sites[number];
        const int row = findOrAppend(number, outcome.kernel);
        SiteTimings& site = m_sites[row];
        for (const VariantResult& result : std::exchange(outcome.variants, {}))
            record(site, result);
        site.name = tr("%1, line %2").arg(QString::fromStdString(outcome.kernel), QString::number(outcome.line));
        site.outcome = std::move(outcome);
        emit dataChanged(index(row), index(row));
    }
}

int SiteTimingsModel::costliestRow() const
{
    const auto costOf = [](const SiteTimings& site) {
        return std::pair(!site.byPlan.isEmpty(), site.outcome ? site.outcome->originalMs : 0);
    };
    return int(std::ranges::max_element(m_sites, {}, costOf) - m_sites.begin());
}

int SiteTimingsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_sites.size());
}

QVariant SiteTimingsModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() && role == Qt::DisplayRole ? m_sites[index.row()].name : QVariant();
}

int SiteTimingsModel::findOrAppend(int site, const std::string& kernel)
{
    const int row = int(std::ranges::find(m_sites, site, &SiteTimings::site) - m_sites.begin());
    if (row == m_sites.size()) {
        beginInsertRows({}, row, row);
        m_sites.append({.site = site, .name = QString::fromStdString(kernel)});
        endInsertRows();
    }
    return row;
}

} // namespace heddle::ui
