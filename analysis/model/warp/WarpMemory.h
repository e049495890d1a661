#pragma once

#include "Lanes.h"
#include "analysis/ir/KernelFacts.h"

#include <deque>
#include <unordered_map>

namespace heddle {

/// Gives each object a range of addresses, and keeps the values of those that are private to a thread.
/// Whatever lies in global, shared or constant memory is data, and so unknown.
class WarpMemory {
public:
    WarpMemory();

    int64_t allocate(Root root);
    int64_t addressOf(const VariablePtr& variable);
    int64_t addressOfTemporary(const Node& expression);

    /// The object that the lanes which know their address point into, if that is one and the same.
    const Root* rootOf(const Lanes& address, LaneMask lanes) const;
    static int64_t offsetOf(int64_t address);

    Lanes load(int64_t address, const Type& type) const;
    /// With `allLanes`, a uniform value stays uniform.
    void store(int64_t address, const Type& type, const Lanes& value, LaneMask lanes);
    /// Copies the private scalars of a struct or array.
    void copy(int64_t to, int64_t from, int64_t bytes, LaneMask lanes);
    void forgetRange(int64_t address, int64_t bytes, LaneMask lanes);
    void forgetObjectAt(int64_t address, LaneMask lanes);

    /// A place in the history of stores.
    size_t mark() const { return m_written.size(); }
    void forgetStoresSince(size_t mark, LaneMask lanes);
    /// Forgets every value, for the next warp.
    void reset();

private:
    struct Slot {
        const Type* type = types::none();
        Lanes value;
    };
    struct Object {
        Root root;
        std::map<int64_t, Slot> slots; ///< by address
    };

    size_t indexOf(int64_t address) const;

    std::deque<Object> m_objects; ///< the first stands for every address that is not an object's
    std::unordered_map<const void*, int64_t> m_addresses;
    std::vector<Slot*> m_written;
};

} // namespace heddle
