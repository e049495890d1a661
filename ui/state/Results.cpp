#include "Results.h"

#include "core/compare/EditBenchmark.h"
#include "core/report/Ranking.h"

#include <algorithm>

namespace heddle::ui {

namespace {

constexpr int pauseMs = 150;

/// The count of `sites` where none is that launch.
size_t indexOfLaunch(const auto& sites, const auto& launch)
{
    const auto isSame = [&](const auto& site) { return site.kernel == launch.kernel && site.line == launch.line; };
    return std::ranges::find_if(sites, isSame) - sites.begin();
}

} // namespace

Results::Results(QObject* parent)
    : QObject(parent)
{
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &Results::changed);
}

bool Results::hasChange() const
{
    return m_isComplete && !m_report.tune.sites.empty() && m_report.tune.exportText != m_report.project.text;
}

bool Results::areOf(const std::string& text) const
{
    const VariantResult* edit = site() ? findVariant(*site(), std::string(editPlan)) : nullptr;
    return text == m_report.project.text || text == m_report.tune.exportText || (edit && text == edit->kernelText);
}

const SiteReport* Results::site() const
{
    return m_site < m_report.tune.sites.size() ? &m_report.tune.sites[m_site] : nullptr;
}

const SiteProfile* Results::profiledSite() const
{
    if (!m_report.profile || m_report.profile->sites.empty())
        return nullptr;
    const std::vector<SiteProfile>& sites = m_report.profile->sites;
    const size_t index = m_profiledSite.value_or(site() ? indexOfLaunch(sites, *site()) : 0);
    return &sites[index < sites.size() ? index : 0];
}

void Results::begin(const QString& status)
{
    if (m_isComplete)
        m_earlier = std::move(m_report);
    m_report = {};
    m_variantOfPlan.clear();
    m_hasUserChosenSite = m_isComplete = false;
    setStatus(status);
}

void Results::add(const VariantResult& result)
{
    std::vector<SiteReport>& sites = m_report.tune.sites;
    sites.resize(std::max(sites.size(), size_t(result.site) + 1));
    SiteReport& site = sites[result.site];
    site.kernel = result.kernel;
    const auto [known, isNew] = m_variantOfPlan[result.site].try_emplace(result.plan, site.variants.size());
    (isNew ? site.variants.emplace_back() : site.variants[known->second]) = result;
    if (!m_hasUserChosenSite)
        m_site = result.site;
    if (!m_pause.isActive())
        m_pause.start(pauseMs);
}

void Results::setStatus(const QString& status)
{
    m_status = status;
    emit changed();
}

void Results::giveUp(const QString& status)
{
    if (!m_earlier || site()) {
        setStatus(status);
        return;
    }
    complete(std::move(*m_earlier));
    setStatus(tr("%1 These are the earlier results.").arg(status));
}

void Results::complete(SavedReport report)
{
    m_earlier.reset();
    m_profiledSite.reset();
    m_report = std::move(report);
    m_isComplete = true;
    m_pause.stop();
    const std::vector<SiteReport>& sites = m_report.tune.sites;
    const auto costOf = [](const SiteReport& site) { return std::pair(!site.variants.empty(), site.originalMs); };
    if (!m_hasUserChosenSite || m_site >= sites.size())
        m_site = std::ranges::max_element(sites, {}, costOf) - sites.begin();
    setStatus({});
}

void Results::chooseSite(size_t index)
{
    m_site = index;
    m_profiledSite.reset();
    m_hasUserChosenSite = true;
    emit changed();
}

void Results::chooseProfiledSite(size_t index)
{
    m_profiledSite = index;
    if (const size_t searched = indexOfLaunch(m_report.tune.sites, *profiledSite());
        searched < m_report.tune.sites.size())
        chooseSite(searched);
    else
        emit changed();
}

} // namespace heddle::ui
