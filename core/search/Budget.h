#pragma once

#include <cstddef>
#include <vector>

namespace heddle {

/// Shares the search's time among launch sites, which take their turns from the longest to the shortest.
/// A site's share follows its part of the kernels' time as it then stands, so a short kernel gets more once the long
/// ones have shrunk. What one does not use is left for the others.
class Budget {
public:
    Budget(double seconds, std::vector<double> sitesMs);

    /// For the site whose turn it is.
    double nextSeconds() const;
    /// Ends its turn. `gain` is how many times faster it has become.
    void finishSite(double seconds, double gain);
    double spentSeconds() const { return m_spentSeconds; }

private:
    double m_seconds;
    std::vector<double> m_sitesMs;
    size_t m_next = 0;
    double m_spentSeconds = 0;
};

} // namespace heddle
