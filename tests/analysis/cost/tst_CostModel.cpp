#include "tests/support/Site.h"

#include <QTest>
#include <cmath>

using namespace heddle;
using namespace heddle::test;

namespace {

double predictedMs(Site& site, const QString& text)
{
    const Refusable<Draft>& draft = site.drafts.of(text.isEmpty() ? Plan() : *parsePlan(text.toStdString()));
    if (!draft)
        qFatal("%s: %s", qPrintable(text), draft.error().reason.c_str());
    return site.model.predictMs(*draft);
}

} // namespace

class CostModelTest : public QObject {
    Q_OBJECT

private slots:
    void stepsThatWereMeasuredToGainArePredictedTo_data()
    {
        QTest::addColumn<int>("index");
        QTest::addColumn<QStringList>("plans"); // each adds a step to the one before
        const auto row = [](const char* name, int index, const QStringList& steps) {
            QStringList plans;
            for (qsizetype count = 0; count <= steps.size(); ++count)
                plans << steps.first(count).join(',');
            QTest::newRow(name) << index << plans;
        };
        row("conv2d", 0, {"launch-shape=32x4", "unroll=fixed,coarsen=1x8"});
        row("covariance", 2, {"loop-to-grid", "coarsen=1x4"});
        row("dot_product", 0, {"specialise", "merge-threads=x4"});
        row("gemm", 0, {"accumulator", "coarsen=4x8,launch-shape=32x8,stage=16x2"});
        row("histogram", 0, {"private-atomics", "coarsen=32"});
        row("jacobi2d", 0, {"axis-order"});
        row("kmeans", 0, {"specialise", "coarsen=4"});
        row("matvec", 0, {"launch-shape=32", "stage=64x4"});
        row("nbody", 0, {"unroll=16,launch-shape=64", "stage=64x4"});
        row("similarity", 0, {"pad", "merge-threads=y8", "merge-blocks=x4"});
        row("transpose", 0, {"axis-order,coarsen=1x8,launch-shape=8x16"});
    }

    void stepsThatWereMeasuredToGainArePredictedTo()
    {
        QFETCH(int, index);
        QFETCH(QStringList, plans);
        Site site(workload(QTest::currentDataTag()), index);
        for (qsizetype step = 1; step < plans.size(); ++step) {
            const double gain = predictedMs(site, plans[step - 1]) / predictedMs(site, plans[step]);
            QVERIFY2(gain > 1.2, qPrintable(QString("%1 gains %2").arg(plans[step]).arg(gain)));
        }
    }

    void aTurnedStoreFillsItsSectors()
    {
        Site site(workload("transpose"));
        QVERIFY(predictedMs(site, "coarsen=1x8") > 3 * predictedMs(site, "coarsen=1x8,transpose-tile"));
    }

    void coarseningLosesWhereThreadsAreFew()
    {
        Site site(workload("nbody"));
        QVERIFY(predictedMs(site, "coarsen=8,launch-shape=64") > 1.5 * predictedMs(site, "launch-shape=64"));
    }

    void whatCannotPayIsRuledOut()
    {
        Site tiled(workload("gemm"));
        const QString plan = "accumulator,coarsen=8x8,launch-shape=16x16,stage=8x2";
        QVERIFY(std::isfinite(predictedMs(tiled, plan)));
        // That leaves 64 registers for a thread, which has 64 sums.
        QVERIFY(std::isinf(predictedMs(tiled, plan + ",launch-bounds=4")));
        QVERIFY(std::isinf(predictedMs(tiled, "launch-shape=8")));
        Site fewThreads(workload("matvec"));
        QVERIFY(std::isfinite(predictedMs(fewThreads, "launch-shape=8")));
    }

    void theLeastWorkLeavesOutWhatDataDecides()
    {
        Site site(R"(
struct Pair { double a, b; };
__global__ void k(const Pair *in, const int *where, const double *table, double *out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i].a * in[i].b + in[i].a + table[where[i]];
}
void run(Pair *in, int *where, double *table, double *out) { k<<<1000, 256>>>(in, where, table, out); }
int main() { run(0, 0, 0, 0); })");
        const LeastWork work = site.model.leastWork(site.original);
        QCOMPARE(std::round(work.bytes / 256'000), 16 + 4 + 8);
        QCOMPARE(std::round(work.flops / 256'000), 3);
        QVERIFY(work.isDouble);
    }
};

QTEST_GUILESS_MAIN(CostModelTest)
#include "tst_CostModel.moc"
