#include "analysis/rounding/Contractions.h"
#include "core/jit/CompilePool.h"
#include "core/jit/Rewriting.h"
#include "tests/support/Fixtures.h"

#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

/// A function of these lines. `at N` gives what follows to the node N, and `at library` to no node.
std::string ptxOf(const QString& lines)
{
    QString ptx = ".visible .entry k()\n{\n";
    for (QString line : lines.split('|')) {
        if (line.startsWith("at "))
            line = line == "at library" ? ".loc 1 7 1" : ".loc 2 " + line.mid(3) + " 1";
        ptx += '\t' + line + '\n';
    }
    return ptx.toStdString() + "}\n\t.file 1 \"kernel.cu\"\n\t.file 2 \"" + std::string(probeFileName) + "\"\n";
}

/// `5:open(3,4?)`, where a question mark follows a product that is not alone.
QString summaryOf(const Contractions& contractions)
{
    const QStringList kinds{"separate", "fused", "open"};
    QStringList parts;
    for (const auto& [id, instances] : contractions) {
        for (const Contraction& instance : instances) {
            QStringList products;
            for (const Contraction::Product& product : instance.products)
                products << QString::number(product.id) + (product.isAlone ? "" : "?");
            parts << QString("%1:%2(%3)").arg(id).arg(kinds[int(instance.kind)], products.join(','));
        }
    }
    return parts.join(' ');
}

Rewritten rewritten(const std::string& source, const std::string& nvccFlags)
{
    CompilePool pool(*findToolchain(), {.nvccFlags = nvccFlags}, 90, {});
    return rewriteProgram(parse(source), *parsePlan("restrict"), pool);
}

} // namespace

class RoundingTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatWasFused_data()
    {
        QTest::addColumn<QString>("ptx");
        QTest::addColumn<QString>("summary");
        const QString product = "at 3|mul.f32 %f3, %f1, %f2;|";
        const QString sum = "at 5|add.f32 %f5, %f3, %f4;";
        QTest::newRow("plain sum") << sum << "5:separate()";
        QTest::newRow("fma") << "at 5|fma.rn.f64 %fd4, %fd1, %fd2, %fd3;" << "5:fused()";
        QTest::newRow("fma onto a product") << product + "at 5|fma.rn.f32 %f6, %f4, %f5, %f3;" << "5:fused(3)";
        QTest::newRow("left to ptxas") << product + sum << "5:open(3)";
        QTest::newRow("two products") << product + "at 4|mul.f32 %f4, %f1, %f1;|" + sum << "5:open(3,4)";
        QTest::newRow("negated") << product + "neg.f32 %f4, %f3;|at 5|sub.f32 %f5, %f1, %f4;" << "5:open(3)";
        QTest::newRow("product also stored") << product + "st.global.f32 [%rd1], %f3;|" + sum << "5:open(3?)";
        QTest::newRow("product in another block") << product + "$L__BB0_2:|" + sum << "5:open(3?)";
        QTest::newRow("merged branches") << product + "mov.f32 %f3, %f1;|" + sum << "5:separate()";
        QTest::newRow("rounded product") << "at 3|mul.rn.f32 %f3, %f1, %f2;|" + sum << "5:separate()";
        QTest::newRow("rounded sum") << product + "at 5|add.rn.f32 %f5, %f3, %f4;" << "5:separate()";
        QTest::newRow("unrolled") << sum + "|fma.rn.f32 %f6, %f1, %f2, %f5;" << "5:separate() 5:fused()";
        QTest::newRow("library") << "at library|fma.rn.f32 %f4, %f1, %f2, %f3;" << "0:fused()";
        QTest::newRow("integers and comments") << "at 5|add.s32 %r3, %r1, %r2;|// add.f32 %f3, %f1, %f2;" << "";
    }

    void knowsAnUnlabelledSumByItsOperands()
    {
        // The sums 6 and 7 have lost their labels, and show those of the code before them.
        const std::string ptx = ptxOf("at 5|add.f32 %f3, %f1, %f2;|fma.rn.f32 %f4, %f1, %f2, %f3;|"
                                      "at library|fma.rn.f32 %f5, %f1, %f2, %f4;");
        QCOMPARE(summaryOf(readContractions(ptx, {{5, {1, 2}}, {6, {5, 3}}, {7, {6, 4}}})),
                 "5:separate() 6:fused() 7:fused()");
    }

    void negativeFactorsStayFused()
    {
        CompilePool pool(*findToolchain(), {}, 90, {});
        const ProgramPtr program = parse(contentsOf(checkoutPath("tests/programs/shapes/rounding.cu")));
        const std::string text = rewriteProgram(program, *parsePlan("coarsen=2"), pool).text;
        const size_t tuned = text.find("void negative_factors_tuned(");
        QVERIFY(tuned != std::string::npos);
        QVERIFY(text.find("__fadd_rn", tuned) > text.find("void launch_negative_factors("));
    }

    void readsWhatWasFused()
    {
        QFETCH(QString, ptx);
        QTEST(summaryOf(readContractions(ptxOf(ptx))), "summary");
    }

    void comparesArithmeticWhateverItsRegisters()
    {
        const std::string original = arithmeticOf(ptxOf("mul.f32 %f3, %f1, %f2;|add.f32 %f4, %f3, %f1;"));
        QCOMPARE(arithmeticOf(ptxOf("mul.f32 %f9, %f7, %f5;|add.s32 %r1, %r1, 1;|add.f32 %f2, %f9, %f7;")), original);
        QVERIFY(arithmeticOf(ptxOf("mul.f32 %f3, %f1, %f2;|add.f32 %f4, %f3, %f2;")) != original);
    }

    void pinsAChoiceThatARewriteWouldMove()
    {
        const Rewritten result = rewritten(contentsOf(checkoutPath("tests/programs/traps/fused_rounding.cu")), "");
        QCOMPARE(result.applied.size(), size_t(1));
        QVERIFY2(result.text.contains("c[i] = __fmaf_rn(alpha, a[i], c[i]);"), result.text.c_str());
    }

    void pinsNothingWhereNothingFuses()
    {
        const Rewritten result =
            rewritten(contentsOf(checkoutPath("tests/programs/traps/fused_rounding.cu")), "-fmad=false");
        QCOMPARE(result.applied.size(), size_t(1));
        QVERIFY2(!result.text.contains("_rn("), result.text.c_str());
    }
};

QTEST_GUILESS_MAIN(RoundingTest)
#include "tst_Rounding.moc"
