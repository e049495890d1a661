#include "WarpMemory.h"

#include <bit>

namespace heddle {

namespace {

// An address is an object's index above its offset. Objects begin mid-way, so that offsets may be negative.
constexpr int offsetBits = 46;
constexpr int64_t rangeBytes = int64_t{1} << offsetBits;

Root::Kind kindOf(Variable::Storage storage)
{
    switch (storage) {
    case Variable::Storage::Parameter:
    case Variable::Storage::Local:
        return Root::Kind::Private;
    case Variable::Storage::Shared:
        return Root::Kind::Shared;
    case Variable::Storage::Constant:
        return Root::Kind::Constant;
    default:
        return Root::Kind::Global;
    }
}

} // namespace

WarpMemory::WarpMemory()
    : m_objects(1)
{
}

int64_t WarpMemory::allocate(Root root)
{
    m_objects.push_back({std::move(root)});
    return int64_t((m_objects.size() - 1) << offsetBits) + rangeBytes / 2;
}

int64_t WarpMemory::addressOf(const VariablePtr& variable)
{
    int64_t& address = m_addresses[variable.get()];
    if (address == 0)
        address = allocate({.kind = kindOf(variable->storage), .variable = variable, .name = variable->name});
    return address;
}

int64_t WarpMemory::addressOfTemporary(const Node& expression)
{
    int64_t& address = m_addresses[&expression];
    if (address == 0)
        address = allocate({.kind = Root::Kind::Private});
    return address;
}

size_t WarpMemory::indexOf(int64_t address) const
{
    const size_t index = uint64_t(address) >> offsetBits;
    return index < m_objects.size() ? index : 0;
}

int64_t WarpMemory::offsetOf(int64_t address)
{
    return (address & (rangeBytes - 1)) - rangeBytes / 2;
}

const Root* WarpMemory::rootOf(const Lanes& address, LaneMask lanes) const
{
    lanes &= address.known;
    if (lanes == 0)
        return nullptr;
    const int64_t first = address.at(std::countr_zero(lanes));
    for (; !address.isUniform && lanes != 0; lanes &= lanes - 1) {
        if ((address.bits[std::countr_zero(lanes)] ^ first) >> offsetBits != 0)
            return nullptr;
    }
    return indexOf(first) == 0 ? nullptr : &m_objects[indexOf(first)].root;
}

Lanes WarpMemory::load(int64_t address, const Type& type) const
{
    const std::map<int64_t, Slot>& slots = m_objects[indexOf(address)].slots;
    const auto found = slots.find(address);
    if (found == slots.end())
        return Lanes::unknown();
    const auto& [stored, value] = found->second;
    if (stored->bytes != type.bytes || stored->isFloating() != type.isFloating())
        return Lanes::unknown();
    return type.isIntegral() && stored->isSigned != type.isSigned ? converted(value, stored, &type) : value;
}

void WarpMemory::store(int64_t address, const Type& type, const Lanes& value, LaneMask lanes)
{
    Slot& slot = m_objects[indexOf(address)].slots[address];
    slot.type = &type;
    if (lanes == allLanes)
        slot.value = value;
    else
        slot.value.assign(lanes, value);
    m_written.push_back(&slot);
}

void WarpMemory::copy(int64_t to, int64_t from, int64_t bytes, LaneMask lanes)
{
    const std::map<int64_t, Slot>& slots = m_objects[indexOf(from)].slots;
    const std::vector<std::pair<int64_t, Slot>> copied(slots.lower_bound(from), slots.lower_bound(from + bytes));
    forgetRange(to, bytes, lanes);
    for (const auto& [address, slot] : copied)
        store(to + address - from, *slot.type, slot.value, lanes);
}

void WarpMemory::forgetRange(int64_t address, int64_t bytes, LaneMask lanes)
{
    std::map<int64_t, Slot>& slots = m_objects[indexOf(address)].slots;
    for (auto slot = slots.lower_bound(address); slot != slots.end() && slot->first - address < bytes; ++slot)
        slot->second.value.forget(lanes);
}

void WarpMemory::forgetObjectAt(int64_t address, LaneMask lanes)
{
    forgetRange(address & -rangeBytes, rangeBytes, lanes);
}

void WarpMemory::forgetStoresSince(size_t mark, LaneMask lanes)
{
    for (size_t index = mark; lanes != 0 && index < m_written.size(); ++index) {
        Lanes& value = m_written[index]->value;
        if (value.isUniform || (value.known & lanes) != 0)
            value.forget(lanes);
    }
}

void WarpMemory::reset()
{
    forgetStoresSince(0, allLanes);
    m_written.clear();
}

} // namespace heddle
