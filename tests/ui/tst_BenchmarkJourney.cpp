#include "WindowDriver.h"
#include "tests/support/Fixtures.h"

#include <QElapsedTimer>
#include <QScopeGuard>
#include <QTest>

using namespace heddle;
using namespace heddle::test;

class BenchmarkJourneyTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        for (const Requirement& requirement : checkRequirements()) {
            if (!requirement.isMet)
                QSKIP((requirement.name + ": " + requirement.found).c_str());
        }
    }

    void tunesAndExportsGemm()
    {
        WindowDriver driver;
        // A picture of a failure is worth as much as one of a success.
        const QScopeGuard screenshot([&] {
            QTest::qWait(200);
            if (const QString path = qEnvironmentVariable("HEDDLE_SCREENSHOT"); !path.isEmpty())
                QVERIFY(driver.window.grab().save(path));
        });

        const QString path = checkoutPath("tests/programs/workloads/gemm.cu");
        const std::string source = contentsOf(path);
        QVERIFY2(driver.openAndWait(path), qPrintable(driver.bannerText()));
        QVERIFY2(driver.isEnabled("benchmark"),
                 qPrintable(driver.labelText("benchmarkNote") + ' ' + driver.bannerText()));

        constexpr int beatMs = 50;
        int beats = 0;
        int dotsBeforeReport = 0;
        QTimer heart;
        heart.callOnTimeout([&] {
            ++beats;
            if (!driver.isEnabled("export"))
                dotsBeforeReport = driver.dotCount();
        });
        heart.start(beatMs);
        QElapsedTimer clock;
        clock.start();

        driver.click("benchmark");
        QVERIFY2(driver.waitUntilIdle(120'000), qPrintable(driver.labelText("benchmarkNote")));
        qInfo("%s", qPrintable(driver.labelText("summary") + ' ' + driver.labelText("caption")));
        QVERIFY2(driver.isEnabled("export"), qPrintable(driver.bannerText()));
        QVERIFY(dotsBeforeReport > 0);
        QVERIFY(driver.dotCount() > 1);
        QVERIFY(driver.labelText("caption").startsWith("Measured on "));
        QVERIFY(beats > clock.elapsed() / beatMs / 4);

        const QString exported = driver.folder.filePath("gemm_tuned.cu");
        QVERIFY2(driver.window.exportTo(exported), qPrintable(driver.bannerText()));
        QVERIFY(contentsOf(exported) != source);
        QCOMPARE(contentsOf(exported), driver.editor()->source());
        QCOMPARE(contentsOf(path), source);
    }
};

QTEST_MAIN(BenchmarkJourneyTest)
#include "tst_BenchmarkJourney.moc"
