#include "HostMemory.h"

#include <charconv>

namespace heddle {

namespace {

/// The IR has no initialisers at namespace scope, but `int size = 1024;` is common enough to read from its text.
HostValue initialValueOf(const Variable& variable)
{
    const std::vector<std::string_view> sides = split(variable.declaration.text(), '=');
    if (variable.storage != Variable::Storage::Host || !variable.type->isIntegral() || sides.size() < 2)
        return {};
    const std::string digits(trimmed(sides.back()));
    int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.c_str(), digits.c_str() + digits.size(), value);
    if (error != std::errc() || *end != '\0')
        return {};
    return {{0, {integerScalar(value, variable.type), true, variable.name}}};
}

} // namespace

HostValue hostNumber(const std::optional<Scalar>& scalar, bool isDefault)
{
    return scalar ? HostValue{{0, {*scalar, isDefault}}} : HostValue{};
}

const HostNumber* numberIn(const HostValue& value)
{
    const auto found = value.find(0);
    return found == value.end() ? nullptr : &found->second;
}

HostValue asDefault(HostValue value)
{
    for (auto& [offset, part] : value)
        part.isDefault = true;
    return value;
}

HostValue either(HostValue preferred, const HostValue& other)
{
    for (auto& [offset, part] : preferred) {
        const auto found = other.find(offset);
        part.isDefault = part.isDefault || found == other.end() || found->second.isDefault
            || found->second.scalar.integer != part.scalar.integer || found->second.scalar.real != part.scalar.real;
    }
    preferred.merge(asDefault(other));
    return preferred;
}

HostMemory::HostMemory(std::map<std::string, int64_t> overrides)
    : m_overrides(std::move(overrides))
{
}

const HostValue& HostMemory::contentsOf(const Variable* variable)
{
    const auto [found, isNew] = m_values.try_emplace(variable);
    if (isNew)
        found->second = overridden(initialValueOf(*variable));
    return found->second;
}

HostValue HostMemory::overridden(HostValue value) const
{
    for (auto& [offset, part] : value) {
        if (const auto found = m_overrides.find(part.origin);
            found != m_overrides.end() && part.scalar.type->isIntegral())
            part.scalar = integerScalar(found->second, part.scalar.type);
    }
    return value;
}

HostValue HostMemory::load(Place place, const Type& type)
{
    HostValue value;
    if (place.variable) {
        for (const auto& [offset, part] : contentsOf(place.variable)) {
            if (offset >= place.offset && offset < place.offset + type.bytes)
                value[offset - place.offset] = part;
        }
    }
    // A pointer that no arithmetic is seen to have moved is taken to be the start of its allocation.
    if (type.isPointer())
        value.try_emplace(0, HostNumber{{&type}});
    return value;
}

void HostMemory::store(Place place, const Type& type, const HostValue& value)
{
    if (!place.variable)
        return;
    HostValue contents = contentsOf(place.variable);
    if (!m_journals.empty())
        m_journals.back().try_emplace(place.variable, contents);
    contents.erase(contents.lower_bound(place.offset), contents.lower_bound(place.offset + type.bytes));
    for (const auto& [offset, part] : value)
        contents[place.offset + offset] = part;
    m_values[place.variable] = std::move(contents);
}

HostMemory::Values HostMemory::tryOut(const std::function<void()>& code)
{
    m_journals.emplace_back();
    code();
    Values changed = std::move(m_journals.back());
    m_journals.pop_back();
    for (auto& [variable, contents] : changed)
        std::swap(contents, m_values[variable]);
    return changed;
}

} // namespace heddle
