#pragma once

#include <random>
#include <string>
#include <vector>

namespace heddle::test {

/// Seeded choices. The standard's distributions are avoided, since libraries may differ in them.
class Dice {
public:
    explicit Dice(uint64_t seed)
        : m_engine(seed)
    {
    }

    int below(size_t count) { return int(m_engine() % count); }
    int between(int low, int high) { return low + below(high - low + 1); }
    bool chance(int percent) { return below(100) < percent; }

    template <class Item = std::string>
    Item oneOf(const std::vector<Item>& items)
    {
        return items[below(items.size())];
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace heddle::test
