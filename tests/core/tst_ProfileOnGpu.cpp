#include "ForcedExports.h"
#include "core/profile/Profile.h"

#include <QTemporaryDir>
#include <QTest>

using namespace heddle;

namespace {

constexpr double threads = 1024 * 256;
constexpr double warps = threads / 32;

// A warp loads every other float (8 sectors), stores adjacent ones (4), and meets each shared bank 4 times.
constexpr const char* source = R"(
__global__ void known(const float* in, float* out, int stride)
{
    __shared__ float tile[1024];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x * 4] = in[i * stride];
    __syncthreads();
    out[i] = fmaf(tile[(255 - threadIdx.x) * 4], 3.0f, 1.0f);
}

int main()
{
    float *in, *out;
    cudaMalloc(&in, 1024 * 256 * 2 * sizeof(float));
    cudaMalloc(&out, 1024 * 256 * sizeof(float));
    cudaMemset(in, 0x3f, 1024 * 256 * 2 * sizeof(float));
    cudaMemset(out, 0, 1024 * 256 * sizeof(float));
    known<<<1024, 256>>>(in, out, 2);
    return cudaDeviceSynchronize();
}
)";

bool isNear(const std::optional<double>& value, double expected, double tolerance = 0.01)
{
    return value && std::abs(*value / expected - 1) <= tolerance;
}

} // namespace

class ProfileOnGpuTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const QString problem = test::gpuProblem(); !problem.isEmpty())
            QSKIP(qPrintable("needs a GPU: " + problem));
        const QTemporaryDir folder;
        const Project project{folder.filePath("known.cu").toStdString(), source};
        QVERIFY(writeAtomically(project.path, project.text));
        const Result<ProfileReport> report =
            profile(project, {.plan = *parsePlan("restrict")}, [](const std::string&, double) { }, {});
        QVERIFY2(report, report ? "" : report.error().message.c_str());
        m_report = *report;
        qInfo("%s", toText(m_report).c_str());
        QCOMPARE(m_report.sites.size(), 1);
        QCOMPARE(m_report.sites.front().variants.size(), 2);
    }

    void measuresCeilings() const
    {
        const Ceilings& ceilings = m_report.ceilings;
        QVERIFY(ceilings.copyBytesPerSecond > 1e10 && ceilings.copyBytesPerSecond < 2e13);
        QVERIFY(ceilings.singleFlopsPerSecond > 1e11 && ceilings.singleFlopsPerSecond < 5e14);
        QVERIFY(ceilings.doubleFlopsPerSecond > 1e9 && ceilings.doubleFlopsPerSecond < ceilings.singleFlopsPerSecond);
        QVERIFY(ceilings.emptyLaunchMs > 0 && ceilings.emptyLaunchMs < 1);
    }

    void predictsForTheCapturedLaunch()
    {
        for (const VariantProfile& variant : m_report.sites.front().variants) {
            QVERIFY(isNear(variant.predicted.globalLoadSectorsPerRequest, 8));
            QVERIFY(isNear(variant.predicted.sharedLoadWavefrontsPerRequest, 4));
            QVERIFY(isNear(variant.predicted.bankConflicts, 6 * warps));
        }
    }

    void countsOnlyTheKernel()
    {
        if (m_report.counterProblem)
            QSKIP(("needs counters: " + m_report.counterProblem->reason).c_str());
        // Shared-memory counters also see arbitration with global traffic.
        constexpr double sharedTolerance = 0.25;
        for (const VariantProfile& variant : m_report.sites.front().variants) {
            const LaunchFigures& counted = variant.measured;
            QCOMPARE(variant.metrics.at("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"), warps);
            QVERIFY(isNear(counted.globalLoadSectorsPerRequest, 8));
            QVERIFY(isNear(counted.globalStoreSectorsPerRequest, 4));
            QVERIFY(isNear(counted.sharedLoadWavefrontsPerRequest, 4, sharedTolerance));
            QVERIFY(isNear(counted.sharedStoreWavefrontsPerRequest, 4, sharedTolerance));
            QVERIFY(isNear(counted.bankConflicts, 6 * warps, sharedTolerance));
            QVERIFY(isNear(counted.singleFlops, 2 * threads));
            QVERIFY(counted.occupancy > 0);
            QVERIFY(!variant.stalls.empty());
            QVERIFY(variant.roofline);
        }
    }

private:
    ProfileReport m_report;
};

QTEST_GUILESS_MAIN(ProfileOnGpuTest)
#include "tst_ProfileOnGpu.moc"
