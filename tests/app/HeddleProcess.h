#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace heddle::test {

/// The `heddle` that lies beside the test's own executable.
QString builtHeddle();

/// Why `heddle doctor` finds no GPU; empty if it finds one.
QString missingGpu();

/// One run of the command line, with a temporary folder of its own.
class HeddleProcess {
public:
    /// Starts at once, in `folder`.
    explicit HeddleProcess(const QStringList& arguments, const QString& folder = {},
                           const QString& executable = builtHeddle());

    /// Waits for the end. Gives -1 after a crash or a hang.
    int exitStatus();
    /// Whether standard error showed `text` before the end.
    bool awaitMessage(const QString& text);
    /// Does what Ctrl-C does.
    void interrupt();

    QString output();
    QString messages();
    /// The processes that it started and that still run, and the temporary files that remain.
    QStringList leftovers() const;

private:
    QTemporaryDir m_temporary;
    QProcess m_process;
    QByteArray m_output;
    QByteArray m_messages;
};

} // namespace heddle::test
