// Before:  atomicAdd(&bins[i], 1);
// After:   each block adds into a copy of the first entries in shared memory, and adds that to the array at its end.
//
// The setting is the number of entries that are copied. Additions beyond them go to the array as before, so its size
// need not be known. Integer addition gives the same sum in any order.
// Needs: threads that do not cooperate, and an array that the kernel touches in no other way, also through no other
// pointer, proved or guarded.

#include "PrivateTableChoice.h"

namespace heddle {

namespace {

Refusable<Offer> prepare(const Draft& draft)
{
    return offerPrivateTables(draft, Type::Kind::Integer);
}

Refusable<Draft> apply(Draft draft, const std::string& entries)
{
    addPrivateTables(draft, Type::Kind::Integer, std::stoi(entries));
    draft.changes.emplace_back("counters kept in shared memory");
    return draft;
}

} // namespace

const Rewrite privateAtomics{"private-atomics", "Count in shared memory", prepare, apply, Rewrite::Role::Structural};

} // namespace heddle
