#include "core/report/AnalysisReport.h"
#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace heddle;

namespace {

constexpr const char* gather = R"(__global__ void gather(const float* in, const int* at, float* out, int n)
{
    __shared__ float tile[64];
    tile[2 * threadIdx.x] = in[at[threadIdx.x]];
    out[threadIdx.x * n] = 0;
}
void run(float* in, int* at, float* out, int n) { gather<<<1, 32>>>(in, at, out, n); }
)";

Analysis analysisOf(const std::string& source, const std::optional<CompilerReport>& compiled = {})
{
    Analysis analysis{.program = test::parse(source), .deviceName = "H100"};
    for (const Function* kernel : analysis.program->kernels)
        analysis.kernels.push_back(analyzeKernel(*analysis.program, *kernel, {defaultDevice(), compiled}));
    return analysis;
}

QJsonValue parsed(const std::string& json)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
}

} // namespace

class TestAnalysisReport : public QObject {
    Q_OBJECT

private slots:
    void jsonHasFiguresOrNull()
    {
        const QJsonValue root = parsed(toJson(analysisOf(gather)));
        QCOMPARE(root["formatVersion"], 1);
        const QJsonValue kernel = root["kernels"][0];
        QCOMPARE(kernel["name"], "gather");
        const QJsonValue accesses = kernel["accesses"];
        QCOMPARE(accesses[0]["sectorsPerRequest"], 4);
        QCOMPARE(accesses[1]["array"], "in");
        QVERIFY(accesses[1]["sectorsPerRequest"].isNull());
        QCOMPARE(accesses[2]["space"], "shared");
        QCOMPARE(accesses[2]["kind"], "store");
        QCOMPARE(accesses[2]["line"], 4);
        QCOMPARE(accesses[2]["bankConflictWays"], 2);
        QCOMPARE(accesses[2]["sampleOffsets"][31], 248);
        QVERIFY(kernel["totals"]["globalLoads"]["sectorsPerRequest"].isNull());
        QCOMPARE(kernel["totals"]["globalStores"]["sectorsPerRequest"], 32);
        QCOMPARE(kernel["occupancy"]["theoretical"], 0.5);
        QCOMPARE(kernel["occupancy"]["limiter"], "blocks");
        QCOMPARE(kernel["findings"][1]["id"], "strided-access");
    }

    void figuresSayWhereTheyComeFrom()
    {
        const QJsonValue kernel = parsed(toJson(analysisOf(gather)))["kernels"][0];
        QCOMPARE(kernel["launch"]["block"]["basis"], "source");
        QCOMPARE(kernel["launch"]["sizes"]["n"]["basis"], "assumed");
        QCOMPARE(kernel["accesses"][3]["assumptions"][0], "n = 1024");
        QCOMPARE(kernel["occupancy"]["registers"]["basis"], "assumed");
        QVERIFY(kernel["occupancy"]["spillBytes"].isNull());

        const Analysis compiled = analysisOf(gather, CompilerReport{.registers = 40});
        QCOMPARE(parsed(toJson(compiled))["kernels"][0]["occupancy"]["registers"]["basis"], "compiler");
        QVERIFY(toText(compiled).contains("40 registers (compiler)"));
    }

    void textReadsLikeACompilers()
    {
        Analysis analysis = analysisOf(gather);
        analysis.suggestions.push_back(
            {.rewrite = "unroll", .site = &analysis.program->sites.front(), .text = "no loop"});
        const QString text = QString::fromStdString(toText(analysis));
        QVERIFY2(text.contains("snippet.cu:5:5: warning: neighbouring threads access 'out' 4096 bytes apart, assuming "
                               "n = 1024 [strided-access]\n"),
                 qPrintable(text));
        QVERIFY(text.contains("n = 1024 (assumed)"));
        QVERIFY(text.contains("snippet.cu:7:51: note: refused rewrite 'unroll': no loop\n"));
    }

    void errorsTakeThePlaceOfKernels()
    {
        const Analysis analysis = analysisOf("__global__ void k()\n{ oops; }");
        QVERIFY(QString::fromStdString(toText(analysis)).contains("snippet.cu:2:3: error: "));
        QCOMPARE(parsed(toJson(analysis))["errors"][0]["line"], 2);
        QCOMPARE(parsed(toSarif(analysis))["runs"][0]["results"][0]["ruleId"], "compile-error");
    }

    void anyEncodingGivesUtf8AndTheSameColumns_data()
    {
        QTest::addColumn<QByteArray>("mark");
        QTest::addColumn<QByteArray>("letter");
        QTest::newRow("UTF-8") << QByteArray() << QByteArray("\xC3\xA9");
        QTest::newRow("UTF-8 with a mark") << QByteArray("\xEF\xBB\xBF") << QByteArray("\xC3\xA9");
        QTest::newRow("Latin-1") << QByteArray() << QByteArray("\xE9");
    }

    void anyEncodingGivesUtf8AndTheSameColumns()
    {
        QFETCH(const QByteArray, mark);
        QFETCH(const QByteArray, letter);
        const QByteArray source =
            mark + "/*" + letter + "*/__global__ void k(int* a) { a[/*" + letter + "*/\r\n32 * threadIdx.x] = 0; }\r\n";
        const Analysis analysis = analysisOf(source.toStdString());
        const QString quoted = QString::fromUtf8("a[/*\xC3\xA9*/ 32 * threadIdx.x]");
        QCOMPARE(parsed(toJson(analysis))["kernels"][0]["accesses"][0]["text"], quoted);
        QVERIFY(QString::fromStdString(toText(analysis)).contains(quoted));

        const QJsonValue run = parsed(toSarif(analysis))["runs"][0];
        QCOMPARE(run["tool"]["driver"]["rules"][0]["id"], "strided-access");
        const QJsonValue region = run["results"][0]["locations"][0]["physicalLocation"]["region"];
        QCOMPARE(region["startColumn"], 34);
        QCOMPARE(region["endLine"], 2);
    }
};

QTEST_APPLESS_MAIN(TestAnalysisReport)
#include "tst_AnalysisReport.moc"
