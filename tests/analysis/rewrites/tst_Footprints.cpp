#include "RewriteRows.h"

using namespace heddle;
using namespace heddle::test;

/// The two users of footprints: the guard against overlap, and the size of a table in constant memory.
class TestFootprints : public QObject {
    Q_OBJECT

private slots:
    void tellPointersApart_data()
    {
        addColumns();
        accepts("guarded", "if (i < n) a[i] = b[i];", "{{a, n}, {b, n}}");
        accepts("64 bits", "size_t j = i; if (j >= count) return; a[j] = b[j];", "{{a, count}, {b, count}}");
        accepts("halo", "if (i < n) a[i] = b[i] + b[i + 2];", "{b, (double)n + 2}");
        accepts("whole grid", "a[i] = b[0];", "{{a, (double)block.x * grid.x}, {b, 1}}");
        accepts("rows", "if (i < n) for (int j = 0; j < m; j++) a[i * m + j] = b[j];", "{a, (double)m * n}");
        accepts("gather", "if (i < n) a[i] = b[at[i]];", "{{a, n}, {at, n}, {b}}");

        accepts("scatter", "if (i < n) a[at[i]] = b[i];", "separateAllocations");
        accepts("before the pointer", "if (i < n) a[i] = b[i - 1];", "separateAllocations");
        accepts("either may be larger", "if (i < n) a[i] = b[i]; if (i < m) a[i] = 0;", "separateAllocations");
        accepts("cast", "if (i < n) ((double *)a)[i] = b[i];", "separateAllocations");
    }

    void tellPointersApart() { checkRow(restrictPointers); }

    void sizeTables_data()
    {
        addColumns();
        const QString loop = "for (int k = 0; k < m; k++) ";
        accepts("argument", loop + "a[i] += b[k];", "fillTable(0, 16384, b, m)");
        accepts("named size", "for (int k = 0; k < TILE; k++) a[i] += b[2 * k];", "(double)TILE * 2 - 1");
        accepts("through a pointer", "const float *row = b + n;" + loop + "a[i] += row[k];", "b_constant + n");
        accepts("two tables", loop + "a[i] += b[k] * at[k];", "fillTable(8192, 8192");
        accepts("all the room", "for (int k = 0; k < 4096; k++) a[i] += b[k];", "b_constant[k]");

        refuses("too large", "for (int k = 0; k < 16385; k++) a[i] += b[k];", "16385 elements");
        refuses("by thread", loop + "a[i] += b[k + x];", "read alike");
        refuses("written", loop + "a[k] += i;", "read alike");
        refuses("read-only cache", loop + "a[i] += __ldg(&b[k]);", "read alike");
        refuses("no limit", "for (int k = 0; k < at[i]; k++) a[i] += b[k];", "no limit");
        refuses("before the pointer", loop + "a[i] += b[k - 1];", "no limit");
        refuses("moved", "b += 2;" + loop + "a[i] += b[k];", "changes the pointer");
        refuses("compared", loop + "a[i] += b[k] * (b == a);", "where a table lies");
        refuses("as a number", loop + "a[i] += b[k] + (size_t)b % 16;", "where a table lies");
    }

    void sizeTables() { checkRow(constantTables); }

    void leaveConstantMemoryToOthers_data()
    {
        QTest::addColumn<QString>("declaration");
        QTest::addColumn<QString>("stream");
        QTest::addColumn<QString>("reason");
        QTest::newRow("default stream") << "" << "0" << "";
        QTest::newRow("another stream") << "" << "stream" << "different streams";
        const QString used = "__constant__ float own[%1]; __global__ void other(float *a) { *a = own[0]; }";
        QTest::newRow("a small variable") << used.arg(100) << "0" << "";
        QTest::newRow("a large variable") << used.arg(13000) << "0" << "may need the constant memory";
        QTest::newRow("an unused variable") << "__constant__ float own[13000];" << "0" << "may need";
    }

    void leaveConstantMemoryToOthers()
    {
        QFETCH(const QString, declaration);
        QFETCH(const QString, stream);
        QFETCH(const QString, reason);
        const ProgramPtr program = parse(QString(R"(%1
__global__ void kernel(float *a, const float *b) { for (int k = 0; k < 9; k++) a[threadIdx.x] += b[k]; }
void run(float *a, float *b, cudaStream_t stream) { kernel<<<1, 32, 0, %2>>>(a, b); })")
                                             .arg(declaration, stream)
                                             .toStdString());
        const Refusable<Draft> draft = applyPlan(*program, program->sites.at(0), {{&constantTables, ""}});
        const QString refusal = draft ? "" : draft.error().reason.c_str();
        QVERIFY2(bool(draft) == reason.isEmpty() && refusal.contains(reason), qPrintable(refusal));
    }
};

QTEST_GUILESS_MAIN(TestFootprints)
#include "tst_Footprints.moc"
