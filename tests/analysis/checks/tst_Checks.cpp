#include "analysis/checks/Checks.h"
#include "tests/support/Fixtures.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTest>

using namespace heddle;

namespace {

QStringList linesOf(const std::string& source)
{
    return QString::fromStdString(source).split('\n');
}

/// `line: id`, for each id in each `// expect: id, id` comment.
QStringList expectedIn(const std::string& source)
{
    QStringList expected;
    const QStringList lines = linesOf(source);
    for (qsizetype index = 0; index < lines.size(); ++index) {
        for (const QString& id : lines[index].section("// expect: ", 1).split(", ", Qt::SkipEmptyParts))
            expected << QString("%1: %2").arg(index + 1).arg(id);
    }
    expected.sort();
    return expected;
}

/// What a comment on the line above a kernel puts in the compiler's mouth.
std::optional<CompilerReport> compilerReportFor(const Function& kernel)
{
    static const QRegularExpression comment(R"(^// compiled: (\d+) registers, (\d+) bytes spilled)");
    const auto match = comment.match(linesOf(kernel.range.file->text()).value(kernel.range.line() - 2));
    if (!match.hasMatch())
        return std::nullopt;
    return CompilerReport{.registers = match.captured(1).toInt(), .spillBytes = match.captured(2).toInt()};
}

std::vector<Finding> findingsIn(const Program& program)
{
    std::vector<Finding> findings;
    for (const Function* kernel : program.kernels) {
        const KernelAnalysis analysis = analyzeKernel(program, *kernel, {defaultDevice(), compilerReportFor(*kernel)});
        findings.insert(findings.end(), analysis.findings.begin(), analysis.findings.end());
    }
    return findings;
}

} // namespace

class TestChecks : public QObject {
    Q_OBJECT

private slots:
    void findsExactlyWhatIsExpected_data()
    {
        QTest::addColumn<QString>("path");
        for (const QString& path : test::programsIn("tests/analysis/checks/cases") + test::programsIn("sample_kernels"))
            QTest::newRow(qPrintable(QFileInfo(path).fileName())) << path;
    }

    void findsExactlyWhatIsExpected()
    {
        QFETCH(const QString, path);
        const std::string source = test::contentsOf(path);
        const ProgramPtr program = test::parse(source);
        QVERIFY2(program->errors.empty(), program->errors.empty() ? "" : program->errors.front().message.c_str());
        QVERIFY(!program->kernels.empty());

        QStringList found;
        for (const Finding& finding : findingsIn(*program)) {
            found << QString("%1: %2").arg(finding.range.line()).arg(finding.id.c_str());
            QVERIFY(!finding.message.empty() && !finding.cost.empty() && !finding.remedy.empty());
        }
        found.sort();
        QCOMPARE(found.join("; "), expectedIn(source).join("; "));
    }

    void everyCheckHasCasesAndHelp()
    {
        for (const Check& check : allChecks()) {
            const std::string id(check.id);
            const std::string cases =
                test::contentsOf(test::checkoutPath(("tests/analysis/checks/cases/" + id + ".cu").c_str()));
            QVERIFY2(cases.contains("// expect: " + id), id.c_str());
            const std::string help = test::contentsOf(test::checkoutPath(helpPageOf(id).c_str()));
            QVERIFY2(help.contains("## What it cannot see"), id.c_str());
        }
    }

    void workloadsGetTheirFindingsAndNoOthers_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("ids");
        QTest::newRow("saxpy") << "saxpy" << "";
        QTest::newRow("heat_rod") << "heat_rod" << "";
        QTest::newRow("spmv_csr") << "spmv_csr" << "";
        QTest::newRow("gemm") << "gemm" << "global-accumulator missed-reuse";
        QTest::newRow("dot_product") << "dot_product" << "divergent-branch";
        QTest::newRow("histogram") << "histogram" << "contended-atomic";
        QTest::newRow("kmeans") << "kmeans" << "strided-access";
        QTest::newRow("similarity") << "similarity" << "bank-conflict";
    }

    void workloadsGetTheirFindingsAndNoOthers()
    {
        QFETCH(const QString, name);
        const ProgramPtr program =
            test::parse(test::contentsOf(test::checkoutPath("tests/programs/workloads/" + name + ".cu")));
        QVERIFY(!program->kernels.empty());
        QStringList found;
        for (const Finding& finding : findingsIn(*program))
            found << finding.id.c_str();
        QTEST(found.join(' '), "ids");
    }
};

QTEST_APPLESS_MAIN(TestChecks)
#include "tst_Checks.moc"
