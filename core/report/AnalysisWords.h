#pragma once

#include "analysis/checks/Finding.h"
#include "analysis/model/Basis.h"

#include <QString>

namespace heddle {

/// Text that may quote the source: UTF-8 if it is valid as such, and Latin-1 if not. A byte order mark is dropped.
QString fromSource(std::string_view bytes);

/// `compiler`, `source`, `given` or `assumed`.
const char* wordFor(Basis basis);
/// `note`, `warning` or `error`.
const char* wordFor(Finding::Severity severity);

} // namespace heddle
