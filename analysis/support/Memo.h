#pragma once

#include <map>
#include <mutex>
#include <optional>

namespace heddle {

/// Values that are each computed once, by the first thread that asks. References to them hold as long as the memo.
template <class Key, class Value>
class Memo {
public:
    /// `compute` may ask for other keys.
    template <class Compute>
    const Value& get(const Key& key, Compute compute)
    {
        std::unique_lock lock(m_mutex);
        Entry& entry = m_entries[key];
        lock.unlock();
        const std::scoped_lock computing(entry.mutex);
        if (!entry.value)
            entry.value.emplace(compute());
        return *entry.value;
    }

private:
    struct Entry {
        std::mutex mutex;
        std::optional<Value> value;
    };

    std::mutex m_mutex;
    std::map<Key, Entry> m_entries;
};

} // namespace heddle
