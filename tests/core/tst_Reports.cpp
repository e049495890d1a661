#include "core/diff/LineDiff.h"
#include "core/profile/RooflineChart.h"
#include "core/report/Ranking.h"
#include "core/report/SavedReport.h"
#include "tests/support/Fixtures.h"

#include <QProcess>
#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

SavedReport fullReport()
{
    const VariantResult original{.kernel = "k<1>", .verdict = Verdict::Original, .samplesMs = {0.1 + 0.2, 0.4}};
    const VariantResult variant{0,    "k<1>", "launch-shape=32x4", Verdict::TimedOut, "slow", {0.1}, true, 40,
                                1024, "text"};
    const SiteReport site{"k<1>",
                          3,
                          1LL << 40,
                          "unroll=2",
                          1,
                          2,
                          true,
                          {original, variant},
                          {{"unroll=2", 2}},
                          {1, 2, 3, 4},
                          {{"pad", 4, "no"}},
                          {"note"},
                          1e-7};
    SavedReport report = newReport({"a.cu", "\xEF\xBB\xBF// caf\xC3\xA9\r\n", {"-DN=1"}, "-O3", {"", "a b"}, "/data"},
                                   {"GPU", {site}, "// caf\xE9\n", FinalCheck::ReplayOnly, "Checked.", 1, 2, 3, 4});
    const VariantProfile counted{"pad",
                                 {4, 2, 1},
                                 {32, 1, 1},
                                 20,
                                 {1},
                                 {{"dram", 8}},
                                 {.l2HitRate = 0.5},
                                 {.occupancy = 1},
                                 {{"wait", "waits", 0.25}},
                                 Roofline{Roofline::Roof::Launch, 1, 2, 3}};
    report.profile = {
        "a.cu", "GPU", {1, 2, 3, 4}, {{"k<1>", 3, 5, 1, true, {counted}, {"note"}}}, CounterProblem{"why", true}};
    return report;
}

std::string packed(const QByteArray& json)
{
    return "heddle-report 1\n" + qCompress(json).toStdString();
}

std::string randomText(QRandomGenerator& random)
{
    std::string text;
    for (int lines = random.bounded(30); lines > 0; --lines)
        text += std::string(random.bounded(4) == 0 ? "b\xE9\r" : "a") + '\n';
    return random.bounded(3) == 0 ? text + "end" : text;
}

} // namespace

class ReportsTest : public QObject {
    Q_OBJECT

private slots:
    void aSavedReportLosesNothing()
    {
        const SavedReport report = fullReport();
        const Result<SavedReport> read = decodeReport(encodeReport(report));
        QVERIFY(read);
        // These two are written by other code, so they notice a field that the format lacks.
        QCOMPARE(toJson(read->tune), toJson(report.tune));
        QCOMPARE(toJson(*read->profile), toJson(*report.profile));
        QCOMPARE(read->project.text, report.project.text);
        QCOMPARE(read->project.programArguments, report.project.programArguments);
        QCOMPARE(read->tune.exportText, report.tune.exportText);
        QCOMPARE(read->tune.sites[0].variants[1].kernelText, "text");
        QCOMPARE(encodeReport(*read), encodeReport(report));
    }

    void everyCutOrFlippedByteIsNoticed()
    {
        const std::string bytes = encodeReport(fullReport());
        for (size_t size = 0; size < bytes.size(); ++size) {
            QVERIFY(!decodeReport(bytes.substr(0, size)));
            std::string flipped = bytes;
            flipped[size] ^= 0x11;
            const Result<SavedReport> read = decodeReport(flipped);
            QVERIFY(!read || encodeReport(*read) == bytes);
        }
    }

    void otherFilesAreRefusedWithTheReason()
    {
        QCOMPARE(decodeReport("int main() {}").error().message, "is not a Heddle report");
        QVERIFY(decodeReport("heddle-report 2\n").error().message.ends_with("needs a newer Heddle"));
        for (const char* json : {"[]", R"({"project": 1})", R"({"project": {}, "tune": {"finalCheck": "odd"}})",
                                 R"({"project": {"text": "\u0000"}})"})
            QVERIFY2(!decodeReport(packed(json)), json);
        QVERIFY(decodeReport(packed(R"({"project": {"text": "x", "later": 1}})")));
    }

    void failedVariantsAreNotRanked()
    {
        const SiteReport site = fullReport().tune.sites.front();
        const std::vector<Standing> standings = standingsOf(site);
        QCOMPARE(standings[0].speedup, 1);
        QVERIFY(!standings[1].timing && bestByBlockShape(site, standings).empty());
        const RooflineChart chart = rooflineChartOf(site);
        QCOMPARE(chart.points.size(), 1U);
        QCOMPARE(chart.points[0].flopsPerByte, 2);
    }

    void textStaysTextInTables()
    {
        const Table table{{"a,b"}, {{QString("=1+1"), -2.5, QVariant()}, {QString(" @x \"y\"\n<i>")}}};
        QCOMPARE(toCsv(table), "\xEF\xBB\xBF\"a,b\"\r\n\"'=1+1\",-2.5,\r\n\"' @x \"\"y\"\"\n<i>\"\r\n");
        QVERIFY(toHtml(table).contains("&lt;i&gt;"));
    }

    void patchesApply()
    {
        const QTemporaryDir folder;
        QRandomGenerator random(5);
        std::vector<std::string> wanted;
        std::string patches;
        for (int number = 0; number < 100; ++number) {
            const std::string before = randomText(random);
            const std::string name = "file " + std::to_string(number);
            writeFile(folder.filePath(name.c_str()), before.c_str());
            patches += unifiedDiff(before, wanted.emplace_back(randomText(random)), name);
        }
        QProcess patch;
        patch.start("patch",
                    {"--binary", "--fuzz=0", "-p1", "-d", folder.path(), "-i",
                     writeFile(folder.filePath("all"), patches.c_str())});
        QVERIFY(patch.waitForFinished());
        const QByteArray said = patch.readAll();
        QVERIFY2(patch.exitCode() == 0 && !said.contains("offset"), said.data());
        for (size_t number = 0; number < wanted.size(); ++number)
            QCOMPARE(contentsOf(folder.filePath("file " + QString::number(number))), wanted[number]);
        QCOMPARE(unifiedDiff("same\n", "same\n", "a"), "");
    }
};

QTEST_GUILESS_MAIN(ReportsTest)
#include "tst_Reports.moc"
