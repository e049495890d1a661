// Before:  atomicAdd(&totals[i], x);
// After:   each block adds into a copy of the first entries in shared memory, and adds that to the array at its end.
//
// As private-atomics, for floating-point numbers. They are added in another order, which changes the last bits.

#include "PrivateTableChoice.h"

namespace heddle {

namespace {

Refusable<Offer> prepare(const Draft& draft)
{
    return offerPrivateTables(draft, Type::Kind::Floating);
}

Refusable<Draft> apply(Draft draft, const std::string& entries)
{
    addPrivateTables(draft, Type::Kind::Floating, std::stoi(entries));
    draft.isReordered = true;
    draft.changes.emplace_back("sums kept in shared memory");
    return draft;
}

} // namespace

const Rewrite privateFloatAtomics{
    "private-sums", "Sum in shared memory", prepare, apply, Rewrite::Role::Structural, 1, true};

} // namespace heddle
