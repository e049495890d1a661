#include "ForcedExports.h"
#include "core/build/ProgramBuild.h"
#include "tests/support/Fixtures.h"

#include <QTemporaryDir>
#include <QTest>
#include <QtConcurrent>

using namespace heddle;
using namespace heddle::test;

namespace {

struct Job {
    QString path;
    QString plan; ///< empty for the original
    std::string text;
    QByteArrayList outputs; ///< for each set of arguments
    QString problem;
};

void buildAndRun(Job& job)
{
    const QTemporaryDir folder;
    ProgramBuild build(*findToolchain(), {job.path.toStdString()}, job.text, folder.path());
    if (const Status built = build.await({}); !built) {
        job.problem = QString::fromStdString(built.error().message);
        return;
    }
    for (const QStringList& arguments : argumentSetsOf(job.text)) {
        ChildProcess program;
        program.launch(build.executable(), arguments);
        if (!program.waitForFinished(120'000) || !program.hasSucceeded())
            job.problem = "it fails with " + arguments.join(' ') + ": " + program.readAllStandardError();
        job.outputs << program.readAllStandardOutput();
    }
}

/// A program that adds with floating-point atomics prints only a sum.
bool agree(const QByteArray& expected, const QByteArray& got)
{
    if (!expected.startsWith("sum "))
        return !expected.isEmpty() && got == expected;
    return std::abs(got.mid(4).trimmed().toDouble() / expected.mid(4).trimmed().toDouble() - 1) < 1e-8;
}

} // namespace

/// Only a GPU shows rounding, and the limits of a real launch.
class ExportsOnGpuTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const QString problem = gpuProblem(); !problem.isEmpty())
            QSKIP(qPrintable("needs a GPU: " + problem));
        // The workloads are large, and tests/bench covers them.
        QStringList paths = programsToRewrite();
        paths.removeIf([](const QString& path) { return path.contains("/workloads/"); });
        const auto jobsOf = [](const QString& path) {
            QList<Job> jobs{{path, "", contentsOf(path)}};
            for (const Rewritten& exported : forcedExportsOf(path))
                jobs.push_back({path, describe(exported), exported.text});
            return jobs;
        };
        for (const QList<Job>& jobs : QtConcurrent::blockingMapped(paths, jobsOf))
            m_jobs += jobs;
        QtConcurrent::blockingMap(m_jobs, buildAndRun);
    }

    void agreeWithTheirOriginals_data()
    {
        QTest::addColumn<int>("original");
        QTest::addColumn<int>("exported");
        for (int index = 0, original = 0; index < m_jobs.size(); ++index) {
            if (m_jobs[index].plan.isEmpty())
                original = index;
            else
                QTest::newRow(qPrintable(QFileInfo(m_jobs[index].path).baseName() + " " + m_jobs[index].plan.left(200)))
                    << original << index;
        }
    }

    void agreeWithTheirOriginals()
    {
        QFETCH(int, original);
        QFETCH(int, exported);
        QCOMPARE(m_jobs[original].problem, QString());
        QCOMPARE(m_jobs[exported].problem, QString());
        for (int set = 0; set < m_jobs[original].outputs.size(); ++set) {
            QVERIFY2(agree(m_jobs[original].outputs[set], m_jobs[exported].outputs[set]),
                     qPrintable(QString("argument set %1").arg(set + 1)));
        }
    }

private:
    QList<Job> m_jobs;
};

QTEST_GUILESS_MAIN(ExportsOnGpuTest)
#include "tst_ExportsOnGpu.moc"
