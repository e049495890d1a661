#include "analysis/plans/PredictedWinners.h"
#include "tests/support/Site.h"

#include <QTest>
#include <algorithm>

using namespace heddle;
using namespace heddle::test;

class PlanSpaceTest : public QObject {
    Q_OBJECT

private slots:
    void thePredictedWinnerHasTheMeasuredStructure_data()
    {
        QTest::addColumn<int>("index");
        QTest::addColumn<QString>("structure");
        QTest::newRow("conv2d") << 0 << "coarsen,";
        QTest::newRow("covariance") << 2 << "loop-to-grid,coarsen,stage,";
        QTest::newRow("dot_product") << 0 << "merge-threads,";
        QTest::newRow("gemm") << 0 << "coarsen,stage,";
        QTest::newRow("histogram") << 0 << "private-atomics,coarsen,";
        QTest::newRow("kmeans") << 0 << "coarsen,";
        QTest::newRow("matvec") << 0 << "stage,";
        QTest::newRow("similarity") << 0 << "merge-threads,";
        QTest::newRow("transpose") << 0 << "axis-order,coarsen,";
    }

    void thePredictedWinnerHasTheMeasuredStructure()
    {
        QFETCH(int, index);
        Site site(workload(QTest::currentDataTag()), index, basicRewrites());
        const std::vector<PredictedPlan> winners = predictedWinners(site.space, neverLate);
        QVERIFY(!winners.empty());
        QTEST(QString::fromStdString(structureOf(winners.front().plan)), "structure");
    }

    void noPredictedGainMeansNoPlan()
    {
        Site site(workload("saxpy"));
        QVERIFY(!site.space.seeds(neverLate).empty());
        QVERIFY(predictedWinners(site.space, neverLate).empty());
    }

    void unknownRewritesAreSeededButDoNotMultiply()
    {
        const std::array ids{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
        std::deque<Rewrite> unknown;
        std::vector<const Rewrite*> rewrites = basicRewrites();
        for (const char* id : ids) {
            unknown.push_back({id, id, [](const Draft&) -> Refusable<Offer> { return Offer(); },
                               [](Draft draft, const std::string&) -> Refusable<Draft> { return draft; },
                               Rewrite::Role::Structural});
            rewrites.insert(rewrites.end() - 3, &unknown.back());
        }
        Site site(workload("gemm"), 0, rewrites);
        const std::vector<PredictedPlan> seeds = site.space.seeds(neverLate);
        QVERIFY2(seeds.size() < 100, qPrintable(QString::number(seeds.size())));
        for (const Rewrite& rewrite : unknown) {
            QVERIFY(std::ranges::any_of(seeds, [&](const PredictedPlan& seed) {
                return uses(seed.plan, rewrite) && uses(seed.plan, coarsenThreads);
            }));
        }
        // Nothing says that they gain, so a choice that is only predicted goes without them.
        QCOMPARE(structureOf(predictedWinners(site.space, neverLate).front().plan).c_str(), "coarsen,stage,");
    }

    void reorderingMustBeAllowed()
    {
        const std::string id(splitSums.id);
        QCOMPARE(std::ranges::count(*usableRewrites({}, false), true, &Rewrite::reorders), 0);
        QCOMPARE(*usableRewrites({}, true), allRewrites());
        QCOMPARE(*usableRewrites({id, "restrict"}, true), std::vector({&restrictPointers, &splitSums}));
        QVERIFY(usableRewrites({id}, false).error().message.ends_with("needs --reorder"));
    }
};

QTEST_GUILESS_MAIN(PlanSpaceTest)
#include "tst_PlanSpace.moc"
