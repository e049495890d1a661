#pragma once

#include "Draft.h"

namespace heddle {

/// A spelling, inside the kernel, for the type of the element that `access` takes from an argument's array. It
/// follows that type in other builds. Nothing where there is no such spelling.
std::optional<std::string> elementTypeOf(const Access& access);

/// `points`, or `stars_x` for a member: what to name the variables that stand for the element after.
std::string stemOf(const Access& access);

/// What to allow for the element in shared memory, since another build may widen it.
int64_t reservedBytesOf(const Draft& draft, int64_t bytes);

/// The outermost node in `root` that is `lvalue` and has text, so that it can be replaced; or null.
NodePtr spelledAs(const NodePtr& root, int lvalueId);

} // namespace heddle
