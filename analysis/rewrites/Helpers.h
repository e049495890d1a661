#pragma once

#include "Realisation.h"

/// Templates that an export defines once, before the tuned kernels that use them.
namespace heddle {

/// Adds the definition of the struct `name` to `real`, and gives the name that it has in this program.
std::string requireHelper(Realisation& real, const Program& program, const std::string& name, std::string_view source);

/// What a word of a helper's source is called in this program, whose macros it must avoid.
std::string helperWord(const Program& program, std::string word);

} // namespace heddle
