#include "ForcedExports.h"
#include "tests/support/Fixtures.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QFileInfo>
#include <QTest>
#include <QtConcurrentRun>

using namespace heddle;
using namespace heddle::test;

namespace {

struct Expectation {
    QStringList arguments;
    ThreadOrder order;
    QByteArray output;
};

/// Empty if every forced export of the program prints what the program does.
QString problemWith(const QString& path)
{
    const std::string source = contentsOf(path);
    const CpuProgram original(QByteArray::fromStdString(source));
    // Only the last set of a trap or workload is small.
    const QList<QStringList> sets = argumentSetsOf(source);
    std::vector<Expectation> expectations;
    for (const QStringList& arguments : path.contains("/shapes/") ? sets : sets.last(1)) {
        for (const ThreadOrder order : {ThreadOrder::Ascending, ThreadOrder::Descending}) {
            const CpuRun run = original.run(arguments, order);
            if (run.exitCode != 0 || run.output.isEmpty())
                return "the original fails with " + arguments.join(' ') + "\n" + run.errors;
            expectations.push_back({arguments, order, run.output});
        }
    }

    bool hasRunTunedKernel = false;
    for (const Rewritten& exported : forcedExportsOf(path)) {
        const CpuProgram tuned(QByteArray::fromStdString(exported.text));
        for (const Expectation& expected : expectations) {
            const CpuRun run = tuned.run(expected.arguments, expected.order);
            if (run.exitCode != 0 || run.output != expected.output)
                return describe(exported) + " differs with " + expected.arguments.join(' ') + "\n" + run.errors;
            hasRunTunedKernel =
                hasRunTunedKernel || run.kernels.join(' ').contains("_tuned") || !exported.text.contains("_tuned");
        }
    }
    return hasRunTunedKernel ? "" : "no export ran a tuned kernel";
}

} // namespace

class ExportsOnCpuTest : public QObject {
    Q_OBJECT

private slots:
    void agreeWithTheirOriginals_data()
    {
        QTest::addColumn<QString>("path");
        for (const QString& path : programsToRewrite())
            QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }

    void agreeWithTheirOriginals()
    {
        QFETCH(QString, path);
        // The time goes to compilers, so the next rows start now, on the other cores.
        const QStringList paths = programsToRewrite();
        for (const QString& next : paths.mid(paths.indexOf(path), QThread::idealThreadCount())) {
            if (!m_problems.contains(next))
                m_problems[next] = QtConcurrent::run(problemWith, next);
        }
        const QString problem = m_problems[path].result();
        QVERIFY2(problem.isEmpty(), qPrintable(problem));
    }

    void cleanupTestCase() { QThreadPool::globalInstance()->waitForDone(); }

private:
    QHash<QString, QFuture<QString>> m_problems;
};

QTEST_GUILESS_MAIN(ExportsOnCpuTest)
#include "tst_ExportsOnCpu.moc"
