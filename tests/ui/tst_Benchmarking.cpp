#include "ScriptedGpu.h"
#include "WindowDriver.h"
#include "core/diff/LineDiff.h"
#include "tests/support/Fixtures.h"
#include "ui/plots/ShapeHeatMap.h"
#include "ui/plots/TimingPlot.h"
#include "ui/state/Measurements.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTest>
#include <QThread>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

class BenchmarkingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_driver.emplace(m_tuner.emplace().calls(), Project{.programArguments = {"two words", ""}});
        new QAbstractItemModelTester(variants()->model(), this);
    }

    void init()
    {
        m_tuner.emplace();
        m_path = m_driver->writeFile(doublingSource);
        QVERIFY(m_driver->openAndWait(m_path));
    }

    void cleanup()
    {
        m_driver->closeAll();
        QVERIFY(m_driver->waitUntilIdle());
    }

    void cleanupTestCase() { m_driver.reset(); }

    void appliesTheExportAsOneUndoStep()
    {
        QCOMPARE(m_tuner->runs, 0);
        QVERIFY(m_driver->labelText("benchmarkNote").contains("runs your program"));
        QVERIFY(benchmark());

        QVERIFY(m_tuner->thread != QThread::currentThread());
        QCOMPARE(m_tuner->project.text, doublingSource);
        QCOMPARE(m_tuner->project.programArguments, (std::vector<std::string>{"two words", ""}));
        QVERIFY(m_tuner->options.onlyRewrites.empty() && m_tuner->options.onlyKernel.empty());
        QCOMPARE(m_driver->editor()->source(), tunedDoublingSource);
        QCOMPARE(contentsOf(m_path), doublingSource);
        QCOMPARE(m_driver->labelText("summary"),
                 "Time in kernels: 4.00 ms before, 2.00 ms after (2.00×). The export gave the same results.");
        QVERIFY(m_driver->isEnabled("export"));
        QVERIFY(m_driver->bannerText().contains("holds the tuned source"));

        m_driver->press(Qt::ALT | Qt::Key_0);
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(m_driver->bannerText(), "");
        QCOMPARE(m_driver->editor()->source(), doublingSource);
        QVERIFY(!m_driver->window.isWindowModified());
    }

    void triesTheSelectedRewriteWithTheTypedArguments()
    {
        const int row = m_driver->rowOf(Remark::Kind::Rewrite);
        QVERIFY(row > 0);
        const std::vector<std::string> rewrites = m_driver->remarks()[row].tuneOptions.onlyRewrites;
        QVERIFY(!rewrites.empty());
        m_driver->clickRow(row);
        QString command;
        const auto fill = [&](QWidget* dialog) {
            WindowDriver::typeInto(dialog->findChild<QLineEdit*>("programArguments"), R"(512 "a b;")");
            WindowDriver::typeInto(dialog->findChild<QLineEdit*>("workingFolder"), "/absent");
            command = m_driver->labelText("setupProblem");
            WindowDriver::typeInto(dialog->findChild<QLineEdit*>("workingFolder"), "/");
            m_driver->click("reorder");
            command += dialog->findChild<QPlainTextEdit*>("command")->toPlainText();
            m_driver->click("acceptSetup");
        };
        WindowDriver::handling(fill, [&] { m_driver->press(Qt::CTRL | Qt::Key_R); });
        QCOMPARE(command, "There is no such working folder.cd / && heddle tune " + m_path + " --reorder -- 512 'a b;'");
        QCOMPARE(m_tuner->runs, 0);

        // The selection outlives the analysis that an edit brings.
        m_driver->typeAtStart("\n");
        QVERIFY(m_driver->waitUntilIdle());
        QVERIFY(benchmark());
        QCOMPARE(m_tuner->options.onlyRewrites, rewrites);
        QCOMPARE(m_tuner->options.onlyKernel, "twice");
        QCOMPARE(m_tuner->project.programArguments, (std::vector<std::string>{"512", "a b;"}));
        QCOMPARE(m_tuner->project.workingFolder, "/");
        QVERIFY(m_tuner->options.mayReorder);
    }

    void offersNoBenchmarkOfARefusal()
    {
        const int row = m_driver->rowOf(Remark::Kind::Refusal);
        QVERIFY(row > 0);
        m_driver->clickRow(row);
        QVERIFY(!m_driver->isEnabled("benchmark"));
        QVERIFY(m_driver->labelText("benchmarkNote").contains("Select an offered rewrite"));
    }

    void keepsEditsMadeMeanwhile()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        m_driver->typeAtStart("// mine\n");
        const std::string edited = m_driver->editor()->source();
        m_tuner->mayFinish = true;
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->editor()->source(), edited);
        QVERIFY(m_driver->bannerText().contains("keeps your edits"));

        const QString exported = m_driver->naming("tuned.cu", [&] { m_driver->click("export"); });
        QCOMPARE(contentsOf(exported), tunedDoublingSource);
    }

    void plotsResultsAsTheyArrive()
    {
        m_tuner->mayFinish = false;
        m_tuner->variants.push_back(madeUpVariant("<b>fast</b>", 1.5));
        m_tuner->variants.insert(m_tuner->variants.begin(), madeUpVariant("elsewhere", 3, Verdict::Unclear, 1));
        m_driver->press(Qt::Key_F5);
        auto* plot = m_driver->find<TimingPlot>();
        QTRY_COMPARE(plot->winnerLabel(), "Fastest so far: 1.50 ms");
        QCOMPARE(plot->dotCount(), 4);
        QCOMPARE(m_driver->labelText("activity"), "Timing variants");
        QTest::keyClick(m_driver->find<QComboBox>("site"), Qt::Key_Down);
        QTRY_COMPARE(plot->dotCount(), 1);

        m_tuner->mayFinish = true;
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(plot->winnerLabel(), "Chosen: 2.00 ms");
        QCOMPARE(m_driver->labelText("caption"),
                 "Measured on Test GPU, cache warm. Variants: 2 faster, 1 slower, 1 wrong. Chosen: launch-shape=256.");
        QVERIFY(WindowDriver::toolTipAt(plot, plot->dotPosition(0))
                    .startsWith("<b>fast</b>\nMedian 1.99 ms, from 1.79 ms to 2.39 ms"));
    }

    void sortsVariantsAndOpensTheirDiffs()
    {
        QVERIFY(benchmark());
        QTableView* table = variants();
        const auto planAt = [&](int row) { return table->model()->index(row, 5).data().toString(); };
        QCOMPARE(planAt(0), "<b>fast</b>");
        QHeaderView* header = table->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(1) + 20, 5});
        QCOMPARE(planAt(0), "launch-shape=8");
        QCOMPARE(planAt(4), "=wrong()");

        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(0, 0)).center());
        const auto* after = m_driver->find<SourceEditor>("after");
        QVERIFY(after->isVisible() && after->text().contains("// launch-shape=8"));
        QCOMPARE(m_driver->labelText("diffSummary"),
                 "Measured: 4.00 ms → 8.00 ms (0.50×). From the compiler: 16 → 24 registers, 0 → 0 B shared.");

        auto* plot = m_driver->find<TimingPlot>();
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->dotPosition(0));
        QCOMPARE(m_driver->labelText("diffTitle"), "twice: <b>fast</b>");
        QCOMPARE(table->currentIndex().row(), 3);

        QTabBar* tabs = m_driver->find<QTabWidget>("resultPlots")->tabBar();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
        QTest::qWait(50);
        auto* shapes = m_driver->find<ShapeHeatMap>();
        QTest::mouseClick(shapes, Qt::LeftButton, {}, shapes->axisRect()->topRight() + QPoint(-5, 5));
        QCOMPARE(m_driver->labelText("diffTitle"), "twice: launch-shape=256");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(0).center());
        m_driver->press(Qt::Key_Escape);
        QVERIFY(m_driver->editor()->isVisible());
    }

    void benchmarksTheUsersEdit()
    {
        m_driver->press(Qt::Key_F6);
        QVERIFY(m_driver->window.isIdle());
        m_driver->typeAtStart("// mine\n");
        const std::string edited = m_driver->editor()->source();
        m_driver->press(Qt::Key_F6);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_tuner->runs, 1);
        QCOMPARE(m_tuner->project.text, doublingSource);
        QCOMPARE(m_tuner->edit, edited);
        QCOMPARE(m_driver->editor()->source(), edited);
    }

    void setsCountersBesidePredictionsAndUnderTheRoof()
    {
        QVERIFY(benchmark());
        m_driver->showPane(Docks::Roofline);
        QVERIFY(m_driver->labelText("rooflineCaption").contains("predicted"));

        m_driver->press(Qt::Key_F7);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_tuner->project.text, doublingSource);
        QCOMPARE(m_tuner->profiledPlan, "launch-shape=256");
        const QAbstractItemModel* counters = m_driver->find<QTableView>("counters")->model();
        QCOMPARE(counters->index(1, 1).data(), "4.00");
        QCOMPARE(counters->index(1, 2).data(), "4.25");
        m_driver->showPane(Docks::Roofline);
        QVERIFY(m_driver->labelText("rooflineCaption").contains("all measured on Counting GPU"));
    }

    void showsTheCountersOfEveryLaunch()
    {
        m_driver->press(Qt::Key_F7);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->labelText("counterCaption"), "twice, line 7: one launch, replayed on Counting GPU.");
        auto* sites = m_driver->find<QComboBox>("profiledSite");
        QTest::keyClick(sites, Qt::Key_Down);
        QTRY_VERIFY(m_driver->labelText("counterCaption").startsWith("other, line 9"));
        m_driver->showPane(Docks::Roofline);
        QVERIFY(m_driver->labelText("rooflineCaption").startsWith("other: "));

        m_driver->showPane(Docks::Counters);
        QTest::keyClick(sites, Qt::Key_Down);
        QTRY_VERIFY(m_driver->labelText("counterCaption").startsWith("lost, line 11: it could not be replayed"));
        QCOMPARE(m_driver->find<QTableView>("counters")->model()->rowCount(), 0);
        QVERIFY(sites->isVisible());
    }

    void saysWhenCountersAreOfAnEarlierText()
    {
        m_driver->press(Qt::Key_F7);
        QVERIFY(m_driver->waitUntilIdle());
        m_driver->typeAtStart(" ");
        QTRY_VERIFY(m_driver->labelText("counterCaption").startsWith("The text has changed since"));
        m_driver->showPane(Docks::Roofline);
        QVERIFY(m_driver->labelText("rooflineCaption").startsWith("The text has changed since"));
    }

    void startsAPatchFromTheOriginalAfterUndoingAll()
    {
        m_driver->typeAtStart("// mine\n");
        QVERIFY(m_driver->waitUntilIdle() && benchmark());
        while (m_driver->editor()->isUndoAvailable())
            m_driver->editor()->undo();
        const QString patch =
            m_driver->naming("a.patch", [&] { m_driver->chooseFromMenu({"File", "Export", "Patch"}); });
        QCOMPARE(contentsOf(patch), unifiedDiff(doublingSource, tunedDoublingSource, "program.cu"));
    }

    void callsOnlyASitesOwnPlanTuned()
    {
        QVERIFY(benchmark());
        m_driver->press(Qt::Key_F7);
        QVERIFY(m_driver->waitUntilIdle());
        const std::vector<SiteProfile>& sites = results().report().profile->sites;
        QCOMPARE(sites.at(0).variants.size(), 2U);
        QCOMPARE(sites.at(1).variants.size(), 1U);
    }

    void keepsCountersApartFromTimingsOfOtherArguments()
    {
        QVERIFY(benchmark());
        const auto fill = [&](QWidget* dialog) {
            WindowDriver::typeInto(dialog->findChild<QLineEdit*>("programArguments"), "64");
            m_driver->click("acceptSetup");
        };
        WindowDriver::handling(fill, [&] { m_driver->press(Qt::CTRL | Qt::Key_R); });
        m_driver->press(Qt::Key_F7);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(results().report().project.programArguments, std::vector<std::string>{"64"});
        QVERIFY(results().report().tune.sites.empty());
    }

    void saysWhenResultsAreOfAnEarlierText()
    {
        QVERIFY(benchmark());
        m_driver->typeAtStart(" ");
        QTRY_VERIFY(m_driver->labelText("summary").startsWith("The text has changed since"));
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(m_driver->editor()->source(), tunedDoublingSource);
        QTRY_VERIFY(m_driver->labelText("summary").startsWith("Time in kernels"));
    }

    void keepsEarlierResultsWhenAMeasurementCannotBegin()
    {
        QVERIFY(benchmark());
        m_tuner->variants.clear();
        m_tuner->result = Error{"it does not build"};
        m_driver->press(Qt::Key_F5);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->bannerText(), "it does not build");
        QVERIFY(m_driver->labelText("summary").contains("These are the earlier results."));
        QCOMPARE(m_driver->dotCount(), 4);
        QVERIFY(m_driver->isEnabled("export"));
    }

    void cancelsAndRunsAgain()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        QTRY_COMPARE(m_tuner->runs, 1);
        m_driver->click("cancel");
        QVERIFY(m_driver->waitUntilIdle());
        QVERIFY(m_tuner->wasStopped);
        QVERIFY(m_driver->labelText("summary").contains("cancelled"));
        QCOMPARE(m_driver->editor()->source(), doublingSource);

        m_tuner->mayFinish = true;
        QVERIFY(benchmark());
        QCOMPARE(m_driver->editor()->source(), tunedDoublingSource);
    }

    void cancelsWhenTheWindowCloses()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        QTRY_COMPARE(m_tuner->runs, 1);
        QVERIFY(m_driver->window.close());
        QTRY_VERIFY(m_tuner->wasStopped);
        m_driver->window.show();
    }

    void givesResultsToTheTabThatTheyAreOf()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        QTRY_COMPARE(m_driver->dotCount(), 4);
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(doublingSource, "twin.cu")));
        m_tuner->mayFinish = true;
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->editor()->source(), doublingSource);
        QCOMPARE(m_driver->dotCount(), 0);
        m_driver->press(Qt::CTRL | Qt::Key_PageUp);
        QCOMPARE(m_driver->editor()->source(), tunedDoublingSource);
        QTRY_COMPARE(m_driver->dotCount(), 4);
    }

    void cancelsWhenItsTabCloses()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        QTRY_COMPARE(m_tuner->runs, 1);
        m_driver->closeAll();
        QTRY_VERIFY(m_tuner->wasStopped);
    }

    void showsAFailure()
    {
        m_tuner->result = Error{"program.cu: <twice> wrote out of bounds"};
        QVERIFY(benchmark());
        QCOMPARE(m_driver->bannerText(), "program.cu: <twice> wrote out of bounds");
        QVERIFY(!m_driver->isEnabled("export"));
        QVERIFY(m_driver->isEnabled("benchmark"));
    }

    void claimsNoGainAfterAFailedCheck()
    {
        m_tuner->result->finalCheck = FinalCheck::Failed;
        m_tuner->result->finalCheckDetail = "The export gave other results.";
        m_tuner->result->exportText = doublingSource;
        QVERIFY(benchmark());
        QCOMPARE(m_driver->bannerText(), "The export gave other results.");
        QCOMPARE(m_driver->labelText("summary"), "Time in kernels: 4.00 ms. The export gave other results.");
    }

    void saysWhyItCannotBenchmarkWithoutAGpu()
    {
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
        WindowDriver driver;
        QVERIFY(driver.waitUntilIdle());
        QVERIFY(driver.labelText("remedy").contains("needs an NVIDIA GPU"));
        QVERIFY(driver.openAndWait(m_path));
        QCOMPARE(driver.rowOf(Remark::Kind::AllRewrites), 0);
        QVERIFY(!driver.isEnabled("benchmark"));
        const QString note = driver.labelText("benchmarkNote");
        QVERIFY2(note.contains("cannot benchmark") && note.contains("GPU"), qPrintable(note));
    }

private:
    [[nodiscard]] bool benchmark()
    {
        m_driver->click("benchmark");
        return !m_driver->window.isIdle() && m_driver->waitUntilIdle();
    }

    const Results& results() const { return *m_driver->window.bench().measurements->results(); }
    QTableView* variants() const { return m_driver->find<QTableView>("variants"); }

    std::optional<ScriptedGpu> m_tuner;
    std::optional<WindowDriver> m_driver;
    QString m_path;
};

QTEST_MAIN(BenchmarkingTest)
#include "tst_Benchmarking.moc"
