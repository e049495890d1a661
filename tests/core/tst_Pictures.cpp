#include "analysis/model/RequestLayout.h"
#include "analysis/model/WarpWalk.h"
#include "core/listing/Listing.h"
#include "tests/support/Fixtures.h"

#include <QTest>
#include <algorithm>

using namespace heddle;
using namespace heddle::test;

namespace {

const std::string source = R"(__global__ void k(float* x, const int* where, int n)
{
    __shared__ float s[256];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        x[i % 7 + i * 8] = min(where[i], 3);
    for (int step = 1; step < 128; step *= 2)
        if (2 * step * threadIdx.x < 256)
            s[2 * step * threadIdx.x] = x[where[0]];
    x[0] = s[where[1]];
}
void launch(float* x, int* where) { k<<<2, 48>>>(x + 1, where, 200); }
)";

} // namespace

/// What the window's pictures are drawn from.
class PicturesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const Result<Analysis> analysis = Analyzer().analyze(m_project, {.device = "sm_90"});
        QVERIFY(analysis && analysis->kernels.size() == 1);
        m_analysis = *analysis;
    }

    void walksEveryWarpAndIteration()
    {
        const WarpWalk walk(m_analysis.kernels[0]);
        const AccessAnalysis& store = accessOf("x[i % 7 + i * 8]");
        QCOMPARE(walk.loopsOf(store).at(0).trips, 3);
        for (int number = 0; number < 12; ++number) {
            const int block = number % 2, warp = number / 2 % 2, iteration = number / 4;
            const Request request = walk.requestAt(store, {{uint32_t(block), 0, 0}, warp, {iteration}}).value();
            for (int lane = 0; lane < lanesPerWarp; ++lane) {
                const int thread = 32 * warp + lane;
                const int i = 48 * block + thread + 96 * iteration;
                QCOMPARE(hasLane(request.lanes, lane), thread < 48 && i < 200);
                QVERIFY(!hasLane(request.lanes, lane) || request.offsets[lane] == 4 * (1 + i % 7 + i * 8));
            }
            QCOMPARE(int(sectorsOf(request).size()), globalCostOf(request).sectors);
        }
    }

    void fallsBackToTheCostliestRequest()
    {
        const WarpWalk walk(m_analysis.kernels[0]);
        const AccessAnalysis& store = accessOf("s[2 * step * threadIdx.x]");
        QVERIFY(walk.loopsOf(store).empty());
        const Request request = walk.requestAt(store, {}).value();
        QCOMPARE(std::ranges::max(wordsOf(request), {}, &TouchedWord::depth).depth + 1, store.bankConflictWays);
        QVERIFY(!walk.requestAt(accessOf("x[where[0]]"), {}));
    }

    void linksListingsToSourceLines()
    {
        const Result<KernelListings> listings = listKernel(m_analysis, *m_analysis.kernels[0].kernel, m_project, {});
        QVERIFY(listings);
        QCOMPARE(lineOf(listings->ptx, "st.shared"), 8);
        QCOMPARE(lineOf(listings->ptx, "min.s32"), 5);
        if (!listings->sass)
            QSKIP(listings->sass.error().message.c_str());
        QCOMPARE(lineOf(*listings->sass, "STS"), 8);
    }

    void givesInlinedSassToItsCall()
    {
        const Listing listing =
            readSassListing(".text.k:\n\t//## File \"/cuda/a.h\", line 90 inlined at \"/b/a.cu\", line 5\n"
                            "\t//## File \"/b/a.cu\", line 5\n        /*0010*/    IMNMX R0, R0, 0x3 ;\n"
                            ".L_x_0:\n\t//## File \"/b/a.cu\", line 9\n        /*0020*/    EXIT ;\n",
                            "a.cu");
        QCOMPARE(listing.size(), 3U);
        QCOMPARE(lineOf(listing, "IMNMX"), 5);
        QCOMPARE(lineOf(listing, "EXIT"), 9);
    }

private:
    const AccessAnalysis& accessOf(const std::string& text) const
    {
        const std::vector<AccessAnalysis>& accesses = m_analysis.kernels[0].accesses;
        return accesses.at(std::ranges::find(accesses, text, &AccessAnalysis::text) - accesses.begin());
    }

    static int lineOf(const Listing& listing, const std::string& instruction)
    {
        const auto found =
            std::ranges::find_if(listing, [&](const ListingLine& line) { return line.text.contains(instruction); });
        return found == listing.end() ? -1 : found->sourceLine;
    }

    Project m_project{.path = "/absent/my caf\xC3\xA9 2.cu", .text = source};
    Analysis m_analysis;
};

QTEST_GUILESS_MAIN(PicturesTest)
#include "tst_Pictures.moc"
