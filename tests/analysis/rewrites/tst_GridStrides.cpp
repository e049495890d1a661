#include "RewriteRows.h"

using namespace heddle;
using namespace heddle::test;

class TestGridStrides : public QObject {
    Q_OBJECT

private slots:
    void becomeTests_data()
    {
        addColumns();
        const QString loop = "for (int j = i; j < n; j += gridDim.x * blockDim.x) ";
        const QString stride = "int stride = blockDim.x * gridDim.x; ";
        accepts("plain", loop + "a[j] += b[j];", "if (j < n)");
        accepts("last step is guarded", loop + "a[j] = 0;", "(double)n + (double)block.x * grid.x <= 2147483647");
        accepts("empty launch is guarded", loop + "a[j] = 0;", "grid.x >= 1");
        accepts("while", stride + "while (i < n) { a[i] = b[i]; i += stride; }", "if (i < n)");
        accepts("no initialiser", stride + "for (; i < n; i = i + stride) a[i] = 1;", "if (i < n)");
        accepts("offset", stride + "for (int j = i + 1; j < n - 1; j += stride) a[j] = b[j - 1];", "int j = i + 1;");
        accepts("64 bits", stride + "for (size_t j = i; j < count; j += stride) a[j] = 0;", "if (j < count)");
        accepts("counters", loop + "atomicAdd(&bins[at[j]], 1);", "if (j < n)");
        accepts("two axes",
                "for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < m; y += gridDim.y * blockDim.y) " + loop
                    + "a[y * n + j] = 0;",
                "if (j < n)");

        refuses("scatter", loop + "a[at[j]] = j;", "two iterations");
        refuses("floating atomics", loop + "atomicAdd(&a[j % 64], b[j]);", "two iterations");
        refuses("partial sums", loop + "a[i] += b[j];", "ties an iteration");
        refuses("lane", loop + "a[j] = x;", "ties an iteration");
        refuses("stride as a value", stride + "for (int j = i; j < n; j += stride) a[j] = stride;", "ties");
        refuses("some threads", "if (i < 5) return;" + loop + "a[j] = 0;", "ties an iteration");
        refuses("counter lives on", stride + "for (; i < n; i += stride) a[i] = 0; bins[0] = i;", "ties");
        refuses("carried", "float s = 0;" + loop + "a[j] = s++;", "'s' is carried");
        refuses("once a thread", "atomicAdd(bins, 1);" + loop + "a[j] = 0;", "once for each thread");
        refuses("start in the block", "for (int j = x; j < n; j += gridDim.x * blockDim.x) a[j] = 0;", "position");
        refuses("start before zero", "for (int j = i - 1; j < n; j += gridDim.x * blockDim.x) a[j + 1] = 0;",
                "position");
        refuses("double stride", "for (int j = i; j < n; j += 2 * gridDim.x * blockDim.x) a[j] = 0;", "fixed number");
        refuses("break", loop + "{ if (b[j] < 0) break; a[j] = 0; }", "jumps out");
        refuses("skipped step", stride + "while (i < n) { if (a[i]++ < 0) continue; i += stride; }", "jumps out");
    }

    void becomeTests() { checkRow(loopToGrid); }
};

QTEST_GUILESS_MAIN(TestGridStrides)
#include "tst_GridStrides.moc"
