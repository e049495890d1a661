#include "analysis/ir/Build.h"
#include "core/jit/Rewriting.h"
#include "core/search/GpuRig.h"
#include "tests/support/Site.h"

#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

const std::string scaling = R"(
__global__ void scale(float *out, const float *in, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * factor + 1.0f;
}
void run(float *out, float *in) { scale<<<64, 256>>>(out, in, 3); })";

/// Turns the multiplication into a division, and says that it reorders if the setting is `openly`.
Refusable<Draft> changeArithmetic(Draft draft, const std::string& setting)
{
    draft.body = replaceTopDown(draft.body, [](const NodePtr& node) {
        const bool multiplies = node->is(Node::Kind::Binary, "*") && node->type->isFloating();
        return multiplies ? build::binary("/", node->child(0), node->child(1)) : nullptr;
    });
    draft.isReordered = setting == "openly";
    return draft;
}

template <class Value>
std::string bytesOf(Value value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace

/// Choosing and building variants with the real compiler, which needs no GPU.
class VariantsTest : public QObject {
    Q_OBJECT

private slots:
    void aPredictedPlanIsWhole()
    {
        const Rewritten rewritten = rewriteProgram(parse(workload("histogram")), std::nullopt, m_pool);
        QCOMPARE(rewritten.applied.size(), 1);
        const Rewritten::Applied& applied = rewritten.applied.front();
        const Plan plan = *parsePlan(applied.plan);
        QVERIFY2(uses(plan, privateAtomics) && plan.size() > 1, applied.plan.c_str());
        QVERIFY(applied.predictedGain > 10);
    }

    void noPredictedGainMeansNoChange()
    {
        const std::string source = workload("saxpy");
        QVERIFY(rewriteProgram(parse(source), std::nullopt, m_pool).text == source);
    }

    void reorderingIsRefusedUnlessAllowed()
    {
        const Rewritten rewritten = rewriteProgram(parse(scaling), Plan{{&splitSums}}, m_pool);
        QCOMPARE(rewritten.refusals.size(), 1);
        QVERIFY(rewritten.refusals.front().message.ends_with("needs --reorder"));
    }

    void onlyAReorderedDraftMayRoundOtherwise()
    {
        const auto prepare = [](const Draft&) -> Refusable<Offer> { return Offer{.settings = {"openly", "secretly"}}; };
        const Rewrite changes{"changes", "", prepare, changeArithmetic};
        const Site site(scaling);
        QVERIFY(VariantBuilder(m_pool, site.original).await({{&changes, "openly"}}));
        QVERIFY(!VariantBuilder(m_pool, site.original).await({{&changes, "secretly"}}));
    }

    void aBuildIsKnownByItsCodeAndLaunch()
    {
        const Site site(scaling);
        const Target target{.sites = {&site.program->sites.front()},
                            .launches = 1,
                            .snapshots = {{.grid = {64, 1, 1},
                                           .block = {256, 1, 1},
                                           .arguments = {bytesOf(1UL << 32), bytesOf(2UL << 32), bytesOf(3.0F)},
                                           .regions = {{1UL << 32, 1 << 16}, {2UL << 32, 1 << 16}}}}};
        const DeviceProperties gpu;
        ReplayDevice device(*findToolchain(), true, {});
        const SearchContext context{*site.program, allRewrites(), gpu, 1, m_pool, device, {}, {}, [] { }};
        VariantBuilder builder(m_pool, draftFor(*site.program, target, *target.sites.front()));
        GpuRig rig(context, target, builder, *builder.await({}));
        const auto build = [&](const char* plan) { return *rig.build(*parsePlan(plan)); };

        // With restricted pointers, the compiler loads through the read-only cache by itself.
        QVERIFY(build("restrict,launch-shape=64").identity == build("restrict,read-only,launch-shape=64").identity);
        QVERIFY(build("launch-shape=64").identity != build("launch-shape=128").identity);
        QVERIFY(build("launch-shape=64").identity != build("read-only,launch-shape=64").identity);
        QVERIFY(build("restrict").kernelText.starts_with("__global__ void scale(float *__restrict__ out"));
    }

    void anUnfitCaptureEndsTheSearchWithANote()
    {
        const Site site(scaling);
        const Target target{.sites = {&site.program->sites.front()},
                            .launches = 1,
                            .snapshots = {{.grid = {64, 1, 1}, .block = {256, 1, 1}, .arguments = {"", "", ""}}}};
        const DeviceProperties gpu{"Made-up GPU", 90, 100, 1024, 2048, 65536, 65536, 49152, 232448, 233472};
        // The search leaves builds behind, so their pool must end before the program does.
        CompilePool pool(*findToolchain(), {}, 90, {});
        ReplayDevice device(*findToolchain(), true, {});
        const SearchContext context{*site.program, allRewrites(), gpu, 1, pool, device, {}, {}, [] { }};
        SiteReport report;
        QVERIFY(searchSite(context, target, 1, report, 0).drafts.empty());
        QCOMPARE(report.notes.size(), 1);
        QVERIFY2(report.notes.front().ends_with("the size of its arguments"), report.notes.front().c_str());
    }

private:
    CompilePool m_pool{*findToolchain(), {}, 90, {}};
};

QTEST_GUILESS_MAIN(VariantsTest)
#include "tst_Variants.moc"
