#include "analysis/support/Text.h"
#include "core/compare/EditBenchmark.h"
#include "tests/support/Fixtures.h"

#include <QTemporaryDir>
#include <QTest>

using namespace heddle;
using namespace heddle::test;

/// The program here launches nothing, so that it runs without a GPU. What it prints stands for its results.
class EditBenchmarkTest : public QObject {
    Q_OBJECT

private slots:
    void judgesAnEdit_data()
    {
        QTest::addColumn<QString>("replacement");
        QTest::addColumn<bool>("isRight");
        QTest::newRow("the same results") << "0 + fgetc" << true;
        QTest::newRow("other results") << "1 + fgetc" << false;
    }

    void judgesAnEdit()
    {
        QFETCH(QString, replacement);
        QFETCH(bool, isRight);
        const QTemporaryDir folder;
        writeFile(folder.filePath("input"), "x");
        const Project project{.path = "program.cu",
                              .text = "#include <cstdio>\nint main() { putchar(fgetc(fopen(\"input\", \"r\"))); }\n",
                              .nvccFlags = "-x c++",
                              .workingFolder = folder.path().toStdString()};
        const std::string edit = replacedAll(project.text, "fgetc", replacement.toStdString());
        const Result<TuneReport> report = benchmarkEditOn("none", project, edit, {.budgetSeconds = 0}, {}, {});
        QVERIFY2(report, report ? "" : report.error().message.c_str());
        QVERIFY2(report->finalCheckDetail.starts_with("The edit"), report->finalCheckDetail.c_str());
        QCOMPARE(report->finalCheck, isRight ? FinalCheck::Same : FinalCheck::Failed);
        QCOMPARE(report->exportText, isRight ? edit : project.text);
        const VariantResult& variant = report->sites.at(0).variants.at(1);
        QCOMPARE(variant.verdict == Verdict::Wrong, !isRight);
        QCOMPARE(variant.samplesMs.size(), isRight ? 3U : 1U);
    }

    void checksEveryRun()
    {
        const QTemporaryDir folder;
        const Project project{.path = "program.cu",
                              .text = "#include <cstdio>\nint main() { putchar('x'); }\n",
                              .nvccFlags = "-x c++",
                              .workingFolder = folder.path().toStdString()};
        const std::string rightOnce = replacedAll(project.text, "'x'", R"(fopen("ran", "wx") ? 'x' : 'y')");
        const Result<TuneReport> report = benchmarkEditOn("none", project, rightOnce, {}, {}, {});
        QVERIFY2(report, report ? "" : report.error().message.c_str());
        QVERIFY(report->sites.at(0).variants.at(1).verdict == Verdict::Wrong);
    }

    void saysWhichProgramFailed()
    {
        const Project project{.path = "program.cu", .text = "int main() {}\n", .nvccFlags = "-x c++"};
        const Result<TuneReport> report = benchmarkEditOn("none", project, "int main() { return 3; }\n", {}, {}, {});
        QCOMPARE(report.error().message, "The edit failed: the program exited with status 3");
    }
};

QTEST_GUILESS_MAIN(EditBenchmarkTest)
#include "tst_EditBenchmark.moc"
