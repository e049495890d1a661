#pragma once

#include "Macros.h"

/// Definitions that another build could use in place of the one that this build does.
namespace heddle {

/// An inactive branch that defines a class of this name, or nowhere.
SourceRange otherDefinitionOfClass(std::string_view name, const Macros& macros);
/// An inactive branch that defines the function or its class, or nowhere.
SourceRange otherDefinitionOf(const Function& function, const Macros& macros);
/// An explicit or partial specialisation of the function's template or of its class, or nowhere.
SourceRange specialisationOf(const Function& function, const Outline& outline);

} // namespace heddle
