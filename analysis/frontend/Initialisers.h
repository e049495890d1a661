#pragma once

#include <clang-c/Index.h>

namespace heddle {

/// Whether making an object of this type may run initialisers of members or bases that do more than set fields.
/// No cursor of the expression that makes it shows them.
bool hasHiddenInitialisers(CXType type);
/// The same for a braced list, which also makes the elements that it leaves out.
bool hidesCodeWhenListed(CXType type);

} // namespace heddle
