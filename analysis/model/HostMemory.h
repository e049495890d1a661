#pragma once

#include "HostTrace.h"

namespace heddle {

HostValue hostNumber(const std::optional<Scalar>& scalar, bool isDefault);
const HostNumber* numberIn(const HostValue& value);
HostValue asDefault(HostValue value);
/// The value after a choice that is made at run time: whichever is known, as a default unless both agree.
HostValue either(HostValue preferred, const HostValue& other);

/// What traceHostCode() knows of the host's variables.
class HostMemory {
public:
    struct Place {
        const Variable* variable = nullptr; ///< null for a place that is not followed
        int64_t offset = 0;
    };
    using Values = std::map<const Variable*, HostValue>;

    explicit HostMemory(std::map<std::string, int64_t> overrides);

    const HostValue& contentsOf(const Variable* variable);
    HostValue load(Place place, const Type& type);
    void store(Place place, const Type& type, const HostValue& value);
    void assign(const Variable* variable, const HostValue& value) { store({variable}, *variable->type, value); }
    HostValue overridden(HostValue value) const;
    void clear() { m_values.clear(); }

    /// Runs `code` and undoes it. Returns what it left in the variables that it changed.
    Values tryOut(const std::function<void()>& code);

private:
    std::map<std::string, int64_t> m_overrides;
    Values m_values;
    std::vector<Values> m_journals; ///< for each tryOut() under way, the values to restore
};

} // namespace heddle
