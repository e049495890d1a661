#pragma once

#include "Rewrite.h"

/// What private-atomics and private-sums share. `numbers` is the kind of an array's elements: Integer or Floating.
namespace heddle {

Refusable<Offer> offerPrivateTables(const Draft& draft, Type::Kind numbers);
/// Gives each block a copy of the first `entries` of every such array that the kernel only adds to.
void addPrivateTables(Draft& draft, Type::Kind numbers, int64_t entries);

} // namespace heddle
