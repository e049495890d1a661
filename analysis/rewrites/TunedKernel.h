#pragma once

#include "Draft.h"

/// The text of a draft's kernel, for exports and for the run-time compiler alike.
namespace heddle {

/// What the kernel's author indents by.
std::string indentUnitOf(const Function& kernel);

/// The body with its braces and prologue; nothing if a change cannot be spelled.
std::optional<std::string> printBody(const Draft& draft);

/// The edits that turn the original's definition into the draft's, under `name` and with `body`.
std::vector<TextEdit> kernelEdits(const Draft& draft, const std::string& name, const std::string& body);
std::string kernelDefinition(const Draft& draft, const std::string& name, const std::string& body);

/// A source for NVRTC, and the expression that names the kernel in it.
struct DeviceUnit {
    std::string source;
    std::string kernelName;
};

DeviceUnit originalUnit(const Program& program, const Function& kernel);
DeviceUnit draftUnit(const Draft& draft);
/// The same with another body, and other edits.
DeviceUnit draftUnit(const Draft& draft, const std::string& body,
                     std::map<const SourceFile*, std::vector<TextEdit>> edits);

} // namespace heddle
