#pragma once

#include "analysis/ir/Program.h"

#include <QStringList>

namespace heddle::test {

/// A path in the checkout. Tests that were installed elsewhere must be started from a checkout's root.
QString checkoutPath(const QString& relative);
/// The .cu files of one folder in the checkout.
QStringList programsIn(const QString& relativeFolder);
/// Returns `path`.
QString writeFile(const QString& path, const QByteArray& bytes);
std::string contentsOf(const QString& path);
/// The sets of arguments on a program's `// args: A | B` line.
QList<QStringList> argumentSetsOf(const std::string& source);

/// The toolkit that the tests were built with.
std::string cudaRoot();
/// Parses a snippet, which may have errors.
ProgramPtr parse(const std::string& source, const std::vector<std::string>& flags = {});

} // namespace heddle::test
