#include "RewriteRows.h"

using namespace heddle;
using namespace heddle::test;

class TestProvedRewrites : public QObject {
    Q_OBJECT

private slots:
    void turnsLoopsIntoAxes_data()
    {
        addColumns();
        const QString loop = "for (int j = 0; j < n; j++) ";
        accepts("row", loop + "a[i * n + j] = b[j];", "int j = blockIdx.y * blockDim.y + threadIdx.y;");
        accepts("column", loop + "a[j * m + i] += 1;", "m >= 1");
        accepts("size_t", "for (size_t j = 0; j < count; ++j) a[i * count + j] = 0;", "count <= 1073741824");
        accepts("step", "for (int j = 1; j <= n; j += 2) { a[i * m + j] = a[i * m + j - 1]; }", "* 2;");
        accepts("chunk", "if (i < n) for (int j = i * 8; j < i * 8 + 8; j++) a[j] = 1;", "i * 8 + (int)");
        accepts("reduction",
                "float s; int k;" + loop + "{ s = 0; for (k = 0; k < m; k++) s += b[k]; a[i * n + j] = s; }",
                "if (j < n)");
        accepts("triangle", "if (i >= n) return; for (int j = i; j < n; j++) a[i * n + j] = a[j * n + i] = b[j];",
                "j >= i && j < n");
        accepts("diagonal first",
                "if (i < n - 1) { a[i * n + i] = 1; for (int j = i + 1; j < n; j++) { a[i * n + j] = 0;"
                " for (int k = 0; k < m; k++) a[i * n + j] += b[k]; a[j * n + i] = a[i * n + j]; } }",
                "threadIdx.y == 0");
        accepts("pitch", loop + "for (int k = 0; k < m; k++) a[(i * n + j) * pitch + k] = 0;", "m <= pitch");
        accepts("number in a macro", loop + "AT(j, i) = 0;", "TILE >= 1");
        accepts("bound that the build chooses",
                "if (i < COLUMNS) for (int j = i; j < COLUMNS; j++) a[i * TILE + j] = a[j * TILE + i] = b[j];",
                "COLUMNS <= TILE");
        accepts("integer atomics", loop + "atomicAdd(&bins[at[j]], i);", "if (j < n)");
        accepts("named stride", "if (i < n) for (int j = i; j < n; j++) a[i * TILE + j] = a[j * TILE + i] = b[j];",
                "n <= TILE");
        accepts("comment", loop + "// each column\n a[i * n + j] = 0;", "// each column");
        accepts("namesake", "int j = m;" + loop + "a[i * n + j] = 0;", "{\n");

        refuses("recurrence", loop + "a[i * n + j + 1] = a[i * n + j];", "two iterations");
        refuses("one element", loop + "a[i] += b[j];", "two iterations");
        refuses("atomic sum", loop + "atomicAdd(&a[i], b[j]);", "two iterations");
        refuses("mixed atomics", loop + "{ atomicAdd(&bins[j], i); atomicMax(&bins[0], j); }", "two iterations");
        refuses("scatter", loop + "a[at[j]] = j;", "two iterations");
        refuses("halved", loop + "a[j / 2] = j;", "two iterations");
        refuses("square", "if (i < n)" + loop + "{ a[i * n + j] = 1; a[j * n + i + 1] = 2; }", "two iterations");
        refuses("carried", "float s = 0;" + loop + "{ s += b[j]; a[i * n + j] = s; }", "'s' is carried");
        refuses("sometimes set", "float s = 0;" + loop + "{ if (b[j] > 0) s = 1; a[i * n + j] = s; }",
                "'s' is carried");
        refuses("moving pointer", "float *p = a + i * n;" + loop + "*p++ = 0;", "'p' is carried");
        refuses("array", "float s[1] = {};" + loop + "a[i * n + j] = s[0]++;", "'s' may be carried");
        refuses("reference", "float s = 0; const float &r = s;" + loop + "{ a[i * n + j] = r; s = b[j]; }",
                "may be carried");
        refuses("counter lives on", "int j; for (j = 0; j < n; j++) a[i * m + j + 1] = 0; a[i * m] = j;",
                "'j' is used after");
        refuses("break", loop + "{ if (b[j] < 0) break; a[i * n + j] = 0; }", "jumps out");
        refuses("read before", "float first = a[i * n];" + loop + "a[i * n + j] = first + 1;", "would repeat");
        refuses("tested before", "if (a[i * n] > 0)" + loop + "a[i * n + j] = 0;", "would repeat");
        refuses("stored before", "a[i * n] = 1;" + loop + "a[i * n + j] += 1;", "inside and outside");
        refuses("range in memory", "int end = at[i]; for (int j = 0; j < end; j++) a[i * n + j] = 0;", "no limit");
        refuses("narrow counter", "for (unsigned char j = 0; j < n; j++) a[i * n + j] = 0;", "wrap");
        refuses("barrier", loop + "{ a[i * n + j] = 0; __syncthreads(); }", "barrier");
        refuses("no axis", loop + "a[j] = threadIdx.y + threadIdx.z;", "three axes");
    }

    void turnsLoopsIntoAxes() { checkRow(loopToGrid); }

    void padsRows_data()
    {
        addColumns();
        const QString tile = "__shared__ float t[TILE][TILE]; t[x][0] = 1; ";
        accepts("transpose", tile + "t[threadIdx.y][x] = 0;", "t[TILE][TILE + 1];");
        accepts("edge tiles", tile + "if (blockIdx.x * TILE + x < n) t[0][x] = 0;", "block.x <= TILE");
        accepts("block is guarded", tile + "t[0][x] = 0;", "block.x <= TILE");
        accepts("argument is guarded", tile + "for (int k = 0; k < n; k++) t[x][k] = 0;", "n <= TILE");
        accepts("remainder", tile + "for (int k = x; k < n; k += blockDim.x) t[k / TILE][k % TILE] = 0;", "TILE + 1");
        accepts("atomic", tile + "atomicAdd(&t[x][1], 1);", "TILE + 1");
        accepts("second of two", "__shared__ int u[8][8], v[2][8][1 << 3]; u[0][0] = v[1][x][0];",
                "u[8][8], v[2][8][(1 << 3) + 1];");
        accepts("local size", "const int w = 16; __shared__ int u[w][w]; u[x][w - 1] = 0;", "u[w][w + 1]");

        refuses("flattened", tile + "t[0][x * TILE + 40] = 0;", "past its row");
        refuses("before the row", tile + "t[1][x - 1] = 0;", "past its row");
        refuses("wrapped test", tile + "if (threadIdx.x - 1 >= 0) t[1][x - 1] = 0;", "past its row");
        refuses("index in memory", tile + "t[x][at[x]] = 0;", "past its row");
        refuses("row pointer", tile + "clear(t[x]);", "pointer");
        refuses("element pointer", tile + "(&t[0][0])[x] = 0;", "pointer");
        refuses("cast", tile + "((float *)t)[x] = 0;", "pointer");
        refuses("sizeof", tile + "a[0] = sizeof(t[0]);", "size or type");
        refuses("sizeof in a macro", tile + "a[0] = COUNT(t);", "size or type");
        refuses("full", "__shared__ float t[96][128]; t[x][0] = 0;", "48 KiB");
        refuses("along rows", "__shared__ float t[TILE][TILE]; t[threadIdx.y][x] = 0;", "one row");
    }

    void padsRows() { checkRow(padSharedArrays); }
};

QTEST_GUILESS_MAIN(TestProvedRewrites)
#include "tst_ProvedRewrites.moc"
