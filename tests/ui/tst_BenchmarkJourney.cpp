#include "WindowDriver.h"
#include "core/report/SavedReport.h"
#include "tests/support/Fixtures.h"

#include <QElapsedTimer>
#include <QScopeGuard>
#include <QStatusBar>
#include <QTest>
#include <QTimer>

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
        const QScopeGuard screenshot([&] { saveScreenshot(driver); });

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
        QVERIFY2(driver.waitUntilIdle(120'000), qPrintable(driver.labelText("activity")));
        qInfo("%s", qPrintable(driver.labelText("summary") + ' ' + driver.labelText("caption")));
        QVERIFY2(driver.isEnabled("export"), qPrintable(driver.bannerText()));
        QVERIFY(dotsBeforeReport > 0);
        QVERIFY(driver.dotCount() > 1);
        QVERIFY(driver.labelText("caption").startsWith("Measured on "));
        QVERIFY(beats > clock.elapsed() / beatMs / 4);

        heart.stop();
        const QString exported = driver.naming("gemm_tuned.cu", [&] { driver.click("export"); });
        QVERIFY2(contentsOf(exported) != source, qPrintable(driver.bannerText()));
        QCOMPARE(contentsOf(exported), driver.editor()->source());
        QCOMPARE(contentsOf(path), source);

        driver.press(Qt::Key_F7);
        QVERIFY2(driver.waitUntilIdle(120'000), qPrintable(driver.labelText("activity")));
        const QString saved = driver.naming("gemm.heddle", [&] { driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_E); });
        const Result<SavedReport> report = readReport(saved.toStdString());
        QVERIFY2(report, qPrintable(driver.bannerText()));
        if (!keptFolder().isEmpty())
            QVERIFY(writeAtomically((keptFolder() + "/gemm.heddle").toStdString(), contentsOf(saved)));
        QCOMPARE(report->tune.finalCheck, FinalCheck::Same);
        QVERIFY2(report->profile, qPrintable(driver.bannerText()));
        QCOMPARE(report->profile->sites.at(0).variants.back().plan, report->tune.sites.at(0).plan);

        // The picture shows the original with its findings, over the results.
        driver.showPane(ui::Docks::Results);
        driver.editor()->setFocus();
        driver.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(driver.editor()->source(), source);
        QVERIFY(driver.waitUntilIdle());
        driver.press(Qt::Key_F8);
        driver.window.statusBar()->clearMessage();
    }

private:
    static QString keptFolder() { return qEnvironmentVariable("HEDDLE_KEEP"); }

    static void saveScreenshot(WindowDriver& driver)
    {
        QTest::qWait(200);
        if (!keptFolder().isEmpty())
            QVERIFY(driver.window.grab().save(keptFolder() + "/window.png"));
    }
};

QTEST_MAIN(BenchmarkJourneyTest)
#include "tst_BenchmarkJourney.moc"
