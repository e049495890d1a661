#include "MadeUpRig.h"
#include "core/search/Budget.h"
#include "core/search/PlanSearch.h"
#include "tests/support/Site.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

using Trial = Rig::Trial;

/// `originalMs`, divided by the gain of each text that the plan holds.
auto timeWith(double originalMs, const std::map<std::string, double>& gains)
{
    return [=](const std::string& plan) {
        double ms = originalMs;
        for (const auto& [text, gain] : gains)
            ms /= !(plan + ",").contains(text) ? 1 : gain;
        return ms;
    };
}

bool holds(const std::string& plan, std::string_view text)
{
    return plan.contains(text);
}

} // namespace

/// The search's decisions, on the plans of a real kernel and with made-up times.
class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_rig = {};
        m_report = {.kernel = "gemm"};
    }

    void measurementsOverruleTheModel()
    {
        // The model expects nothing from the last two, and much from what loses here.
        m_rig.msOf = timeWith(2, {{"coarsen", 0.8}, {"stage", 0.5}, {"read-only", 2}, {"launch-shape=4x64,", 1.5}});
        search(10);
        QCOMPARE(m_report.plan.c_str(), "read-only,launch-shape=4x64");
    }

    void stepsThatGainOnlyTogetherAreFound()
    {
        m_rig.msOf = [](const std::string& plan) {
            return holds(plan, "accumulator") && holds(plan, "coarsen") && holds(plan, "stage") ? 0.1 : 2;
        };
        search(0.3);
        QVERIFY2(holds(m_report.plan, "coarsen") && holds(m_report.plan, "stage"), m_report.plan.c_str());
    }

    void aTieGoesToTheSimplerPlan()
    {
        m_rig.msOf = timeWith(2, {{"accumulator", 3}, {"unroll", 1.005}, {"launch-shape", 1.005}});
        search(10);
        QCOMPARE(m_report.plan.c_str(), "accumulator");
    }

    void noGainMeansNoChangeAndAnEarlyEnd()
    {
        m_rig.msOf = timeWith(2, {{"restrict", 1.01}});
        QVERIFY(search(60) < 10);
        QCOMPARE(m_report.plan.c_str(), "");
        QVERIFY(m_report.shares.empty());
        QVERIFY(m_report.variants.front().verdict == Verdict::Original);
    }

    void theBudgetHoldsAndTheCoresStayBusy()
    {
        m_rig.msOf = [](const std::string& plan) { return 0.1 + double(std::hash<std::string>()(plan) % 100) / 1000; };
        const double spent = search(2);
        QVERIFY2(spent > 1.9 && spent < 2.05, qPrintable(QString::number(spent)));
        QVERIFY2(m_report.variants.size() > 100, qPrintable(QString::number(m_report.variants.size())));
        QVERIFY(m_rig.seconds < 4);
    }

    void aLongKernelOverrunsOnlyByAFewLaunches_data()
    {
        QTest::addColumn<double>("gain");
        QTest::newRow("a small gain") << 1.1;
        QTest::newRow("a large gain") << 50.0;
    }

    void aLongKernelOverrunsOnlyByAFewLaunches()
    {
        QFETCH(double, gain);
        m_rig.msOf = timeWith(1000, {{"coarsen", gain}});
        search(10);
        QVERIFY(holds(m_report.plan, "coarsen"));
        QVERIFY2(m_rig.seconds < 17, qPrintable(QString::number(m_rig.seconds)));
        QCOMPARE(productOfShares(), gain);
    }

    void theSearchEndsAtTheRoofline_data()
    {
        QTest::addColumn<double>("floorMs");
        QTest::addColumn<bool>("endsEarly");
        QTest::newRow("near") << 0.95 << true;
        QTest::newRow("far") << 0.5 << false;
        QTest::newRow("a floor that was beaten is wrong") << 1.5 << false;
    }

    void theSearchEndsAtTheRoofline()
    {
        QFETCH(double, floorMs);
        m_rig.msOf = timeWith(2, {{"coarsen", 2}});
        search(10, floorMs);
        QVERIFY(holds(m_report.plan, "coarsen"));
        QTEST(m_report.variants.size() < 40, "endsEarly");
        QTEST(!m_report.notes.empty(), "endsEarly");
    }

    void eachStepGetsItsShare()
    {
        m_rig.msOf = timeWith(6, {{"accumulator", 3}, {"coarsen=2x4,", 2}, {"launch-bounds=1", 1.25}});
        search(10);
        const TuneReport report{.sites = {m_report}};
        QVERIFY2(holds(toText(report), "3.00x  accumulator\n      2.00x  coarsen=2x4\n      1.25x  launch-bounds=1\n"),
                 toText(report).c_str());
        const QJsonValue site = QJsonDocument::fromJson(toJson(report).c_str())["sites"][0];
        QCOMPARE(site["shares"][1], QJsonObject({{"step", "coarsen=2x4"}, {"factor", 2}}));
        QCOMPARE(site["variants"][1]["sharedBytes"], 64);
        QVERIFY(site["reorderError"].isNull());
        QCOMPARE(m_report.variants.back().kernelText, m_report.variants.back().plan);
    }

    void stepsShareAFactorWhereThePlanBetweenThemFails()
    {
        m_rig.msOf = timeWith(6, {{"accumulator", 3}, {"read-only", 2}});
        m_rig.isWrong = [](const std::string& plan, Trial) { return plan == "accumulator"; };
        search(10);
        QCOMPARE(m_report.shares.size(), 1);
        QCOMPARE(m_report.shares.front().step, "accumulator,read-only");
        QCOMPARE(productOfShares(), 6);
    }

    void aWrongPlanNeverWins_data()
    {
        QTest::addColumn<int>("trial");
        QTest::newRow("captured") << int(Trial::Captured);
        QTest::newRow("perturbed") << int(Trial::Perturbed);
        QTest::newRow("ragged") << int(Trial::Ragged);
    }

    void aWrongPlanNeverWins()
    {
        QFETCH(int, trial);
        m_rig.msOf = timeWith(6, {{"accumulator", 2}, {"stage", 3}});
        m_rig.isWrong = [&](const std::string& plan, Trial one) { return holds(plan, "stage") && int(one) == trial; };
        search(10);
        QVERIFY2(holds(m_report.plan, "accumulator") && !holds(m_report.plan, "stage"), m_report.plan.c_str());
    }

    void otherLaunchesCount()
    {
        m_rig.msOf = timeWith(2, {{"accumulator", 2}, {"stage", 1.1}});
        m_rig.laterLaunchMsOf = timeWith(2, {{"accumulator", 2}, {"stage", 0.5}});
        search(10);
        QVERIFY2(holds(m_report.plan, "accumulator") && !holds(m_report.plan, "stage"), m_report.plan.c_str());
    }

    void repeatsSpillsAndClearLosersCostLittle()
    {
        m_rig.msOf = timeWith(2, {{"axis-order", 0.1}, {"accumulator", 2}});
        m_rig.codeOf = [](const std::string& plan) { return holds(plan, "stage") ? "one binary" : plan; };
        m_rig.spills = [](const std::string& plan) { return holds(plan, "unroll") && !holds(plan, "stage"); };
        search(10);
        const auto checksWith = [&](std::string_view text) {
            return std::ranges::count_if(m_rig.ran, [&](const std::string& plan) { return holds(plan, text); });
        };
        const auto variantsWith = [&](std::string_view text) {
            return std::ranges::count_if(m_report.variants, [&](const auto& one) { return holds(one.plan, text); });
        };
        QVERIFY(variantsWith("stage") > 10 && checksWith("stage") <= 5);
        QVERIFY(variantsWith("unroll") > 0 && checksWith("unroll") == 0);
        QCOMPARE(std::ranges::find(m_report.variants, "axis-order=yx", &VariantResult::plan)->samplesMs.size(), 1);
    }

    void aCancelledSearchEndsAtOnce()
    {
        m_rig.msOf = timeWith(2, {{"accumulator", 2}});
        m_rig.cancelledAt = 0.6;
        search(10);
        QVERIFY(m_rig.seconds < 0.7);
        QCOMPARE(m_report.plan.c_str(), "");
    }

    void theBudgetFollowsTheTime()
    {
        Budget budget(10, {100, 1, 1});
        QCOMPARE(budget.nextSeconds(), 7.6);
        Budget unchanged = budget;
        unchanged.finishSite(4, 1);
        QCOMPARE(unchanged.nextSeconds(), 0.4);
        // Once the long kernel has shrunk, the short ones matter.
        budget.finishSite(4, 100);
        QCOMPARE(budget.nextSeconds(), 3);
        budget.finishSite(7, 1);
        QCOMPARE(budget.nextSeconds(), 0);
    }

private:
    /// Returns the seconds that count against the budget.
    double search(double budgetSeconds, double floorMs = 0)
    {
        PlanSearch planSearch(m_rig, m_site.space, budgetSeconds);
        planSearch.run(floorMs, 0, m_report, [](const VariantResult&) { });
        return planSearch.spentSeconds();
    }

    double productOfShares() const
    {
        double product = 1;
        for (const RewriteShare& share : m_report.shares)
            product *= share.factor;
        return product;
    }

    Site m_site{workload("gemm"), 0, basicRewrites()};
    MadeUpRig m_rig;
    SiteReport m_report;
};

QTEST_GUILESS_MAIN(SearchTest)
#include "tst_Search.moc"
