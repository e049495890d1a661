#pragma once

#include "Realisation.h"

/// The text of a draft's kernel, for exports and for the run-time compiler alike.
namespace heddle {

/// The edits that turn the original's definition into the draft's, under `name`.
std::vector<TextEdit> kernelEdits(const Draft& draft, const std::string& name);
std::string kernelDefinition(const Draft& draft, const std::string& name);

/// A source for NVRTC, and the expression that names the kernel in it.
struct DeviceUnit {
    std::string source;
    std::string kernelName;
};

DeviceUnit originalUnit(const Program& program, const Function& kernel);
/// `edits` apply to the functions that the kernel calls.
DeviceUnit draftUnit(const Draft& draft, std::map<const SourceFile*, std::vector<TextEdit>> edits = {});

} // namespace heddle
