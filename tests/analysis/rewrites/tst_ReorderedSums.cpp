#include "RewriteRows.h"

using namespace heddle;
using namespace heddle::test;

class TestReorderedSums : public QObject {
    Q_OBJECT

private slots:
    void splitOverLanes_data()
    {
        addColumns();
        const QString loop = "float s = 1; for (int k = 0; k < n; k++) ";
        const QString store = " a[i] = s;";
        accepts("row", loop + "s += b[i * n + k];" + store, "k_lane += 32");
        accepts("one lane stores", loop + "s = s - b[k];" + store, "if (lane != 0) return;");
        accepts("range in memory", "float s = 0; for (int k = at[i]; k < at[i + 1]; k += 2) s += b[k];" + store,
                "(long long)at[i] + lane * 2");
        accepts("start that may have wrapped",
                "float s = 0; for (size_t k = count - 1; k < count; k++) s += b[k];" + store, "if (count - 1 < count)");
        accepts("two sums", "float t = 0, u;" + loop + "{ u = b[k]; s += u; t += u * u; } a[i] = s / t;",
                "t += __shfl_xor_sync");

        refuses("running value", loop + "s += s * b[k];" + store, "no loop adds");
        refuses("product", loop + "s *= s + b[k];" + store, "no loop adds");
        refuses("integers", "int s = 0; for (int k = 0; k < n; k++) s += at[k];" + store, "no loop adds");
        refuses("last value", "float u = 0;" + loop + "{ u = b[k]; s += u; } a[i] = s + u;", "'u' depends");
        refuses("carried", "float u = 0;" + loop + "{ s += u; u = b[k]; }" + store, "'u' depends");
        refuses("counter lives on", "int k; float s = 0; for (k = 0; k < n; k++) s += b[k]; a[k] = s;", "'k' depends");
        refuses("bound changes", loop + "{ s += b[k]; n--; }" + store, "fixed bound");
        refuses("store before", "a[i] += 1;" + loop + "s += b[k];" + store, "every lane");
        refuses("store in an outer loop", "for (int j = 0; j < m; j++) {" + loop + "s += b[k]; a[j] += s; }",
                "every lane");
        refuses("break", loop + "{ if (b[k] < 0) break; s += b[k]; }" + store, "jumps out");
        refuses("seen through a reference",
                "float s = 0; const float &r = s; for (int k = 0; k < n; k++) s += r * b[k];" + store, "carried");
        refuses("array", "float t[1] = {};" + loop + "s += b[k] * t[0]++;" + store, "carried");
        refuses("barrier", loop + "s += b[k]; __syncthreads();" + store, "barrier");
        refuses("no axis", loop + "s += b[k] * threadIdx.y * threadIdx.z;" + store, "three axes");
    }

    void splitOverLanes() { checkRow(splitSums); }

    void stayInTheirBlock_data()
    {
        addColumns();
        accepts("table", "atomicAdd(&a[at[i]], b[i]);", "separateAllocations");
        accepts("total", "if (i < n) atomicAdd(a, b[i]);", "{a, 1}");

        refuses("integers", "atomicAdd(&bins[i], 1);", "no atomic operation");
        refuses("also read", "atomicAdd(&a[at[i]], a[0]);", "only by atomicAdd");
        refuses("result used", "bins[i] = atomicAdd(a, 1.0f);", "order-dependent");
    }

    void stayInTheirBlock() { checkRow(privateFloatAtomics); }

    void areMarked()
    {
        const ProgramPtr program = parse(R"(
__global__ void kernel(float *total, const float *in, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++) sum += in[threadIdx.x * n + k];
    atomicAdd(total, sum);
}
void run(float *a, float *b) { kernel<<<1, 32>>>(a, b, 9); })");
        for (const Rewrite* rewrite : {&splitSums, &privateFloatAtomics, &restrictPointers}) {
            const Refusable<Draft> draft = applyPlan(*program, program->sites.front(), {{rewrite, ""}});
            QVERIFY(draft);
            QCOMPARE(draft->isReordered, rewrite->reorders);
        }
    }
};

QTEST_GUILESS_MAIN(TestReorderedSums)
#include "tst_ReorderedSums.moc"
