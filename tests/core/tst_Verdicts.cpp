#include "core/measure/Bench.h"
#include "core/measure/Statistics.h"
#include "core/search/FinalRun.h"

#include <QTest>

using namespace heddle;

namespace {

using Samples = std::vector<double>;

/// `reads/printed`: each character before the slash stands for one copy to the host.
ProgramRun runOf(const QString& text)
{
    ProgramRun run{.outputHash = text.section('/', 1).toUtf8()};
    for (const QChar read : text.section('/', 0, 0))
        run.capture.readHashes.push_back(read.unicode());
    return run;
}

} // namespace

/// How measured times and finished runs are judged.
class VerdictsTest : public QObject {
    Q_OBJECT

private slots:
    void times_data()
    {
        QTest::addColumn<Samples>("variantMs");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("apart") << Samples{9, 9.1, 8.9, 9, 9} << "faster";
        QTest::newRow("one outlier") << Samples{9, 9.1, 50, 9, 9} << "faster";
        QTest::newRow("slower") << Samples{11, 11.1, 10.9, 11, 1} << "slower";
        QTest::newRow("apart by too little") << Samples{9.9, 9.9, 9.9, 9.9, 9.9} << "same";
        QTest::newRow("lower but scattered") << Samples{7, 8, 9, 11, 12} << "unclear";
        QTest::newRow("higher but scattered") << Samples{8, 9, 11, 12, 13} << "unclear";
    }

    void times()
    {
        QFETCH(Samples, variantMs);
        QTEST(QString::fromStdString(toString(compareTimes(variantMs, {10, 10.01, 9.99, 10.02, 9.98}))), "verdict");
    }

    void quantilesInterpolate()
    {
        QCOMPARE(medianOf({4, 1, 3, 2}), 2.5);
        QCOMPARE(quantileOf({4, 1, 3, 2}, 0.25), 1.75);
        QCOMPARE(quantileOf({4, 1, 3, 2}, 1), 4.0);
    }

    void runs_data()
    {
        QTest::addColumn<QString>("original");
        QTest::addColumn<QString>("exported");
        QTest::addColumn<QString>("rerun"); // empty if it fails
        QTest::addColumn<FinalCheck>("check");
        QTest::newRow("only a timing differs") << "ab/3ms" << "ab/1ms" << "" << FinalCheck::Same;
        QTest::newRow("reads in another order") << "ab/" << "ba/" << "" << FinalCheck::Same;
        QTest::newRow("prints the same") << "/42" << "/42" << "" << FinalCheck::Same;
        QTest::newRow("nothing to compare") << "/" << "/" << "" << FinalCheck::ReplayOnly;
        QTest::newRow("a read differs") << "ab/ok" << "ax/ok" << "ab/ok" << FinalCheck::Failed;
        QTest::newRow("a read is missing") << "aa/" << "a/" << "aa/" << FinalCheck::Failed;
        QTest::newRow("prints otherwise") << "/42" << "/43" << "/42" << FinalCheck::Failed;
        QTest::newRow("seeded by the clock") << "ab/" << "ax/" << "ay/" << FinalCheck::ReplayOnly;
        QTest::newRow("a steady read differs") << "ab/" << "zx/" << "ay/" << FinalCheck::Failed;
        QTest::newRow("floating atomics") << "a/" << "x/" << "y/" << FinalCheck::ReplayOnly;
        QTest::newRow("the rerun fails") << "a/" << "x/" << "" << FinalCheck::Failed;
    }

    void runs()
    {
        QFETCH(QString, original);
        QFETCH(QString, exported);
        QFETCH(QString, rerun);
        const auto runAgain = [&]() -> Result<ProgramRun> {
            if (rerun.isEmpty())
                return Error{"it crashed"};
            return runOf(rerun);
        };
        QTEST(compareRuns(runOf(original), runOf(exported), runAgain).check, "check");
    }

    void reorderedRunsMayDiffer()
    {
        const auto steady = []() -> Result<ProgramRun> { return runOf("ab/"); };
        QCOMPARE(compareRuns(runOf("ab/"), runOf("ab/"), steady, true).check, FinalCheck::Same);
        QCOMPARE(compareRuns(runOf("ab/"), runOf("ax/"), steady, true).check, FinalCheck::ReplayOnly);
    }

    void errorsAreRelativeToWhatDiffers()
    {
        QCOMPARE(relativeErrorOf({}), 0.0);
        QCOMPARE(relativeErrorOf({.distance = 0.5, .magnitude = 1000}), 5e-4);
        QVERIFY(relativeErrorOf({.distance = 1e-30, .magnitude = 0}) > allowedSingleError);
    }
};

QTEST_GUILESS_MAIN(VerdictsTest)
#include "tst_Verdicts.moc"
