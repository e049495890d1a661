#pragma once

#include "ProfileReport.h"
#include "Table.h"

namespace heddle {

/// A row for each figure that is known, and for each variant a predicted and a measured column.
Table counterTable(const std::vector<VariantProfile>& variants);

} // namespace heddle
