#include "analysis/rewrites/Plan.h"
#include "analysis/rewrites/Realisation.h"
#include "tests/support/Fixtures.h"

#include <QTest>

#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

/// The reason for which `plan` is refused; empty if it applies.
QString refusalOf(const QString& plan, const QString& body, const QString& configuration = "shape, shape")
{
    const ProgramPtr program = parse(fmt::format(R"(
#define COUNT(array) (sizeof(array) / sizeof(array[0]))
#ifndef NUMBER
#define NUMBER int
#endif
enum {{ REACH = 1 }};
__device__ int below(int at, int size) {{ return at < size ? at : size - 1; }}
__device__ int numberBelow(NUMBER at, int size) {{ return at < size ? at : size - 1; }}
__global__ void kernel(int *out, const int *in, int n, int m)
{{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    {}
}}
void run(int *a, dim3 shape, int n) {{ kernel<<<{}>>>(a, a, n, n); }})",
                                                 body.toStdString(), configuration.toStdString()));
    if (!program->errors.empty())
        return QString::fromStdString(program->errors.front().message);
    const Refusable<Draft> draft = applyPlan(*program, program->sites.front(), *parsePlan(plan.toStdString()));
    return draft ? QString() : QString::fromStdString(draft.error().reason);
}

/// `pattern` takes the plan with `sound` in its gap, and is refused for `reason` with `unsound` there.
void differs(const char* name, const QString& plan, const QString& pattern, const QString& sound,
             const QString& unsound, const QString& reason)
{
    QTest::newRow(name) << plan << pattern.arg(sound) << pattern.arg(unsound) << reason;
}

} // namespace

/// Pairs of kernels that differ only in what would make a rewrite wrong.
class TestNearMisses : public QObject {
    Q_OBJECT

private slots:
    void areRefused_data()
    {
        QTest::addColumn<QString>("plan");
        QTest::addColumn<QString>("sound");
        QTest::addColumn<QString>("unsound");
        QTest::addColumn<QString>("reason");
        const QString start = "if (i >= n) return; int s = in[i]; ";
        const QString noTest = "no test";
        differs("loop that is left early", "interior",
                start + "for (int k = 0; k < m; k++) { if (i + k >= n) %1; s += in[i + k]; } out[i] = s;", "continue",
                "break", noTest);
        differs("counter from before its loop", "interior",
                start + "int k = 40; %1 if (far < n) s += in[far]; } out[i] = s;",
                "for (k = 0; k < 3; k++) { int far = i + k;", "int far = i + k; for (k = 0; k < 3; k++) {", noTest);
        differs("local enumerator", "interior", start + "%1 if (i + REACH < n) s += in[i + REACH]; out[i] = s;", "",
                "enum { REACH = 30 };", noTest);
        differs("position of a named type", "interior",
                "%1 x = i; if (x >= n) return; for (int k = -2; k < 3; k++) if (x + k >= 0) out[x] += in[x + k];",
                "int", "NUMBER", noTest);
        differs("cast to a named type", "interior",
                start + "for (int k = -2; k < 3; k++) if ((%1)i + k >= 0) s += in[i + k]; out[i] = s;", "int", "NUMBER",
                noTest);
        differs("parameter of a named type", "interior", start + "out[i] = in[%1(i + 1, n)];", "below", "numberBelow",
                noTest);

        const QString noWindow = "no array is read through a window";
        differs("branch behind a boundary test", "interior,halo",
                "if (i >= n) return; if (i < 2 || i >= n - 2) out[i] = 0;"
                "else %1 out[i] = in[i - 2] + in[i - 1] + in[i] + in[i + 1] + in[i + 2];",
                "", "if (m > 9)", noWindow);
        differs("index that counts", "halo",
                "if (i >= n) return; int p = i, s = in[p + 1] + in[p + 2] + in[p + 3] + in[p + 4];"
                "s += in[%1]; out[i] = s + p;",
                "p", "p++", noWindow);
        differs("grid as the pitch", "halo",
                "int y = blockIdx.y * blockDim.y + threadIdx.y, s = 0;"
                "for (int k = 0; k < 5; k++) s += in[y * %1 + i + k]; out[y * n + i] = s;",
                "m", "gridDim.x", noWindow);

        differs("start that knows the launch", "loop-to-grid=strides",
                "int stride = gridDim.x * blockDim.x; for (int j = i + %1; j < n; j += stride) out[j] = in[j];", "1",
                "stride", "position");
        differs("enumerator in a recurrence", "carry",
                "for (int j = 1; j < m; j++) { %1 out[i * REACH + j] += out[i * REACH + j - 1]; }", "",
                "enum { REACH = 100 };", "no loop loads");

        differs("size of a local", "coarsen",
                start + "for (int k = 0; k < m; k++) s += in[k]; out[i] = s + sizeof(%1);", "int", "s",
                "'s' cannot be declared");
        differs("length of a local array", "coarsen",
                start + "int w[3]; for (int k = 0; k < 3; k++) w[k] = s + k; out[i] = w[m] / %1;", "3", "COUNT(w)",
                "'w' cannot be declared");
        differs("local that hides another", "coarsen",
                start
                    + "for (int k = 0; k < m; k++) { int t = s + k; int %1 = t * 2;"
                      "for (int j = 0; j < m; j++) out[i] += %1; }",
                "twice", "s", "would hide");
        differs("type between returns", "persistent", "if (i >= n) return; %1 if (in[i] < 0) return; out[i] = REACH;",
                "", "enum { REACH = 2 };", "no longer reach");

        differs("type declared in a staged loop", "stage",
                "int s = 0; for (int j = 0; j < m; j++) { %1 s += in[i * REACH + j]; } out[i] = s;", "",
                "enum { REACH = 100 };", "no counted innermost loop");
        differs("reference to a counter", "carry",
                "int j = 1; const int %1c = j; for (j = 1; j < m; j++) out[i * m + j] += out[i * m + j + c - 2];", "",
                "&", "no loop loads");
        differs("library call that walks an array", "restrict", "out[i] = %1;", "fabsf(in[i])",
                "normf(4, (const float *)in + i)", "may touch any memory");

        differs("thread's own index beside its position", "unflatten", "out[i] = in[i / n] + %1;", "i", "threadIdx.x",
                "apart from the thread's position");
        differs("dividend that is not the position", "unflatten", "out[i] = in[(%1) / n];", "i", "i + 1",
                "does not divide");
        differs("divisor from memory", "unflatten", "out[i] = i / %1;", "(n / 2 + 1)", "in[0]", "does not divide");
        differs("divisor that changes", "unflatten", "for (int k = 1; k < m; k++) out[i] += i % %1;", "n", "k",
                "does not divide");

        differs("vector from a shared array", "merge-blocks",
                "__shared__ __align__(16) int s[66]; s[threadIdx.x] = in[i]; __syncthreads(); out[i] = %1;", "s[3]",
                "((int4 *)s)->w + ((int4 *)s)[1].x", "may not be aligned");
        differs("shared array that may widen", "merge-blocks=x4",
                "__shared__ %1 s[2048]; s[threadIdx.x] = in[i]; __syncthreads(); out[i] = s[3];", "int", "NUMBER",
                "not a setting here");
    }

    void areRefused()
    {
        QFETCH(const QString, plan);
        QFETCH(const QString, sound);
        QFETCH(const QString, unsound);
        QFETCH(const QString, reason);
        QCOMPARE(refusalOf(plan, sound), QString());
        const QString refusal = refusalOf(plan, unsound);
        QVERIFY2(refusal.contains(reason), qPrintable(refusal));
    }

    void mergedBlocksCopyOneDeclaratorOfTwo()
    {
        const ProgramPtr program = parse(R"(
__global__ void kernel(int *out, int n)
{
    __shared__ int own, common;
    if (threadIdx.x == 0) { own = blockIdx.x; common = n; }
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = own + common;
}
void run(int *a, int n) { kernel<<<n, n>>>(a, n); })");
        const Refusable<Draft> draft = applyPlan(*program, program->sites.front(), *parsePlan("merge-blocks"));
        QVERIFY(draft);
        QVERIFY(QString::fromStdString(draft->real->body).contains("__shared__ int own[items], common;"));
    }

    void constantTablesNeedTheDefaultStream()
    {
        const QString body = "for (int k = 0; k < m; k++) out[i] += in[k];";
        QCOMPARE(refusalOf("constant", body, "shape, shape, 0, 0"), QString());
        QVERIFY(refusalOf("constant", body, "shape, shape, 0, (cudaStream_t)2").contains("different streams"));
    }
};

QTEST_GUILESS_MAIN(TestNearMisses)
#include "tst_NearMisses.moc"
