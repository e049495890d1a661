#pragma once

#include "core/jit/Rewriting.h"

#include <QStringList>

namespace heddle::test {

/// The traps, the workloads and the programs of tests/programs/shapes, which spell kernels in unusual ways.
QStringList programsToRewrite();

/// An unsafe rewrite shows in a tuned export only if it wins. These apply each rewrite wherever it is offered, alone
/// and all together, and leave out exports that are the source or repeat an earlier one.
std::vector<Rewritten> forcedExportsOf(const QString& path);

/// The plans of an export, for messages.
QString describe(const Rewritten& rewritten);

/// Why tests that need a GPU cannot run here; empty if they can.
QString gpuProblem();

} // namespace heddle::test
