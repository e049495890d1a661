#pragma once

#include "analysis/support/Result.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <stop_token>

namespace heddle {

inline const Error cancelled{"cancelled"};

/// A process that ends, with everything it started, when this object or its thread goes.
class ChildProcess : public QProcess {
public:
    ChildProcess();
    ~ChildProcess() override;
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    void launch(const QString& program, const QStringList& arguments);
    /// Fails if the process did not start, or was stopped.
    Status awaitExit(const std::stop_token& stop);
    void end();

    bool hasSucceeded() const { return exitStatus() == NormalExit && exitCode() == 0; }
    /// `exited with status 3`, or `was ended by the signal Segmentation fault`.
    std::string describeExit() const;

    /// How long a wait may go without looking at its stop token.
    static constexpr int pollMs = 20;

private:
    qint64 m_group = 0;
};

} // namespace heddle
