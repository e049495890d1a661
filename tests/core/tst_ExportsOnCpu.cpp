#include "ForcedExports.h"
#include "tests/support/Fixtures.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QTest>

using namespace heddle;
using namespace heddle::test;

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
        const std::string source = contentsOf(path);
        const CpuProgram original(QByteArray::fromStdString(source));
        QVERIFY2(original.isBuilt(), qPrintable(original.buildLog()));
        // Only the last set of a trap or workload is small.
        const QList<QStringList> all = argumentSetsOf(source);
        const QList<QStringList> sets = path.contains("/shapes/") ? all : all.last(1);

        const std::vector<Rewritten> exports = forcedExportsOf(path);
        QVERIFY(!exports.empty());
        bool hasRunTunedKernel = false;
        for (const Rewritten& exported : exports) {
            const CpuProgram tuned(QByteArray::fromStdString(exported.text));
            QVERIFY2(tuned.isBuilt(), qPrintable(describe(exported) + "\n" + tuned.buildLog()));
            for (const QStringList& arguments : sets) {
                for (const ThreadOrder order : {ThreadOrder::Ascending, ThreadOrder::Descending}) {
                    const CpuRun expected = original.run(arguments, order);
                    const CpuRun got = tuned.run(arguments, order);
                    QVERIFY(expected.exitCode == 0 && !expected.output.isEmpty());
                    QVERIFY2(got.exitCode == 0 && got.output == expected.output,
                             qPrintable(describe(exported) + " with " + arguments.join(' ') + "\n" + got.errors));
                    hasRunTunedKernel = hasRunTunedKernel || got.kernels.join(' ').contains("_tuned")
                        || exported.text.find("_tuned") == std::string::npos;
                }
            }
        }
        QVERIFY(hasRunTunedKernel);
    }
};

QTEST_GUILESS_MAIN(ExportsOnCpuTest)
#include "tst_ExportsOnCpu.moc"
