#pragma once

#include "Program.h"

namespace heddle {

using FileEdits = std::map<const SourceFile*, std::vector<TextEdit>>;

/// One self-contained text for NVRTC, which rejects host code and host headers: the kernel and what it uses, with
/// local headers inlined. Edits apply to the declarations that are kept; an insertion may stand at the end of one.
std::string deviceSource(const Program& program, const Function& kernel, const FileEdits& edits = {});

} // namespace heddle
