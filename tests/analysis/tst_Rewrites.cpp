#include "analysis/rewrites/Export.h"
#include "analysis/rewrites/Plan.h"
#include "analysis/rewrites/Suggestion.h"
#include "tests/support/Fixtures.h"

#include <QTest>
#include <algorithm>

using namespace heddle;
using namespace heddle::test;

namespace {

/// A program whose one launch has arrays of their own. Device code before the kernel goes before a `---` line.
ProgramPtr programWith(const QString& code)
{
    const QString before = code.contains("---\n") ? code.section("---\n", 0, 0) : "";
    return parse((before
                  + "__global__ void k(float *out, float *in, int n)\n"
                    "{\n"
                    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    "
                  + code.section("---\n", -1).replace("\n", "\n    ")
                  + "\n}\n"
                    "int main()\n"
                    "{\n"
                    "    float *out, *in;\n"
                    "    cudaMalloc(&out, 4096);\n"
                    "    cudaMalloc(&in, 4096);\n"
                    "    k<<<dim3(4, 2), dim3(8, 4)>>>(out, in, 30);\n"
                    "}\n")
                     .toStdString());
}

const QString row = "int j = blockIdx.y * blockDim.y + threadIdx.y;\n";
const QString sum = "for (int s = 0; s < n; s++)\n    out[i] += in[s];";

} // namespace

class RewritesTest : public QObject {
    Q_OBJECT

private slots:
    void change_data()
    {
        QTest::addColumn<QString>("plan");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QStringList>("after"); // passages of the export, white space aside
        const auto add = [](const char* name, const QString& plan, const QString& before, const QStringList& after) {
            QTest::addRow("%s: %s", qPrintable(plan), name) << plan << before << after;
        };
        add("both", "restrict", "out[i] = in[i];", {"void k(float *__restrict__ out, float *__restrict__ in, int n)"});
        add("not what crosses a barrier", "restrict", "out[i] = in[i];\n__syncthreads();\nout[i + 64] = out[i ^ 1];",
            {"(float *out, float *__restrict__ in, int n)"});
        add("not where threads race on an ignored axis", "restrict", "out[i] += in[i];",
            {"if (grid.y == 1 && block.y == 1)"});
        add("zeroed first", "accumulator", "out[i] = 0;\n" + sum,
            {"float out_acc = 0; for (int s = 0; s < n; s++) out_acc += in[s]; out[i] = out_acc;"});
        add("a loop that may not run", "accumulator", sum,
            {"if (0 < n) { float out_acc = out[i]; for (int s = 0; s < n; s++) out_acc += in[s]; out[i] = out_acc; }"});
        add("an ignored axis is guarded", "accumulator", sum, {"grid.y == 1 && block.y == 1"});
        add("through a macro", "accumulator", "#define C(x) out[x]\n---\nC(i) = 1;\nwhile (n--) C(i) *= in[n];",
            {"while (n--) out_acc *= in[n]; C(i) = out_acc;"});
        add("only unchanged arrays", "read-only", "out[i] += in[i] + *in;",
            {"out[i] += __ldg(&in[i]) + __ldg(&(*in));"});
        add("innermost", "unroll=4", "for (int t = 0; t < n; t++) {\n" + sum + "\n}",
            {"{ int i = blockIdx.x * blockDim.x + threadIdx.x; for (int t = 0; t < n; t++) { #pragma unroll 4 for (int "
             "s"});
        add("swapped", "axis-order=yx", row + "out[i * n + j] = in[i * n + j];",
            {"threadX = blockIdx.y * blockDim.y + threadIdx.y;", "threadY = blockIdx.x * blockDim.x + threadIdx.x;",
             "int i = threadX; int j = threadY;", "tunedGrid.y <= 65535", "else k<<<grid, block>>>(out, in, n);"});
        add("the same threads", "launch-shape=64x2", row + "out[j * n + i] = 1;",
            {"tunedBlock(64, 2)", "if (threadX >= extentX || threadY >= extentY) return;"});
        add("bare builtins", "launch-shape=64", "out[i] = threadIdx.x + 2 * blockDim.x;",
            {"out[i] = threadX % originalBlockX + 2 * originalBlockX;"});
    }

    void change()
    {
        QFETCH(QString, plan);
        QFETCH(QString, before);
        QFETCH(QStringList, after);
        const ProgramPtr program = programWith(before);
        QVERIFY(program->errors.empty());
        const Refusable<Draft> draft = applyPlan(*program, program->sites.at(0), *parsePlan(plan.toStdString()));
        QVERIFY2(draft, draft ? "" : draft.error().reason.c_str());
        const QString text = exportDrafts(*program, {*draft}).text.c_str();
        for (const QString& passage : after)
            QVERIFY2(text.simplified().contains(passage), qPrintable(passage + "\nis not in\n" + text));
    }

    void refuse_data()
    {
        QTest::addColumn<QString>("plan");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("blockingLine"); // a part of it
        QTest::addColumn<QString>("reason");
        const auto add = [](const char* name, const QString& plan, const QString& code, const QString& blockingLine,
                            const QString& reason) {
            QTest::addRow("%s: %s", qPrintable(plan), name) << plan << code << blockingLine << reason;
        };
        for (const char* plan : {"restrict", "accumulator", "read-only"}) {
            add("a pointer from memory", plan, "__device__ float *kept;\n---\n" + sum + "\n*kept = 0;", "*kept = 0",
                "not known");
            add("an unseen callee", plan, "__device__ void f();\n---\n" + sum + "\nf(); // call", "// call",
                "any memory");
            add("a fence", plan, sum + "\n__threadfence();", "__threadfence", "through memory");
        }
        add("a neighbour is read", "accumulator", "for (int s = 0; s < n; s++)\n    out[i] += out[s];",
            "+=", "might be this element");
        add("its address is taken", "accumulator",
            "for (int s = 0; s < n; s++) {\n    out[i] += 1;\n    atomicAdd(&out[i], in[s]);\n}",
            "+=", "might be this element");
        add("the loop returns", "accumulator",
            "for (int s = 0; s < n; s++) {\n    out[i] += in[s];\n    if (in[s] < 0) return;\n}", "+=", "may return");
        add("it may never store", "accumulator", "for (int s = 0; s < n; s++)\n    if (in[s] > 0) out[i] += in[s];",
            "+=", "without storing");
        add("the index moves", "accumulator", "for (int s = 0; s < n; s++) {\n    out[i] += in[s];\n    i += n;\n}",
            "void k", "no loop updates");
        add("a barrier", "accumulator", "for (int s = 0; s < n; s++) {\n    out[i] += in[s];\n    __syncthreads();\n}",
            "__syncthreads", "another thread");
        add("all is written", "read-only", "out[i] = in[i];\nin[i] = 0;", "void k", "no plain load");
        add("a callee writes", "read-only",
            "__device__ void clear(float *p) { *p = 0; }\n---\nclear(in + i);\nout[i] = in[i];", "void k",
            "no plain load");
        add("the author's pragma", "unroll", "#pragma unroll 1\n" + sum, "void k", "without a pragma");
        add("an unknown setting", "unroll=3", sum, "for (", "'3' is not a setting");
        add("one axis", "axis-order", "out[i] = in[i];", "void k", "only one axis");
        add("a callee's axis", "axis-order",
            "__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }\n---\nout[i * n + row()] = 0;",
            "int row()", "'row' reads");
        for (const char* plan : {"axis-order", "launch-shape"}) {
            add("a barrier", plan, row + "__syncthreads();", "__syncthreads", "barrier");
            add("a shuffle", plan, row + "out[i] = __shfl_xor_sync(~0u, in[j], 1);", "__shfl", "warp operation");
            add("shared memory", plan, row + "__shared__ float t[8];\nt[j] = 1;", "t[j] = 1", "shared variable 't'");
            add("a ticket", plan, row + "out[atomicAdd((int *)in, 1)] = j;", "atomicAdd", "order-dependent");
            add("volatile", plan, row + "out[i] = *(volatile float *)in;", "volatile", "volatile");
            add("a whole vector", plan, row + "uint3 t = threadIdx;\nout[i] = t.x;", "uint3", "depend on the block");
            add("a callee's lane", plan,
                "__device__ int lane() { return threadIdx.x; }\n---\n" + row + "out[i] = lane();", "int lane()",
                "'lane' reads threadIdx");
        }
        for (const Rewrite* rewrite : allRewrites()) {
            const QString id = std::string(rewrite->id).c_str();
            add("an inactive branch", id, row + sum + "\n#ifdef CHECK\n__syncthreads();\n#endif", "#ifdef",
                "does not show");
            add("a callee's inactive branch", id,
                "__device__ void f() {\n#if 0\n__syncthreads();\n#endif\n}\n---\n" + row + sum + "\nf();", "#if 0",
                "give 'f' code");
        }
    }

    void refuse()
    {
        QFETCH(QString, plan);
        QFETCH(QString, code);
        QFETCH(QString, blockingLine);
        QFETCH(QString, reason);
        const ProgramPtr program = programWith(code);
        QVERIFY(program->errors.empty());
        const Refusable<Draft> draft = applyPlan(*program, program->sites.at(0), *parsePlan(plan.toStdString()));
        QVERIFY(!draft);
        const Refusal& refusal = draft.error();
        QVERIFY2(QString(refusal.reason.c_str()).contains(reason), refusal.reason.c_str());
        const QString line = QString(program->mainFile().text().c_str()).split('\n').value(refusal.range.line() - 1);
        QVERIFY2(line.contains(blockingLine), qPrintable(line));
    }

    void plansAreReadInTheirFixedOrder()
    {
        QCOMPARE(toString(*parsePlan(" unroll = 4 , restrict")), "restrict,unroll=4");
        QCOMPARE(parsePlan("unroll,unroll=2").error().message, "'unroll' is named twice");
        QVERIFY(parsePlan("faster").error().message.starts_with("there is no rewrite 'faster'; there are "));
    }

    void suggestionsPutGainsFirstAndRefusalsLast()
    {
        const ProgramPtr program = programWith(sum);
        const std::vector<Suggestion> suggestions = suggestRewrites(*program);
        QVERIFY(std::ranges::is_partitioned(suggestions, &Suggestion::isPredictedToGain));
        QVERIFY(std::ranges::is_partitioned(suggestions, &Suggestion::isOffered));
        const Suggestion& accumulator = *std::ranges::find(suggestions, "accumulator", &Suggestion::rewrite);
        QVERIFY(accumulator.isPredictedToGain);
        QCOMPARE(accumulator.range.text(), "out[i]");
        // Every iteration adds to one element. With one axis there is nothing to swap, and nothing to say.
        QCOMPARE(std::ranges::count(suggestions, "loop-to-grid", &Suggestion::rewrite), 1);
        QVERIFY(!std::ranges::find(suggestions, "loop-to-grid", &Suggestion::rewrite)->isOffered);
        QCOMPARE(std::ranges::count(suggestions, "axis-order", &Suggestion::rewrite), 0);
    }
};

QTEST_GUILESS_MAIN(RewritesTest)
#include "tst_Rewrites.moc"
