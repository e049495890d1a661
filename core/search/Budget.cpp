#include "Budget.h"

#include <algorithm>
#include <numeric>

namespace heddle {

namespace {

// Of the whole budget: what is kept back for each later site, and at most for all of them.
constexpr double reservedShare = 0.12;
constexpr double maxReservedShare = 0.4;
// A site with this part of the time, or more, deserves all that it can get. The shortest still gets a look.
constexpr double weightyPart = 0.3;
constexpr double leastShare = 0.04;

} // namespace

Budget::Budget(double seconds, std::vector<double> sitesMs)
    : m_seconds(seconds)
    , m_sitesMs(std::move(sitesMs))
{
}

double Budget::nextSeconds() const
{
    const auto partFrom = [&](size_t first) {
        const double totalMs = std::accumulate(m_sitesMs.begin() + ptrdiff_t(first), m_sitesMs.end(), 0.0);
        return totalMs > 0 ? m_sitesMs[m_next] / totalMs : 1;
    };
    const double left = std::max(m_seconds - m_spentSeconds, 0.0);
    const auto laterSites = double(m_sitesMs.size() - m_next - 1);
    const double reserved = std::min(laterSites * reservedShare * m_seconds, maxReservedShare * left);
    const double share = std::min({left * partFrom(m_next), left - reserved, m_seconds * partFrom(0) / weightyPart});
    return std::max(share, std::min(leastShare * m_seconds, left / (laterSites + 1)));
}

void Budget::finishSite(double seconds, double gain)
{
    m_spentSeconds += seconds;
    m_sitesMs[m_next++] /= gain;
}

} // namespace heddle
