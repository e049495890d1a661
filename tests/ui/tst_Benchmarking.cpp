#include "WindowDriver.h"
#include "tests/support/Fixtures.h"
#include "ui/panes/TimingPlot.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTest>
#include <QThread>
#include <atomic>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

namespace {

const std::string source = "\xEF\xBB\xBF// Doubles each element.\r\n"
                           "__global__ void twice(float* x, int n)\r\n"
                           "{\r\n"
                           "    int i = blockIdx.x * blockDim.x + threadIdx.x;\r\n"
                           "    for (; i < n; i += gridDim.x * blockDim.x) x[i] *= 2;\r\n"
                           "}\r\n"
                           "void launch(float* x, int n) { twice<<<(n + 31) / 32, 32>>>(x, n); }\r\n";
const std::string tunedSource = replacedAll(source, "(n + 31) / 32, 32", "(n + 255) / 256, 256");

VariantResult timed(const std::string& plan, double ms, Verdict verdict = Verdict::Unclear, int site = 0)
{
    return {.site = site, .kernel = "twice", .plan = plan, .verdict = verdict, .samplesMs = {0.9 * ms, ms, 1.2 * ms}};
}

/// Stands in for a GPU: it reports its variants, then waits until it is let go or stopped.
struct ScriptedTuner {
    std::vector<VariantResult> variants{timed("", 4, Verdict::Original), timed("slow", 8, Verdict::Slower),
                                        timed("<b>simple</b>", 2, Verdict::Faster),
                                        timed("fast", 1.99, Verdict::Faster), timed("wrong", 1, Verdict::Wrong)};
    Result<TuneReport> result = TuneReport{.device = "Test GPU",
                                           .sites = {{.kernel = "twice",
                                                      .line = 7,
                                                      .plan = "<b>simple</b>",
                                                      .originalMs = 4,
                                                      .isCacheWarm = true,
                                                      .variants = variants}},
                                           .exportText = tunedSource,
                                           .finalCheck = FinalCheck::Same,
                                           .finalCheckDetail = "The export gave the same results.",
                                           .originalKernelMs = 4,
                                           .tunedKernelMs = 2};
    std::atomic<bool> mayFinish = true;
    std::atomic<bool> wasStopped = false;
    std::atomic<int> runs = 0;
    Project project;
    TuneOptions options;
    QThread* thread = nullptr;

    Result<TuneReport> run(const TuneObserver& observer, const std::stop_token& stop)
    {
        thread = QThread::currentThread();
        ++runs;
        observer.progress("Timing variants", 0.5);
        for (const VariantResult& variant : variants)
            observer.measured(variant);
        while (!mayFinish && !stop.stop_requested())
            QThread::msleep(5);
        wasStopped = stop.stop_requested();
        return result;
    }

    GpuCalls calls()
    {
        return {.checkRequirements = [] { return std::vector<Requirement>(); },
                .tune =
                    [this](const Project& givenProject, const TuneOptions& givenOptions, const TuneObserver& observer,
                           const std::stop_token& stop) {
                        project = givenProject;
                        options = givenOptions;
                        return run(observer, stop);
                    }};
    }
};

} // namespace

class BenchmarkingTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_tuner = std::make_unique<ScriptedTuner>();
        m_driver = std::make_unique<WindowDriver>(m_tuner->calls(), Project{.programArguments = {"two words", ""}});
        m_path = m_driver->writeFile(source);
        QVERIFY(m_driver->openAndWait(m_path));
    }

    void cleanup() { m_driver.reset(); }

    void appliesTheExportAsOneUndoStep()
    {
        QCOMPARE(m_tuner->runs, 0);
        QVERIFY(m_driver->labelText("benchmarkNote").contains("runs it twice"));
        QVERIFY(!m_driver->isEnabled("export"));
        QVERIFY(benchmark());

        QVERIFY(m_tuner->thread != QThread::currentThread());
        QCOMPARE(m_tuner->project.text, source);
        QCOMPARE(m_tuner->project.programArguments, (std::vector<std::string>{"two words", ""}));
        QVERIFY(m_tuner->options.onlyRewrites.empty() && m_tuner->options.onlyKernel.empty());
        QCOMPARE(m_driver->editor()->source(), tunedSource);
        QCOMPARE(contentsOf(m_path), source);
        QCOMPARE(m_driver->labelText("summary"),
                 "Time in kernels: 4.00 ms before, 2.00 ms after (2.00×). The export gave the same results.");
        QVERIFY(m_driver->isEnabled("export"));
        QVERIFY(m_driver->bannerText().contains("holds the tuned source"));

        m_driver->trigger(QKeySequence::Undo);
        QCOMPARE(m_driver->bannerText(), "");
        QCOMPARE(m_driver->editor()->source(), source);
        QVERIFY(!m_driver->window.isWindowModified());
    }

    void triesTheSelectedRewriteWithTheTypedArguments()
    {
        const int row = m_driver->rowOf(Remark::Kind::Rewrite);
        QVERIFY(row > 0);
        const std::vector<std::string> rewrites = m_driver->remarks()[row].tuneOptions.onlyRewrites;
        QVERIFY(!rewrites.empty());
        m_driver->clickRow(row);
        auto* arguments = m_driver->find<QLineEdit>("programArguments");
        arguments->selectAll();
        QTest::keyClicks(arguments, R"(512 "a b")");

        // The selection outlives the analysis that an edit brings.
        m_driver->typeAtStart("\n");
        QVERIFY(m_driver->waitUntilIdle());
        QVERIFY(benchmark());
        QCOMPARE(m_tuner->options.onlyRewrites, rewrites);
        QCOMPARE(m_tuner->options.onlyKernel, "twice");
        QCOMPARE(m_tuner->project.programArguments, (std::vector<std::string>{"512", "a b"}));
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

        const QString exported = m_driver->folder.filePath("tuned.cu");
        QVERIFY(m_driver->window.exportTo(exported));
        QCOMPARE(contentsOf(exported), tunedSource);
    }

    void exportsOverTheSourceOnlyIfThatIsUnchanged()
    {
        QVERIFY(benchmark());
        m_driver->writeFile("// theirs\n");
        QVERIFY(!m_driver->window.exportTo(m_path));
        QVERIFY(m_driver->bannerText().contains("not overwritten"));
        QCOMPARE(contentsOf(m_path), "// theirs\n");

        m_driver->writeFile(source);
        QVERIFY(m_driver->window.exportTo(m_path));
        QCOMPARE(contentsOf(m_path), tunedSource);
        QVERIFY(!m_driver->window.isWindowModified());
    }

    void plotsResultsAsTheyArrive()
    {
        m_tuner->mayFinish = false;
        m_tuner->variants.push_back(timed("fast", 1.5));
        m_tuner->variants.insert(m_tuner->variants.begin(), timed("elsewhere", 3, Verdict::Unclear, 1));
        m_driver->click("benchmark");
        auto* plot = m_driver->find<TimingPlot>();
        QTRY_COMPARE(plot->winnerLabel(), "Fastest so far: 1.50 ms, fast");
        QCOMPARE(plot->dotCount(), 3);
        QCOMPARE(m_driver->labelText("benchmarkNote"), "Timing variants");

        m_tuner->mayFinish = true;
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(plot->winnerLabel(), "Chosen: 2.00 ms, <b>simple</b>");
        QVERIFY(m_driver->labelText("caption").startsWith("Measured on Test GPU, cache warm. Variants: 3 timed, 1 "));
        QVERIFY(WindowDriver::toolTipAt(plot, plot->dotPosition(2))
                    .startsWith("<b>simple</b>\nMedian 2.00 ms, from 1.80 ms to 2.40 ms"));
        QVERIFY(WindowDriver::toolTipAt(plot, plot->dotPosition(3)).startsWith("slow\n"));

        QTest::keyClick(m_driver->find<QComboBox>(), Qt::Key_Up);
        QCOMPARE(plot->dotCount(), 1);
    }

    void drawsThousandsOfResultsInAFewRepaints()
    {
        constexpr int count = 5000;
        m_tuner->mayFinish = false;
        m_tuner->variants.clear();
        for (int number = 1; number <= count; ++number)
            m_tuner->variants.push_back(timed(std::to_string(number), 0.01 * number));
        int repaints = 0;
        const QObject context;
        connect(m_driver->find<TimingPlot>(), &TimingPlot::afterReplot, &context, [&] { ++repaints; });
        m_driver->click("benchmark");
        QTRY_COMPARE_WITH_TIMEOUT(m_driver->dotCount(), count, 60'000);
        QVERIFY(repaints < count / 20);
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
        QCOMPARE(m_driver->editor()->source(), source);

        m_tuner->mayFinish = true;
        QVERIFY(benchmark());
        QCOMPARE(m_driver->editor()->source(), tunedSource);
    }

    void cancelsWhenTheWindowCloses()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        QTRY_COMPARE(m_tuner->runs, 1);
        QVERIFY(m_driver->window.close());
        QTRY_VERIFY(m_tuner->wasStopped);
    }

    void forgetsTheBenchmarkOfAnEarlierFile()
    {
        m_tuner->mayFinish = false;
        m_driver->click("benchmark");
        QTRY_COMPARE(m_driver->dotCount(), 3);
        QVERIFY(m_driver->openAndWait(m_driver->writeFile(source, "twin.cu")));
        QCOMPARE(m_driver->editor()->source(), source);
        QCOMPARE(m_driver->dotCount(), 0);
        QVERIFY(!m_driver->window.exportTo(m_driver->folder.filePath("tuned.cu")));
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
        m_tuner->result->exportText = source;
        QVERIFY(benchmark());
        QCOMPARE(m_driver->bannerText(), "The export gave other results.");
        QCOMPARE(m_driver->labelText("summary"), "Time in kernels: 4.00 ms. The export gave other results.");
    }

    void saysWhyItCannotBenchmarkWithoutAGpu()
    {
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
        WindowDriver driver;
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

    std::unique_ptr<ScriptedTuner> m_tuner;
    std::unique_ptr<WindowDriver> m_driver;
    QString m_path;
};

QTEST_MAIN(BenchmarkingTest)
#include "tst_Benchmarking.moc"
