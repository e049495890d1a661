#include "ChildProcess.h"

#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <utility>

namespace heddle {

ChildProcess::ChildProcess()
{
    setChildProcessModifier([] {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, nullptr);
    });
}

ChildProcess::~ChildProcess()
{
    end();
}

void ChildProcess::launch(const QString& program, const QStringList& arguments)
{
    start(program, arguments);
    waitForStarted(-1);
    m_group = processId();
}

Status ChildProcess::awaitExit(const std::stop_token& stop)
{
    while (state() != NotRunning && !stop.stop_requested())
        waitForFinished(pollMs);
    end();
    if (stop.stop_requested())
        return cancelled;
    if (error() == FailedToStart)
        return Error{fmt::format("{} could not be started: {}", program().toStdString(), errorString().toStdString())};
    return Done{};
}

void ChildProcess::end()
{
    if (const qint64 group = std::exchange(m_group, 0))
        ::kill(-pid_t(group), SIGKILL);
    if (state() != NotRunning)
        waitForFinished(-1);
}

std::string ChildProcess::describeExit() const
{
    return exitStatus() == NormalExit ? fmt::format("exited with status {}", exitCode())
                                      : fmt::format("was ended by a signal ({})", strsignal(exitCode()));
}

} // namespace heddle
