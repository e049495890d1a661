#include "analysis/frontend/Parser.h"
#include "analysis/model/KernelAnalysis.h"
#include "tests/support/Fixtures.h"

#include <QTemporaryDir>
#include <QTest>
#include <algorithm>
#include <fmt/format.h>
#include <fstream>

using namespace heddle;

namespace {

struct Analysed {
    ProgramPtr program;
    KernelAnalysis analysis;

    const KernelAnalysis* operator->() const { return &analysis; }
    /// The last access to an array.
    const AccessAnalysis& access(std::string_view array) const
    {
        const auto found = std::find_if(analysis.accesses.rbegin(), analysis.accesses.rend(),
                                        [&](const AccessAnalysis& one) { return one.array == array; });
        if (found == analysis.accesses.rend())
            qFatal("no access to %s", std::string(array).c_str());
        return *found;
    }
};

Analysed analyze(const std::string& source, const AnalysisInput& input = {defaultDevice()})
{
    const ProgramPtr program = test::parse(source);
    if (program->kernels.empty())
        qFatal("%s", program->errors.empty() ? "no kernel" : program->errors.front().message.c_str());
    return {program, analyzeKernel(*program, *program->kernels.front(), input)};
}

/// Analyses statements in a kernel that is launched with n = 4096.
Analysed analyzeBody(const QString& body, const char* launch = "16, 256")
{
    return analyze(fmt::format(R"(
        #define AT(row, column) ((row) * n + (column))
        struct View {{ float* data; int pitch; __device__ float& at(int r, int c) {{ return data[r * pitch + c]; }} }};
        struct Pair {{ int first, second; }};
        __device__ Pair split(int i) {{ return {{i / 8, i % 8}}; }}
        __device__ void twice(int& i) {{ i *= 2; }}
        __device__ int wrap(int i, int n) {{ if (i >= n) return i - n; return i; }}
        template <int S> __device__ float* every(float* p, int i) {{ return p + S * i; }}
        __constant__ float table[64];
        __global__ void kernel(float* a, float* b, const int* data, int n) {{
            __shared__ __align__(16) float s[4096];
            int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
            {}
        }}
        void run(float* a, float* b, int* data) {{ kernel<<<{}>>>(a, b, data, 4096); }})",
                               body.toStdString(), launch));
}

QString summaryOf(const LaunchSetting& launch)
{
    const auto mark = [](Basis basis) { return std::array{"", "", " given", " default", " guess"}[size_t(basis)]; };
    const Argument& n = *launch.find("n");
    return fmt::format("{}{}, {}{}, {}{}", toString(launch.grid.value), mark(launch.grid.basis),
                       toString(launch.block.value), mark(launch.block.basis), n.value.integer, mark(n.basis))
        .c_str();
}

constexpr const char* fillKernel =
    "__global__ void k(float* a, int n) { a[blockIdx.x * blockDim.x + threadIdx.x] = n; }\n"
    "int read(); void ask(int*); float* a;\n";

} // namespace

class TestKernelAnalysis : public QObject {
    Q_OBJECT

private slots:
    void findsDevices()
    {
        QCOMPARE(findDevice("NVIDIA GeForce RTX 3080")->multiprocessors, 68);
        QCOMPARE(findDevice("rtx2080ti")->name, "RTX 2080 Ti");
        QCOMPARE(findDevice("NVIDIA H100 80GB HBM3")->name, "H100");
        QCOMPARE(findDevice("A100-PCIE-40GB")->name, "A100");
        QCOMPARE(findDevice("h100 pcie")->multiprocessors, 114);
        QCOMPARE(findDevice("SM_120")->architecture, 120);
        QVERIFY(findDevice("RTX 3060 Ti").error().message.contains("RTX 3060, "));
        QVERIFY(!findDevice(""));
        for (const Device& device : knownDevices()) {
            QCOMPARE(findDevice(device.name)->name, device.name);
            QCOMPARE(residencyOf(device, {256, 32, 0}).fraction, 1.0);
        }
    }

    void namesTheOccupancyLimiter()
    {
        const auto summary = [](const char* device, const BlockResources& resources) {
            const Residency residency = residencyOf(*findDevice(device), resources);
            return fmt::format("{} {}", residency.blocks, toString(residency.limiter));
        };
        QCOMPARE(summary("H100", {256, 32, 0}), "8 warps");
        QCOMPARE(summary("H100", {32, 32, 0}), "32 blocks");
        QCOMPARE(summary("H100", {256, 33, 0}), "6 registers");
        QCOMPARE(summary("H100", {128, 32, 100000}), "2 sharedMemory");
        QCOMPARE(summary("H100", {1024, 128, 0}), "0 registers");
        QCOMPARE(summary("T4", {256, 32, 0}), "4 warps");
        QCOMPARE(summary("RTX 3080", {1024, 32, 0}), "1 warps");

        const Occupancy occupancy = occupancyOf(*findDevice("T4"), {256, 32, 0}, 200);
        QCOMPARE(occupancy.waves, 1.25);
        QCOMPARE(occupancy.tailFraction, 0.375);
        QCOMPARE(occupancy.byBlockSize.front().fraction, 0.5);
        QCOMPARE(occupancy.byRegisters.back().blocks, 1);
    }

    void readsLaunchesFromHostCode_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("launch");
        const auto row = [](const char* name, const char* host, const char* launch) {
            QTest::newRow(name) << host << launch;
        };
        row("macros", "#define N 1000\nint main() { k<<<(N + 63) / 64, 64>>>(a, N); }", "16, 64, 1000");
        row("dim3", "int main() { dim3 b(8, 4), g; g.x = 3; g.y = b.y * 2; k<<<g, b>>>(a, 5); }", "3x8, 8x4, 5");
        row("helper",
            "int up(int x, int y) { return x % y ? x / y + 1 : x / y; }\n"
            "void go(const int& n) { k<<<up(n, 32), 32>>>(a, n); } int main() { go(100); }",
            "4, 32, 100");
        row("ceil", "int main() { int n = 100; k<<<ceil(n / 32.0), 32>>>(a, n); }", "4, 32, 100");
        row("min", "#include <algorithm>\nusing namespace std; int main() { k<<<min(9, 4u), max(8, 32)>>>(a, 1); }",
            "4, 32, 1");
        row("own min",
            "template <class T> T min(T x, T y) { return x; } int main() { k<<<min(9, 4), max(8, 32)>>>(a, 1); }",
            "9, 32, 1");
        row("struct", "struct C { int n; void go() { k<<<n, 32>>>(a, n); } }; int main() { C c{7}; c.go(); }",
            "7, 32, 7");
        row("default", "int main(int argc, char**) { int n = argc > 1 ? read() : 64; k<<<n / 32, 32>>>(a, n); }",
            "2 default, 32, 64 default");
        row("options", "int main() { int n = 64; while (read()) if (read()) n = read(); k<<<2, 32>>>(a, n); }",
            "2, 32, 64 default");
        row("global", "int size = 96; int main() { k<<<size / 32, 32>>>(a, size); }", "3 default, 32, 96 default");
        row("overwritten", "int main() { int n = 0; ask(&n); k<<<2, 32>>>(a, n); }", "2, 32, 1024 guess");
        row("counted", "int main() { int n = 1; while (read()) n++; k<<<2, 32>>>(a, n); }", "2, 32, 1024 guess");
        row("first pass", "int main() { for (int n = 8; n > 1; n /= 2) k<<<n, 32>>>(a, n); }",
            "8 default, 32, 8 default");
        row("largest", "int main() { k<<<1, 1>>>(a, 1); k<<<9, 64>>>(a, 576); }", "9, 64, 576");
        row("recursion", "int f(int x) { return x ? f(x - 1) : 0; } int main() { k<<<2, 32>>>(a, f(3)); }",
            "2, 32, 1024 guess");
        row("never launched", "", "4 guess, 256 guess, 1024 guess");
    }

    void readsLaunchesFromHostCode()
    {
        QFETCH(const QString, host);
        QTEST(summaryOf(analyze(fillKernel + host.toStdString())->launch), "launch");
    }

    void guessesSizesThatLetTheKernelWork()
    {
        const Analysed kernel = analyze(R"(__global__ void k(float* a, int n, int border) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i >= border && i < n - border) a[i] = 0; })");
        QCOMPARE(kernel->launch.find("n")->value.integer, 1024);
        QCOMPARE(kernel->launch.find("border")->value.integer, 1);
        QVERIFY(kernel.access("a").sample);
    }

    void theUsersFiguresWin()
    {
        const std::string source = fillKernel + std::string("int main() { int n = 640; k<<<n / 64, 64>>>(a, n); }");
        QCOMPARE(summaryOf(analyze(source, {.device = defaultDevice(), .sizes = {{"n", 6400}}})->launch),
                 "100, 64, 6400 given");
        QCOMPARE(summaryOf(analyze(source, {.device = defaultDevice(), .block = Dim3{128, 1, 1}})->launch),
                 "5, 128 given, 640");
        QCOMPARE(summaryOf(analyze(source, {.device = defaultDevice(), .grid = Dim3{3, 1, 1}})->launch),
                 "3 given, 64, 640");
    }

    void countsSectors_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<double>("sectors"); // negative for unknown
        const auto row = [](const char* body, double sectors) { QTest::newRow(body) << body << sectors; };
        row("a[i] = 0;", 4);
        row("a[i + 1] = 0;", 5);
        row("a[AT(i, 0)] = 0;", 32);
        row("*every<2>(a, i) = 0;", 8);
        row("View v{a, n}; v.at(t / 16, t % 16) = 0;", 4);
        row("Pair p = split(t); a[p.second * n + p.first] = 0;", 8);
        row("twice(i); a[i] = 0;", 8);
        row("a[wrap(t + 256, 256)] = 0;", 4);
        row("int d[2] = {0, 3}; a[d[1] * i] = 0;", 12);
        row("int2 p = make_int2(i, 4); a[p.x * p.y] = 0;", 16);
        row("a[int(i * 0.5f)] = 0;", 2);
        row("((float4*)a)[i] = float4();", 16);
        row("((float3*)a)[i] = float3();", 12);
        row("for (float* p = a + i; p < a + 100 * n; p += n) *p = 0;", 4);
        row("int k = 0; while (k < 1000) k += 1; a[i * (k - 998)] = 0;", 8);
        row("int k = 0; do k++; while (k < 3); a[i * k] = 0;", 12);
        row("int k = 0; for (;; k++) if (k == 4) break; a[i * k] = 0;", 16);
        row("int k = 1; switch (n) { case 1: k = 9; break; case 4096: k++; default: k++; } a[i * k] = 0;", 12);
        row("if (i == n - 1) a[0] = 0;", 1);
        row("if (t % 32 >= 8) return; a[i] = 0;", 1);
        row("if (data[i]) { int j = 2 * i; a[j] = 0; }", 8);
        row("for (int k = 0; k < data[i]; k++) a[k * n + i] = 0;", 4);
        row("float* p = n > 1 ? a : b; p[i] = 0;", 4);
        row("auto put = [&](int k) { a[i * k] = 0; }; put(2);", 8);
        row("a[data[i]] = 0;", -1);
        row("a[data[0] + i] = 0;", -1);
        row("if (data[i]) i = 0; a[i] = 0;", -1);
        row("int k = 0; while (data[k]) k++; a[i * k] = 0;", -1);
        row("int k = 0; for (; k < 4; k++) if (data[k]) break; a[i * k] = 0;", -1);
        row("int d[2] = {1, 1}; d[data[i]] = 9; a[d[1] * i] = 0;", -1);
        row("switch (data[i]) { case 1: i = 0; } a[i] = 0;", -1);
        row("a[__shfl_xor_sync(~0u, i, 1)] = 0;", -1);
        row("asm(\"mov.u32 %0, 0;\" : \"=r\"(i)); a[i] = 0;", -1);
        row("int ks[] = {1, 2}; for (int k : ks) a[i * k] = 0;", -1);
    }

    void countsSectors()
    {
        QFETCH(const QString, body);
        const Analysed kernel = analyzeBody(body);
        const AccessAnalysis& access = kernel->accesses.back();
        QTEST(access.sectorsPerRequest.value_or(-1), "sectors");
        QCOMPARE(access.pattern == AccessAnalysis::Pattern::Unknown, !access.sectorsPerRequest);
        QCOMPARE(access.sample.has_value(), access.sectorsPerRequest.has_value());
    }

    void countsWavefronts_data()
    {
        QTest::addColumn<QString>("load");
        QTest::addColumn<double>("wavefronts");
        QTest::addColumn<int>("ways");
        const auto row = [](const char* load, double wavefronts, int ways) {
            QTest::newRow(load) << load << wavefronts << ways;
        };
        row("s[t]", 1, 1);
        row("s[7]", 1, 1);
        row("s[t * 2]", 2, 2);
        row("s[t * 3]", 1, 1);
        row("s[t % 32 * 32]", 32, 32);
        row("s[t % 4 * 32]", 4, 4);
        row("((char*)s)[t]", 1, 1);
        row("((double*)s)[t]", 2, 1);
        row("((double*)s)[t / 2]", 1, 1);
        row("((double*)s)[t * 2]", 4, 2);
        row("((float4*)s)[t]", 4, 1);
        row("((float4*)s)[0]", 2, 1);
        row("((float4*)s)[t * 2]", 8, 2);
    }

    void countsWavefronts()
    {
        QFETCH(const QString, load);
        const Analysed kernel = analyzeBody("auto value = " + load + ";");
        QTEST(*kernel.access("s").wavefrontsPerRequest, "wavefronts");
        QTEST(*kernel.access("s").bankConflictWays, "ways");
    }

    // The counts are those of the instructions that nvcc 13.0 emits for sm_90.
    void countsIssuedRequests_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("requests"); // of a warp: global loads and stores, shared loads
        const auto row = [](const char* body, const char* requests) { QTest::newRow(body) << body << requests; };
        row("b[i] = a[i] * a[i];", "1 1 0");
        row("b[i] = a[i]; b[i + n] = a[i];", "2 2 0");
        row("b[i] = 1; b[i] += 2;", "0 1 0");
        row("float x = 0; for (int k = 0; k < n; k++) x += a[i] * a[k]; b[i] = x;", "4097 1 0");
        row("for (int k = 0; k < n; k++) b[i] += a[k];", "4097 4096 0");
        row("float x = 0; for (int k = 0; k < 32; k++) x += s[k]; b[i] = x;", "0 1 8");
        row("float x = 0; for (int k = 0; k < 32; k++) x += s[t + k]; b[i] = x;", "0 1 32");
        row("b[i] = s[2 * t] + s[2 * t + 1];", "0 1 1");
        row("float x = s[t]; __syncthreads(); b[i] = x + s[t];", "0 1 2");
    }

    void countsIssuedRequests()
    {
        QFETCH(const QString, body);
        const Analysed kernel = analyzeBody(body);
        const auto each = [&](const RequestTotals& totals) {
            return std::lround(totals.requests / kernel->launch.warps());
        };
        const TrafficTotals& totals = kernel->totals;
        QTEST(QString("%1 %2 %3")
                  .arg(each(totals.globalLoads))
                  .arg(each(totals.globalStores))
                  .arg(each(totals.sharedLoads)),
              "requests");
    }

    void describesUniformityAndReuse()
    {
        using Uniformity = AccessAnalysis::Uniformity;
        const Analysed kernel = analyzeBody(
            "if (i < 4000) for (int k = 0; k < 10; k++) a[i + k] += b[blockIdx.x] * table[k] * data[t / 32];");
        QCOMPARE(kernel.access("a").uniformity, Uniformity::None);
        QCOMPARE(kernel.access("data").uniformity, Uniformity::Warp);
        QCOMPARE(kernel.access("b").uniformity, Uniformity::Block);
        QCOMPARE(kernel.access("table").uniformity, Uniformity::Grid);
        QCOMPARE(*kernel.access("a").laneStrideBytes, 4);
        QCOMPARE(kernel.access("a").inThread->bytes, 40.0);
        QCOMPARE(kernel.access("a").inBlock->bytes, 265 * 4.0);
        QCOMPARE(kernel.access("a").inGrid->bytes, 4009 * 4.0);
        QCOMPARE(kernel.access("b").inThread->reuse, 10.0);
        QCOMPARE(kernel.access("table").inBlock->reuse, 256.0);
    }

    void findsDependences()
    {
        const Analysed carried = analyzeBody("for (int k = 3; k < 20; k++) a[AT(k, i)] = a[AT(k - 3, i)];");
        QCOMPARE(carried->dependences.size(), 1);
        QCOMPARE(carried->dependences[0].between, Dependence::Between::Iterations);
        QCOMPARE(*carried->dependences[0].distance, 3);
        QVERIFY(analyzeBody("if (i < 1000) a[blockIdx.y * 1000 + i] += 1;", "dim3(4, 9), 256")->dependences.empty());
        QVERIFY(analyzeBody("if (t == 0) a[blockIdx.x] += 1;")->dependences.empty());
        QVERIFY(!analyzeBody("a[data[i]] = 1;")->dependences.at(0).isFound);
    }

    void advisesPlacement()
    {
        const Analysed kernel =
            analyzeBody("for (int k = 0; k < 64; k++) b[i] += a[AT(k, i)] * data[k] * table[t % 64];", "4096, 256");
        std::map<std::string, MemorySpace> advised;
        for (const Placement& placement : kernel->placements) {
            advised[placement.array] = placement.advised;
            QVERIFY(!placement.reason.empty() && placement.gain >= 1);
        }
        const std::map<std::string, MemorySpace> expected{{"a", MemorySpace::ReadOnlyCache},
                                                          {"b", MemorySpace::Register},
                                                          {"data", MemorySpace::Constant},
                                                          {"table", MemorySpace::ReadOnlyCache}};
        QCOMPARE(advised, expected);
    }

    void advisesShapes()
    {
        const auto shapeFor = [](const char* statement, const char* launch) {
            return analyze(fmt::format(R"(__global__ void k(float* a) {{
                    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; {} }}
                void run(float* a) {{ k<<<{}>>>(a); }})",
                                       statement, launch))
                ->shape;
        };
        const char* planar = "dim3(128, 256), dim3(32, 8)";
        const ShapeAdvice swapped = shapeFor("a[x * 2048 + y] += 1;", planar);
        QVERIFY(swapped.isChange && swapped.swapsAxes && swapped.gain > 2);
        QCOMPARE(swapped.grid[0] * swapped.block[0], 2048);
        QVERIFY(!shapeFor("a[y * 4096 + x] += 1;", planar).isChange);
        QCOMPARE(shapeFor("a[x] += 1;", "1000000, 8").block[0] % 32, 0);
        QVERIFY(!shapeFor("a[x] += threadIdx.x;", "1000000, 8").isChange);
        QVERIFY(!shapeFor("a[x] += 1; __syncthreads();", "1000000, 8").isChange);
    }

    void endsOnEndlessKernels()
    {
        for (const char* body : {"for (;;) a[i] = 0;", "while (n) for (;;) for (;;) for (;;) for (;;) a[i]++;",
                                 "for (unsigned k = 1; k != 0; k += 2) a[i] = 0;", "again: a[i] = 0; goto again;"}) {
            const Analysed kernel = analyzeBody(body);
            QVERIFY2(kernel.access("a").isCountAssumed || !kernel.access("a").sample, body);
        }
    }

    void reparsingMatchesParsingAfresh_data()
    {
        QTest::addColumn<QByteArray>("head");
        QTest::newRow("own header") << QByteArray(
            "#include <cstdio>\n#include \"own.h\"\n#if 0\n#define W 9\n#endif\n#define S (2 * W)\n");
        QTest::newRow("no include") << QByteArray("\xEF\xBB\xBF// none\r\n#define S (2 * __LINE__)\r\n");
    }

    void reparsingMatchesParsingAfresh()
    {
        QFETCH(const QByteArray, head);
        const QTemporaryDir folder;
        const std::string path = folder.filePath("main.cu").toStdString();
        std::ofstream(path) << "";
        std::ofstream(folder.filePath("own.h").toStdString())
            << "#define W 2\n__global__ void inHeader(float* a) { a[W * threadIdx.x] = 0; }\n";
        const auto summary = [&](Parser& parser, const char* index) {
            const std::string text =
                head.toStdString() + fmt::format("__global__ void k(float* a) {{ a[{}] = 0; }}\n", index);
            const ProgramPtr program = *parser.parse(path, text, {test::cudaRoot()});
            std::string seen;
            for (const auto& [name, range] : program->outline.macros)
                seen += fmt::format("{} {};", range.place(), range.text());
            for (const Outline::Include& include : program->outline.includes)
                seen += fmt::format("{} {};", include.range.text(), include.userFile != nullptr);
            for (const SourceRange& inactive : program->outline.inactive)
                seen += inactive.place();
            for (const Function* kernel : program->kernels) {
                const AccessAnalysis access = analyzeKernel(*program, *kernel, {defaultDevice()}).accesses.at(0);
                seen += fmt::format("{} {} {};", access.range.place(), access.text, *access.sectorsPerRequest);
            }
            return QString::fromStdString(seen);
        };
        Parser once;
        Parser repeatedly(Parser::Use::Repeatedly);
        QVERIFY(summary(repeatedly, "threadIdx.x").endsWith("a[threadIdx.x] 4;"));
        QCOMPARE(summary(repeatedly, "S * threadIdx.x"), summary(once, "S * threadIdx.x"));
    }
};

QTEST_APPLESS_MAIN(TestKernelAnalysis)
#include "tst_KernelAnalysis.moc"
