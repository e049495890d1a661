#include "analysis/rewrites/Export.h"
#include "analysis/rewrites/Plan.h"
#include "tests/support/Fixtures.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

const QByteArray rowSums = R"(#include <cstdio>
#ifndef N
#define N 8
#endif
#ifndef REAL
#define REAL float
#endif

__global__ void sums(REAL *out, REAL *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    out[i] = 0; /* NOTE */
    for (int k = 0; k < N; k++)
        out[i] += in[i * N + k] / 3;
}

int main()
{
    REAL *out, *in;
    cudaMallocManaged(&out, N * sizeof(REAL));
    cudaMallocManaged(&in, N * N * sizeof(REAL));
    for (int k = 0; k < N * N; k++) in[k] = k % 11;
    sums<<<(N + 31) / 32, 32>>>(out, in);
    cudaDeviceSynchronize();
    for (int k = 0; k < N; k++) printf("%a ", (double)out[k]);
}
)";

QByteArray edited(QByteArray text, const QByteArray& from, const QByteArray& to)
{
    if (!text.contains(from))
        qFatal("'%s' is not in the program", from.constData());
    return text.replace(from, to);
}

/// The source with the plan applied at its first site, or the reason why not.
QByteArray exportOf(const QByteArray& source, std::string_view plan)
{
    const ProgramPtr program = parse(source.toStdString());
    if (!program->errors.empty())
        return program->errors.front().message.c_str();
    const Refusable<Draft> draft = applyPlan(*program, program->sites.at(0), *parsePlan(plan));
    return QByteArray::fromStdString(draft ? exportDrafts(*program, {*draft}).text : draft.error().reason);
}

} // namespace

class ExportsTest : public QObject {
    Q_OBJECT

private slots:
    void editInPlaceAndKeepEveryOtherByte_data()
    {
        QTest::addColumn<QByteArray>("mark");
        QTest::addColumn<QByteArray>("newline");
        QTest::addColumn<QByteArray>("note");
        QTest::newRow("plain") << QByteArray() << QByteArray("\n") << QByteArray("sum");
        QTest::newRow("BOM and CRLF") << QByteArray("\xEF\xBB\xBF") << QByteArray("\r\n") << QByteArray("\xE2\x88\x91");
        QTest::newRow("Latin-1") << QByteArray() << QByteArray("\n")
                                 << QByteArray("gr\xF6\xDF"
                                               "er");
    }

    void editInPlaceAndKeepEveryOtherByte()
    {
        QFETCH(QByteArray, mark);
        QFETCH(QByteArray, newline);
        QFETCH(QByteArray, note);
        const auto saved = [&](const QByteArray& text) {
            return mark + edited(edited(text, "NOTE", note), "\n", newline);
        };
        QByteArray expected = edited(rowSums, "sums(REAL *out", "sums(REAL *__restrict__ out");
        expected = edited(expected, "REAL *in)", "REAL *__restrict__ in)");
        expected = edited(expected, "out[i] = 0;", "REAL out_acc = 0;");
        expected =
            edited(expected, "out[i] += in[i * N + k] / 3;", "out_acc += in[i * N + k] / 3;\n    out[i] = out_acc;");
        QCOMPARE(exportOf(saved(rowSums), "restrict,accumulator"), saved(expected));

        const QByteArray copied = exportOf(rowSums, "launch-shape=64");
        QVERIFY(copied.startsWith(rowSums.left(rowSums.indexOf("int main"))));
        QCOMPARE(exportOf(saved(rowSums), "launch-shape=64"), saved(copied));
    }

    void copyAKernelThatOthersMayLaunch_data()
    {
        QTest::addColumn<QByteArray>("source");
        const auto withHostCode = [](const QByteArray& code) {
            return edited(rowSums, "    cudaDeviceSynchronize();", code);
        };
        QTest::newRow("second site") << withHostCode("sums<<<1, 32>>>(in, in);");
        QTest::newRow("site in another build")
            << rowSums + "#ifdef MORE\nvoid f(REAL *p) { sums<<<1, 1>>>(p, p); }\n#endif\n";
        QTest::newRow("address") << withHostCode("void *entry = (void *)sums;");
        QTest::newRow("library") << edited(rowSums, "int main", "void run");
        QTest::newRow("template") << edited(rowSums, "__global__", "template <int unused = 0> __global__");
        QTest::newRow("unproved overlap") << withHostCode("out = in;");
    }

    void copyAKernelThatOthersMayLaunch()
    {
        QFETCH(QByteArray, source);
        const QByteArray text = exportOf(source, "restrict");
        const QByteArray kernel = rowSums.left(rowSums.indexOf("int main")).mid(rowSums.indexOf("__global__"));
        QVERIFY2(text.contains(kernel), text);
        QVERIFY2(text.contains("sums_tuned(REAL *__restrict__ out, REAL *__restrict__ in)"), text);
        QVERIFY2(text.contains("launch_sums((N + 31) / 32, 32, out, in);"), text);
    }

    void stayRightInOtherBuilds_data()
    {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("kernelThatRuns");
        QTest::newRow("another size and type") << rowSums << QStringList{"-DN=77", "-DREAL=double"} << "sums_tuned";

        const QByteArray generic = edited(rowSums, "__global__ void sums(REAL *out, REAL *in)",
                                          "template <class T>\n__global__ void sums(T *out, T *in)");
        QTest::newRow("the template's type") << generic << QStringList{"-DN=33"} << "sums_tuned";
        QTest::newRow("another type for a template") << generic << QStringList{"-DREAL=double"} << "sums";

        QByteArray crowded = edited(rowSums, "#include <cstdio>\n",
                                    "#include <cstdio>\n#define threadX 2\n#define tunedGrid 1\n"
                                    "int sums_tuned, launch_sums, separateAllocations;\n"
                                    "__device__ int extentX = 1;\n");
        crowded =
            edited(crowded, "out[i] = 0;", "int out_acc = threadX + extentX, grid = 1;\n    out[i] = out_acc + grid;");
        QTest::newRow("taken names") << crowded << QStringList() << "sums_tuned2";
    }

    void stayRightInOtherBuilds()
    {
        QFETCH(QByteArray, source);
        QFETCH(QStringList, flags);
        QFETCH(QString, kernelThatRuns);
        const CpuRun expected = CpuProgram(source, flags).run({}, ThreadOrder::Ascending);
        QVERIFY2(expected.exitCode == 0 && !expected.output.isEmpty(), expected.errors);
        const QByteArray text = exportOf(source, "restrict,accumulator,unroll=4,launch-shape=16");
        const CpuRun got = CpuProgram(text, flags).run({}, ThreadOrder::Descending);
        QVERIFY2(got.exitCode == 0, got.errors + text);
        QCOMPARE(got.output, expected.output);
        QCOMPARE(got.kernels, QStringList{kernelThatRuns});
    }
};

QTEST_GUILESS_MAIN(ExportsTest)
#include "tst_Exports.moc"
