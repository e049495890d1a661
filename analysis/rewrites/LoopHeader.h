#pragma once

#include "Draft.h"

/// For rewrites that hand a counted loop's iterations to threads: reads its header, and spells what takes its place.
namespace heddle {

/// The declaration or assignment that is the loop's whole initialiser and starts its counter without other effects.
NodePtr setterOf(const Loop& loop);

/// The statement that gives the counter `value` in the way that `setter` gives it its start.
NodePtr settingOf(const NodePtr& setter, const NodePtr& value);

/// `setting; if (test) body` in place of the loop, with the comment after its header. `setting` may be null.
NodePtr oneIterationOf(const Draft& draft, const Loop& loop, const NodePtr& setting, const NodePtr& test);

/// `blockIdx * blockDim + threadIdx`
NodePtr positionOn(int axis);

/// `opening` and then `statement`, inside its braces if it has any.
NodePtr withOpening(const NodePtr& statement, const NodePtr& opening);

} // namespace heddle
