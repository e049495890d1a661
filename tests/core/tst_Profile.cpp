#include "core/profile/Prediction.h"
#include "core/report/ProfileReport.h"
#include "core/worker/Worker.h"
#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace heddle;

namespace {

constexpr Ceilings ceilings{
    .singleFlopsPerSecond = 1e13, .doubleFlopsPerSecond = 1e12, .copyBytesPerSecond = 1e12, .emptyLaunchMs = 0.002};

MetricValues madeUpCounters()
{
    MetricValues values;
    for (const std::vector<std::string>& metrics : {hardwareMetrics(), flopMetrics()}) {
        for (const std::string& metric : metrics)
            values[metric] = 0;
    }
    values.at("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum") = 3200;
    values.at("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum") = 100;
    values.at("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum") = 30;
    values.at("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum") = 12;
    values.at("lts__t_sector_hit_rate.pct") = 103;
    values.at("sm__warps_active.avg.pct_of_peak_sustained_active") = 75;
    values.at("dram__bytes.sum") = 1e9;
    values.at("smsp__sass_thread_inst_executed_op_ffma_pred_on.sum") = 1e9;
    values.at("smsp__sass_thread_inst_executed_op_fadd_pred_on.sum") = 5e8;
    values.at("smsp__warps_issue_stalled_barrier.sum") = 19;
    values.at("smsp__warps_issue_stalled_long_scoreboard.sum") = 80;
    values.at("smsp__warps_issue_stalled_wait.sum") = 1;
    return values;
}

/// Two sites whose launches take 4 ms.
ProfileReport reportOn(const MetricValues& values)
{
    const LaunchFigures counted = countedFigures(values, 4);
    const VariantProfile variant{.grid = {8, 1, 1},
                                 .block = {32, 8, 1},
                                 .registers = 24,
                                 .samplesMs = {3.9, 4, 4.1},
                                 .metrics = values,
                                 .measured = counted,
                                 .predicted = {.globalLoadSectorsPerRequest = 31.5, .occupancy = 1},
                                 .stalls = mainStalls(values),
                                 .roofline = rooflineOf(counted, 4, ceilings)};
    return {.path = "a.cu",
            .device = "Made-up GPU",
            .ceilings = ceilings,
            .sites = {{.kernel = "first", .line = 7, .launches = 2, .variants = {variant}},
                      {.kernel = "second", .line = 9, .launches = 1, .variants = {variant}}}};
}

QString simplifiedText(const ProfileReport& report)
{
    return QString::fromStdString(toText(report)).simplified();
}

QJsonDocument documentOf(const ProfileReport& report)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(toJson(report)));
}

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

private slots:
    void derivesFigures()
    {
        const LaunchFigures figures = countedFigures(madeUpCounters(), 4);
        QCOMPARE(figures.globalLoadSectorsPerRequest, 32);
        QCOMPARE(figures.globalStoreSectorsPerRequest, std::nullopt);
        QCOMPARE(figures.bankConflicts, 42);
        QCOMPARE(figures.l2HitRate, 1);
        QCOMPARE(figures.dramBytesPerSecond, 2.5e11);
        QCOMPARE(figures.singleFlops, 2.5e9);
        QCOMPARE(figures.doubleFlops, 0);
    }

    void findsTheRoof_data()
    {
        using Roof = Roofline::Roof;
        QTest::addColumn<LaunchFigures>("counted");
        QTest::addColumn<Roof>("roof");
        QTest::addColumn<double>("gain");
        const auto work = [](double bytes, double singles, double doubles) {
            return LaunchFigures{.dramBytes = bytes, .singleFlops = singles, .doubleFlops = doubles};
        };
        QTest::newRow("bytes") << work(1e9, 1e9, 0) << Roof::Dram << 4.0;
        QTest::newRow("singles") << work(1e9, 2e10, 0) << Roof::SinglePrecision << 2.0;
        QTest::newRow("fewer but slower doubles") << work(0, 1e10, 2e9) << Roof::DoublePrecision << 2.0;
        QTest::newRow("no work") << work(0, 0, 0) << Roof::Launch << 2000.0;
        QTest::newRow("faster than a copy") << work(5e9, 0, 0) << Roof::Dram << 1.0;
    }

    void findsTheRoof()
    {
        QFETCH(LaunchFigures, counted);
        const std::optional<Roofline> roofline = rooflineOf(counted, 4, ceilings);
        QVERIFY(roofline);
        QTEST(roofline->roof, "roof");
        QTEST(roofline->maxGain, "gain");
    }

    void drawsNoRoofWithoutFlops() { QVERIFY(!rooflineOf({.dramBytes = 1e9}, 4, ceilings)); }

    void setsCountersBesidePredictions()
    {
        const ProfileReport report = reportOn(madeUpCounters());
        const QString text = simplifiedText(report);
        for (const char* part :
             {"Made-up GPU", "a.cu:7: first", "measured predicted", "sectors a request 32.00 31.50",
              "theoretical 75% 100%", "DRAM throughput 250 GB/s -",
              "80% waiting for data from global or local memory 19% waiting for other warps at a barrier Roofline",
              "DRAM bandwidth binds", "At most 4.00x"})
            QVERIFY2(text.contains(part), part);

        const QJsonDocument json = documentOf(report);
        const QJsonValue variant = json["sites"][0]["variants"][0];
        QCOMPARE(json["version"].toInt(), 1);
        QVERIFY(json["counterProblem"].isNull());
        QCOMPARE(variant["measured"]["roofline"]["roof"].toString(), "dram");
        QCOMPARE(variant["measured"]["globalLoadSectorsPerRequest"].toDouble(), 32);
        QCOMPARE(variant["predicted"]["globalLoadSectorsPerRequest"].toDouble(), 31.5);
    }

    void reportsTheRestWithoutCounters_data()
    {
        QTest::addColumn<bool>("lacksPermission");
        QTest::addColumn<QString>("remedy");
        QTest::newRow("no permission") << true << "NVreg_RestrictProfilingToAdminUsers=0";
        QTest::newRow("no profiler") << false << "Sandboxes";
    }

    void reportsTheRestWithoutCounters()
    {
        QFETCH(bool, lacksPermission);
        QFETCH(QString, remedy);
        ProfileReport report = reportOn({});
        report.counterProblem = {"cuptiProfilerInitialize failed", lacksPermission};
        const QString text = simplifiedText(report);
        QCOMPARE(text.count(remedy), 1);
        for (const char* part : {"cuptiProfilerInitialize", "copy 1 TB/s", "4.0000 ms", "sectors a request - 31.50"})
            QVERIFY2(text.contains(part), part);
        QVERIFY(!text.contains("Roofline"));

        const QJsonDocument json = documentOf(report);
        QCOMPARE(json["counterProblem"]["lacksPermission"].toBool(), lacksPermission);
        QVERIFY(json["sites"][0]["variants"][0]["measured"]["dramBytes"].isNull());
    }

    void predictsFromCapturedValues_data()
    {
        QTest::addColumn<QString>("plan");
        QTest::addColumn<double>("sectors");
        QTest::newRow("original") << "" << 32.0;
        QTest::newRow("in place") << "restrict" << 32.0;
        QTest::newRow("remapped") << "axis-order,launch-shape=32x8" << 4.0;
    }

    void predictsFromCapturedValues()
    {
        QFETCH(QString, plan);
        const Project project{"columns.cu", R"(
__global__ void columns(const float* in, float* out, int n)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n)
        out[row * n + column] = in[row * n + column];
}
int main()
{
    float *in, *out;
    cudaMalloc(&in, 1 << 18);
    cudaMalloc(&out, 1 << 18);
    columns<<<dim3(8, 32), dim3(32, 8)>>>(in, out, 1);
})"};
        const ProgramPtr program = test::parse(project.text);
        const Toolchain toolchain = *findToolchain();
        CompilePool pool(toolchain, project, 90, {});
        VariantBuilder builder(pool, Draft(*program, program->sites.front()));
        const Refusable<Variant> variant = builder.await(plan.isEmpty() ? Plan() : *parsePlan(plan.toStdString()));
        QVERIFY2(variant, variant ? "" : variant.error().reason.c_str());
        const auto bytesOf = [](auto value) {
            return std::string(reinterpret_cast<const char*>(&value), sizeof value);
        };
        const LaunchValues captured{
            {8, 32, 1}, {32, 8, 1}, {bytesOf(uint64_t{1} << 32), bytesOf(uint64_t{2} << 32), bytesOf(256)}};
        const std::optional<LaunchValues> launch =
            evaluateLaunch(variant->draft, captured, [](uint64_t address) { return address; });
        QVERIFY(launch);

        const DeviceProperties gpu{.name = "Made-up GPU",
                                   .architecture = 90,
                                   .multiprocessors = 100,
                                   .maxThreadsPerBlock = 1024,
                                   .maxThreadsPerMultiprocessor = 2048,
                                   .registersPerBlock = 65536,
                                   .registersPerMultiprocessor = 65536,
                                   .sharedBytesPerBlock = 49152,
                                   .sharedBytesPerBlockOptIn = 232448,
                                   .sharedBytesPerMultiprocessor = 233472};
        const LaunchFigures predicted =
            LaunchPredictor(project, toolchain, gpu).predict(*variant, !plan.isEmpty(), *launch, 100'000);
        QTEST(predicted.globalLoadSectorsPerRequest.value_or(0), "sectors");
        QCOMPARE(predicted.occupancy.value_or(0), 0.25);
    }

    void namesMetricsThatChipsHave_data()
    {
        QTest::addColumn<QStringList>("lacking");
        for (const char* chip : {"TU104", "GA100", "GA102", "AD102", "GH100"})
            QTest::newRow(chip) << QStringList();
        for (const char* chip : {"GB100", "GB202"})
            QTest::newRow(chip) << QStringList{"smsp__warps_issue_stalled_imc_miss.sum"};
    }

    void namesMetricsThatChipsHave()
    {
        constexpr uint32_t maxPasses = 16;
        Worker worker(*findToolchain());
        QStringList lacking;
        for (const std::vector<std::string>& metrics : {hardwareMetrics(), flopMetrics()}) {
            const auto scheduled =
                worker.ask(ScheduleMetrics{QTest::currentDataTag(), metrics}, Worker::Seconds(60), {});
            QVERIFY2(scheduled, scheduled ? "" : scheduled.error().message.c_str());
            QVERIFY(scheduled->passes >= 1 && scheduled->passes <= maxPasses);
            for (const std::string& metric : metrics) {
                if (!std::ranges::contains(scheduled->metrics, metric))
                    lacking << QString::fromStdString(metric);
            }
        }
        QTEST(lacking, "lacking");
    }

    void leavesOutAnUnknownMetric()
    {
        const auto scheduled =
            Worker(*findToolchain())
                .ask(ScheduleMetrics{"GH100", {"dram__typo.sum", "dram__bytes.sum"}}, Worker::Seconds(60), {});
        QVERIFY(scheduled);
        QCOMPARE(scheduled->metrics, std::vector<std::string>{"dram__bytes.sum"});
    }

    void namesTheCallThatFails()
    {
        const auto scheduled =
            Worker(*findToolchain()).ask(ScheduleMetrics{"no such chip", flopMetrics()}, Worker::Seconds(60), {});
        QVERIFY(!scheduled);
        QVERIFY(scheduled.error().message.starts_with("cuptiProfilerHostInitialize gave CUPTI_ERROR"));
    }
};

QTEST_GUILESS_MAIN(ProfileTest)
#include "tst_Profile.moc"
