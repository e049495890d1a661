#include "core/bare/Npy.h"
#include "core/bare/Runnable.h"
#include "core/build/ProgramBuild.h"
#include "core/jit/Rewriting.h"
#include "tests/support/Site.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

Project projectWith(const std::string& parameters, const std::string& body, BareInputs inputs = {})
{
    return {.path = "bare.cu",
            .text = fmt::format("#define WIDTH 40\n__global__ void k({})\n{{\n"
                                "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    {}\n}}",
                                parameters, body),
            .inputs = std::move(inputs)};
}

/// Its notes, or why it cannot run.
QString outcomeOf(const Project& project)
{
    const Result<Runnable> runnable = runnableOf(project);
    return QString::fromStdString(runnable ? fmt::format("{}", fmt::join(runnable->notes, "\n"))
                                           : runnable.error().message);
}

/// The CPU's runner stops at any access outside a buffer.
QByteArray outputOf(const std::string& text)
{
    const CpuRun run = CpuProgram(QByteArray::fromStdString(text)).run({}, ThreadOrder::Ascending);
    return run.exitCode == 0 ? run.output : "it fails: " + run.errors;
}

QByteArray npyOf(const QByteArray& dictionary, const QByteArray& numbers)
{
    return QByteArray("\x93NUMPY\x01\x00\x76\x00", 10) + dictionary.leftJustified(117) + '\n' + numbers;
}

} // namespace

/// Kernels without a `main`.
class BareKernelsTest : public QObject {
    Q_OBJECT

private slots:
    void buffersHoldWhatTheLaunchTouches_data()
    {
        QTest::addColumn<QString>("parameters");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("arguments");
        QTest::newRow("stencil") << "float *out, const float *in, int n"
                                 << "if (i > 0 && i + 1 < n) out[i] = in[i - 1] + in[i + 1];"
                                 << "out[299] in 0.25..1.25, in[300] in 0.25..1.25, n = 300";
        QTest::newRow("rows of named length")
            << "double *sums, const int *rows, int n"
            << "if (i >= n) return; for (int k = 0; k < WIDTH; k++) sums[i] += rows[i * WIDTH + k];"
            << "sums[300] in 0.25..1.25, rows[12000] in 1..100, n = 300";
        QTest::newRow("grid-stride loop") << "float4 *points, float by, int n"
                                          << "for (int k = i; k < n; k += gridDim.x * blockDim.x) points[k].w *= by;"
                                          << "points[300] in 0.25..1.25, by = 0.75, n = 300";
    }

    void buffersHoldWhatTheLaunchTouches()
    {
        QFETCH(QString, parameters);
        QFETCH(QString, body);
        QFETCH(QString, arguments);
        const Project project = projectWith(parameters.toStdString(), body.toStdString(), {.sizes = {{"n", 300}}});
        QCOMPARE(outcomeOf(project), "'k' is launched by run_k, with " + arguments);
        const QByteArray output = outputOf(runnableOf(project)->project.text);
        QVERIFY2(output.startsWith("bits "), output);
    }

    void openSizesSuitTheWork()
    {
        QVERIFY(outcomeOf(projectWith("float *a, int n", "if (i < n) a[i] *= 2;")).endsWith("n = 16777216"));
        const QString products = outcomeOf({.path = "dense.cu", .text = workload("kernel_only")});
        QVERIFY2(products.contains("batch = 1024, n_in = 1024, n_out = 1024"), qPrintable(products));
    }

    void asksForWhatItCannotInfer_data()
    {
        QTest::addColumn<QString>("parameters");
        QTest::addColumn<QString>("body");
        QTest::newRow("--grid") << "float *a" << "a[i] = 1;";
        QTest::newRow("--block") << "float *a, int n" << "__syncthreads(); if (i < n) a[i] = 1;";
        QTest::newRow("--data at=") << "const int *at, float *a, int n" << "if (i < n) a[i] = a[at[i]];";
        QTest::newRow("--count a=") << "float *a, int n" << "if (i < n) a[i ^ 1] = 1;";
        QTest::newRow("needs a main") << "float **a, int n" << "if (i < n) a[i][0] = 1;";
    }

    void asksForWhatItCannotInfer()
    {
        QFETCH(QString, parameters);
        QFETCH(QString, body);
        const QString outcome = outcomeOf(projectWith(parameters.toStdString(), body.toStdString()));
        QVERIFY2(outcome.contains("is not run") && outcome.contains(QTest::currentDataTag()), qPrintable(outcome));
    }

    void refusesInputsThatDoNotFit()
    {
        const auto outcome = [](const BareInputs& inputs) {
            return outcomeOf(projectWith("float *a, int n", "if (i < n) a[i] = 1;", inputs));
        };
        QVERIFY(outcome({.sizes = {{"m", 9}}}).contains("names 'm'"));
        QVERIFY(outcome({.sizes = {{"n", 0}}}).contains("no thread has work"));
        QVERIFY(
            outcome({.sizes = {{"n", 9}}, .counts = {{"a", 8}}}).contains("has 8 elements, and the launch touches 9"));
        QVERIFY(outcome({.contents = {{"a", {.path = "a.npy", .count = 9, .numberType = "f8"}}}}).contains("needs f4"));
        QVERIFY(outcomeOf({.path = "whole.cu", .text = "int main() {}", .inputs = {.block = Dim3{1, 1, 1}}})
                    .contains("its main chooses"));
    }

    void aFileGivesTheSameAsItsNumbers()
    {
        const QTemporaryDir folder;
        const QByteArray sevens = QByteArray("\x07\0\0\0", 4).repeated(6);
        const QByteArray header = "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }";
        const auto read = [&](const QByteArray& bytes) {
            return npyContentsOf(writeFile(folder.filePath("a \"b\".npy"), bytes).toStdString());
        };
        QVERIFY(read(npyOf(header, sevens.chopped(1))).error().message.contains("cut off"));
        QVERIFY(read(npyOf(QByteArray(header).replace("False", "True"), sevens)).error().message.contains("Fortran"));
        QVERIFY(read(npyOf(QByteArray(header).replace('<', '>'), sevens)).error().message.contains("little-endian"));
        QVERIFY(read("1, 2, 3\n").error().message.contains("not a .npy"));

        const auto outputWith = [](const BufferContents& indices) {
            const BareInputs inputs{.sizes = {{"n", 6}}, .counts = {{"in", 9}}, .contents = {{"at", indices}}};
            return outputOf(runnableOf(projectWith("float *out, const float *in, const int *at, int n",
                                                   "if (i < n) out[i] = in[at[i]];", inputs))
                                ->project.text);
        };
        const QByteArray fromFile = outputWith(*read(npyOf(header, sevens)));
        QVERIFY2(fromFile.startsWith("bits "), fromFile);
        QCOMPARE(fromFile, outputWith({7, 7}));
        QVERIFY(fromFile != outputWith({8, 8}));
    }

    void theExportAddsToTheSourceAndAgreesWithIt()
    {
        const Project project{.path = "dense.cu",
                              .text = replacedAll(workload("kernel_only"), "\n", "\r\n"),
                              .inputs = {.sizes = {{"batch", 37}, {"n_in", 21}, {"n_out", 45}}}};
        const Result<Runnable> runnable = runnableOf(project);
        QVERIFY(runnable);
        const QByteArray expected = outputOf(runnable->project.text);
        QCOMPARE(expected.count("bits "), 5);
        const QTemporaryDir folder;
        QVERIFY(ProgramBuild(*findToolchain(), {.path = project.path, .nvccFlags = ""}, runnable->project.text,
                             folder.path())
                    .await({}));
        for (const char* plan : {"unroll", "restrict,accumulator,unflatten,coarsen,stage"}) {
            const Result<Rewritten> rewritten = rewrite(project, *parsePlan(plan), "H100", {});
            QVERIFY(rewritten);
            const QString text = QString::fromStdString(rewritten->text);
            QVERIFY(text.contains("dense_forward_tuned") && text.contains("void run_bias_activate("));
            QVERIFY(!text.contains("main") && text.endsWith("}\r\n"));
            QCOMPARE(text.count('\n'), text.count("\r\n"));
            QCOMPARE(outputOf(rewritten->text + runnable->driver), expected);
        }
    }
};

QTEST_GUILESS_MAIN(BareKernelsTest)
#include "tst_BareKernels.moc"
