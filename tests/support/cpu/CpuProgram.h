#pragma once

#include <QByteArray>
#include <QStringList>
#include <QTemporaryDir>

namespace heddle::test {

// The order of blocks in a grid and of threads in a block. A program without races cannot tell them apart.
enum class ThreadOrder { Ascending, Descending };

struct CpuRun {
    int exitCode; // -1 where the program did not exit by itself
    QByteArray output;
    QByteArray errors;
    QStringList kernels; // the distinct kernels that ran, as their launches name them, less template arguments
};

// A whole CUDA program, built for the CPU under AddressSanitizer. No multiply is fused with an add, so
// this checks structure: only a GPU checks rounding. Distinct objects may be used from distinct threads.
class CpuProgram {
public:
    // The flags go to g++. Launches in included files are not translated, and __CUDA_ARCH__ is not defined.
    explicit CpuProgram(const QByteArray& source, const QStringList& flags = {});

    bool isBuilt() const;
    QString buildLog() const;

    // A bad or misaligned access, a barrier that part of a block misses and a block that never
    // ends each give a message in `errors` and an exit code other than 0.
    CpuRun run(const QStringList& arguments, ThreadOrder order) const;

private:
    QTemporaryDir m_folder;
    QString m_buildLog;
    bool m_isBuilt = false;
};

} // namespace heddle::test
