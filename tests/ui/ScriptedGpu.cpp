#include "ScriptedGpu.h"

#include <QThread>

namespace heddle::test {

const std::string doublingSource = "\xEF\xBB\xBF// Doubles each element.\r\n"
                                   "__global__ void twice(float* x, int n)\r\n"
                                   "{\r\n"
                                   "    int i = blockIdx.x * blockDim.x + threadIdx.x;\r\n"
                                   "    for (; i < n; i += gridDim.x * blockDim.x) x[i] *= 2;\r\n"
                                   "}\r\n"
                                   "void launch(float* x, int n) { twice<<<(n + 31) / 32, 32>>>(x, n); }\r\n";
const std::string tunedDoublingSource = replacedAll(doublingSource, "(n + 31) / 32, 32", "(n + 255) / 256, 256");

VariantResult madeUpVariant(const std::string& plan, double ms, Verdict verdict, int site)
{
    return {.site = site,
            .kernel = "twice",
            .plan = plan,
            .verdict = verdict,
            .samplesMs = {0.9 * ms, ms, 1.2 * ms},
            .registers = plan.empty() ? 16 : 24,
            .kernelText = "__global__ void twice()\n{\n    // " + plan + "\n}\n"};
}

TuneReport madeUpReport()
{
    return {.device = "Test GPU",
            .sites = {{.kernel = "twice",
                       .line = 7,
                       .plan = "launch-shape=256",
                       .originalMs = 4,
                       .tunedMs = 2,
                       .isCacheWarm = true,
                       .variants = {madeUpVariant("", 4, Verdict::Original),
                                    madeUpVariant("launch-shape=8", 8, Verdict::Slower),
                                    madeUpVariant("launch-shape=256", 2, Verdict::Faster),
                                    madeUpVariant("<b>fast</b>", 1.99, Verdict::Faster),
                                    madeUpVariant("=wrong()", 1, Verdict::Wrong)},
                       .shares = {{"launch-shape=256", 2}},
                       .work = {2e9, 1e9, 5e13, 2e12}}},
            .exportText = tunedDoublingSource,
            .finalCheck = FinalCheck::Same,
            .finalCheckDetail = "The export gave the same results.",
            .originalKernelMs = 4,
            .tunedKernelMs = 2};
}

Result<TuneReport> ScriptedGpu::run(const TuneObserver& observer, const std::stop_token& stop)
{
    thread = QThread::currentThread();
    ++runs;
    observer.progress("Timing variants", 0.5);
    for (const VariantResult& variant : variants) {
        observer.measured(variant);
        QThread::usleep(pauseUs);
    }
    while (!mayFinish && !stop.stop_requested())
        QThread::msleep(5);
    wasStopped = stop.stop_requested();
    return result;
}

ui::GpuCalls ScriptedGpu::calls()
{
    const auto search = [this](const Project& given, const TuneOptions& givenOptions, const TuneObserver& observer,
                               const std::stop_token& stop) {
        project = given;
        options = givenOptions;
        return run(observer, stop);
    };
    const auto compare = [this, search](const Project& given, const std::string& text, const TuneOptions& givenOptions,
                                        const TuneObserver& observer, const std::stop_token& stop) {
        edit = text;
        return search(given, givenOptions, observer, stop);
    };
    const auto count = [this](const Project& given, const ProfileOptions& givenOptions, const auto&, const auto&) {
        project = given;
        profiledPlan = toString(givenOptions.plan);
        const VariantProfile original{
            .samplesMs = {4},
            .measured = {.globalLoadSectorsPerRequest = 4.25, .dramBytes = 2e9, .singleFlops = 1e9, .doubleFlops = 0},
            .predicted = {.globalLoadSectorsPerRequest = 4}};
        std::vector profiles{original};
        if (!profiledPlan.empty())
            profiles.emplace_back(original).plan = profiledPlan;
        return Result<ProfileReport>(ProfileReport{.device = "Counting GPU",
                                                   .ceilings = {5e13, 2e13, 2e12},
                                                   .sites = {{.kernel = "twice", .line = 7, .variants = profiles},
                                                             {.kernel = "other", .line = 9, .variants = profiles},
                                                             {.kernel = "lost", .line = 11}}});
    };
    return {[] { return std::vector<Requirement>(); }, search, compare, count};
}

} // namespace heddle::test
