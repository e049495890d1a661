#include "tests/support/cpu/CpuProgram.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

#include <future>

using namespace heddle::test;

namespace {

constexpr ThreadOrder bothOrders[] = {ThreadOrder::Ascending, ThreadOrder::Descending};

// A program whose `host` code has 128 zeroed device ints in `out`, `show(i, ...)` to print some, and a `mode`.
QByteArray program(const QByteArray& kernels, const QByteArray& host)
{
    return kernels + R"(
int main(int argc, char** argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    int* out;
    cudaMalloc(&out, 128 * sizeof(int));
    cudaMemset(out, 0, 128 * sizeof(int));
    const auto show = [&](auto... i) { (printf("%d ", out[i]), ...); };
)" + host
        + "\n}\n";
}

void expectOutput(const CpuProgram& built, const QByteArray& expected)
{
    for (const ThreadOrder order : bothOrders) {
        const CpuRun run = built.run({}, order);
        QVERIFY2(run.exitCode == 0, run.errors.constData());
        QCOMPARE(run.output.trimmed(), expected);
    }
}

const CpuProgram& faultyProgram()
{
    static const CpuProgram built(program(R"(
__global__ void store(int* out, int i) { out[i] = 1; }
__global__ void fixed(int i) { __shared__ int tile[32]; __syncthreads(); tile[i] = 1; }
__global__ void dynamic(int i) { extern __shared__ int tile[]; tile[i] = 1; }
__global__ void local(int i) { int values[4]; __syncthreads(); values[i] = 1; }
__global__ void vector(int* out) { int4 v = *reinterpret_cast<int4*>(out + 1); out[0] = v.x; }
__global__ void leaves() { if (threadIdx.x > 40) return; __syncthreads(); }
__global__ void splits() { if (threadIdx.x < 32) __syncthreads();
                           else __syncthreads(); }
__global__ void stuck() { if (threadIdx.x < 16) __syncwarp(); __syncthreads(); }
__global__ void outsider() { __syncwarp(1); }
__global__ void spins(volatile int* flag) { while (!*flag) { } }
)",
                                          R"(
    if (mode == "past") store<<<1, 1>>>(out, 128);
    if (mode == "before") store<<<1, 1>>>(out, -1);
    if (mode == "freed") { cudaFree(out); store<<<1, 1>>>(out, 0); }
    if (mode == "copy") cudaMemset(out, 0, 129 * sizeof(int));
    if (mode == "fixed") fixed<<<1, 64>>>(32);
    if (mode == "dynamic") dynamic<<<1, 1, 8 * sizeof(int)>>>(8);
    if (mode == "local") local<<<1, 64>>>(4);
    if (mode == "vector") vector<<<1, 1>>>(out);
    if (mode == "leaves") leaves<<<1, 64>>>();
    if (mode == "splits") splits<<<1, 64>>>();
    if (mode == "stuck") stuck<<<1, 32>>>();
    if (mode == "outsider") outsider<<<1, 2>>>();
    if (mode == "spins") spins<<<1, 1>>>(out);
)"));
    return built;
}

} // namespace

class TestCpuProgram : public QObject {
    Q_OBJECT

private slots:
    void runsPrograms_data();
    void runsPrograms();
    void computes_data();
    void computes();
    void translatesEverySpellingOfALaunch();
    void reportsFaults_data();
    void reportsFaults();
    void exposesDependenceOnOrder();
    void takesMacrosAndKeepsThePrecompiledHeader();
    void reportsCompileErrorsAtTheirLine();
    void worksFromSeveralThreads();
};

void TestCpuProgram::runsPrograms_data()
{
    QTest::addColumn<QString>("path");
    for (const char* folder : {HEDDLE_CPU_PROGRAMS "/traps", HEDDLE_CPU_PROGRAMS "/workloads"}) {
        const QFileInfoList files = QDir(folder).entryInfoList({"*.cu"});
        QVERIFY(!files.isEmpty());
        for (const QFileInfo& file : files) {
            if (file.fileName() != "kernel_only.cu")
                QTest::newRow(qPrintable(file.baseName())) << file.filePath();
        }
    }
}

void TestCpuProgram::runsPrograms()
{
    QFETCH(const QString, path);
    QFile file(path);
    QVERIFY(file.open(QIODevice::ReadOnly));
    const QByteArray source = file.readAll();
    const QString argumentSets = QRegularExpression("// args:(.*)").match(QString::fromUtf8(source)).captured(1);
    const QStringList arguments = argumentSets.section('|', -1).split(' ', Qt::SkipEmptyParts);
    QVERIFY(!arguments.isEmpty());

    const CpuProgram built(source);
    QVERIFY2(built.isBuilt(), qPrintable(built.buildLog()));
    const CpuRun ascending = built.run(arguments, ThreadOrder::Ascending);
    const CpuRun descending = built.run(arguments, ThreadOrder::Descending);
    QVERIFY2(ascending.exitCode == 0, ascending.errors.constData());
    QVERIFY2(descending.exitCode == 0, descending.errors.constData());
    QVERIFY(ascending.output.contains("sum "));
    QVERIFY(!ascending.output.contains("nan"));
    QVERIFY(!ascending.kernels.isEmpty());
    QCOMPARE(descending.output, ascending.output);
}

void TestCpuProgram::computes_data()
{
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QByteArray>("expected");
    const auto row = [](const char* name, const char* kernels, const char* host, const char* expected) {
        QTest::newRow(name) << program(kernels, host) << QByteArray(expected);
    };

    row("indices", R"(
__global__ void k(int* out) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    atomicAdd(&out[block], thread + 1);
    atomicMax(&out[64 + thread], block);
})",
        "k<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(out); show(0, 23, 24, 64, 93, 94);", "465 465 0 23 23 0");

    row("barriers", R"(
__global__ void sum(int* out) {
    static __shared__ int part[1024], unused;
    part[threadIdx.x] = threadIdx.x + blockIdx.x;
    for (int gap = 512; gap > 0; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap) part[threadIdx.x] += part[threadIdx.x + gap];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
    out[2] = __syncthreads_count(threadIdx.x % 4 == 0);
    out[3] = __syncthreads_and(threadIdx.x > 0);
    out[4] = __syncthreads_or(threadIdx.x == 7);
})",
        "sum<<<2, 1024>>>(out); show(0, 1, 2, 3, 4);", "523776 524800 256 0 1");

    row("shuffles", R"(
__global__ void k(int* out, int watched) {
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    int seen[] = {__shfl_sync(~0u, t, 3), __shfl_sync(~0u, t, 9, 8), __shfl_up_sync(~0u, t, 2),
                  __shfl_down_sync(~0u, t, 2), __shfl_down_sync(~0u, t, 4, 8), __shfl_xor_sync(~0u, t, 5),
                  __shfl_xor_sync(~0u, t, 16, 16), int(2 * __shfl_xor_sync(~0u, t + 0.5, 1)), __reduce_add_sync(~0u, t)};
    if (t == watched) memcpy(out, seen, sizeof seen);
})",
        "for (int t : {1, 62}) { k<<<1, dim3(16, 4)>>>(out, t); show(0, 1, 2, 3, 4, 5, 6, 7, 8); }",
        "3 1 1 3 5 4 1 1 496 35 57 60 62 62 59 46 127 1520");

    row("votes in partial warps", R"(
__global__ void k(int* out) {
    int t = threadIdx.x;
    if (t >= 36) return;
    out[t / 32] = __ballot_sync(~0u, t % 16 == 1);
    if (t < 4) out[2] = __all_sync(0xF, t < 4) + 2 * __any_sync(0xF, t > 4);
    else if (t < 8) out[3] = __activemask();
})",
        "k<<<1, 40>>>(out); show(0, 1, 2, 3);", "131074 2 1 240");

    row("dynamic shared memory", R"(
extern __shared__ int pairs[][2];
template <class T> __global__ void reverse(T* out) {
    extern __shared__ __align__(16) T tile[];
    tile[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = tile[7 - threadIdx.x] * 10 + pairs[1][1];
})",
        "reverse<<<1, 8, 8 * sizeof(int)>>>(out); show(0, 7);", "73 3");

    row("fresh memory is rubbish", R"(
__global__ void k(int* out, const int* fresh) {
    __shared__ int first[2], second;
    extern __shared__ int third[];
    out[blockIdx.x] = first[1] + second + third[0];
    first[1] = second = third[0] = 0;
    out[2] = *fresh == 0x4B4B4B4B;
})",
        "int* fresh; cudaMalloc(&fresh, 4); k<<<2, 1, 4>>>(out, fresh); show(0, 1, 2);", "-3 -3 1");

    // (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 if fused, and 0 if not.
    row("symbols and unfused arithmetic", R"(
__constant__ float table[2];
__device__ int result;
__global__ void k() { result = 5 + (__fmaf_rn(table[0], __ldg(table), table[1]) != 0) + min(1u, 2) * rsqrtf(0.25f); }
)",
        R"(
    const float values[] = {1 + 0x1p-12f, -1 - 0x1p-11f, 0};
    cudaMemcpyToSymbol(table, values, 8);
    k<<<1, 1>>>();
    cudaMemcpyFromSymbol(out, result, 4);
    out[1] = cudaMemcpyToSymbol(table, values, 12);
    show(0, 1);)",
        "7 1");

    row("launch limits", R"(
__global__ void k(int* out) { out[0] = 1; }
template <int N> __global__ void __launch_bounds__(2 * (N), 1) bounded(int* out) { out[0] = 1; }
)",
        R"(
    const auto report = [&] { printf("%d:%d ", cudaGetLastError(), std::exchange(out[0], 0)); };
    k<<<1, dim3(32, 33)>>>(out); report();
    k<<<1, dim3(1, 1, 65)>>>(out); report();
    k<<<dim3(1, 65536), 1>>>(out); report();
    k<<<dim3(1, 1, 65536), 1>>>(out); report();
    k<<<0, 1>>>(out); report();
    k<<<1, 0>>>(out); report();
    k<<<dim3(1, 65535), 1>>>(out); report();
    k<<<1, 1, 49153>>>(out); report();
    cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 49153);
    k<<<1, 1, 49153>>>(out); report();
    bounded<32><<<1, 65>>>(out); report();
    bounded<32><<<1, 64>>>(out); report();)",
        "9:0 9:0 9:0 9:0 9:0 9:0 0:1 1:0 0:1 1:0 0:1");

    row("address ranges", "", R"(
    void* entry = nullptr;
    cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &entry, 12000, cudaEnableDefault);
    const auto range = (int (*)(unsigned long long*, size_t*, unsigned long long))entry;
    unsigned long long base = 0, start = (unsigned long long)out;
    size_t size = 0;
    for (int offset : {-1, 0, 511, 512}) printf("%d ", range(&base, &size, start + offset));
    printf("%d %zu", base == start, size);)",
        "500 0 0 500 1 512");
}

void TestCpuProgram::computes()
{
    QFETCH(const QByteArray, source);
    QFETCH(const QByteArray, expected);
    expectOutput(CpuProgram(source), expected);
}

void TestCpuProgram::translatesEverySpellingOfALaunch()
{
    const CpuProgram built(program(R"(
#include <cuda.h>
#include <device_launch_parameters.h>
#define LAUNCH(kernel, ...) kernel<<<1, \
    1>>>(__VA_ARGS__)
#define PASTED(suffix) add_##suffix<<<1, 1>>>
struct Pair { int a, b; };
template <class T> int operator<<(Pair, T) { return 0; }
template <class T> constexpr int one = 1;
__global__ void add_one(int* out) { *out += 1; }
__global__ void converts(int* out, int* none, Pair pair) { *out += none ? 0 : pair.b; }
__global__ void defaults(int* out, int step = 5) { *out += step; }
__global__ void never(int* out) { *out = 0; }
namespace a::b {
template <int N, class T> __global__ void deduced(T* out, T step) { step += N; *out += step; }
}
)",
                                   R"(
    add_one << < 1, 1 >> > (out); // never<<<1, 1>>>(out);
    add_one
        <<<dim3(1'0 >> 3),
           one<std::vector<int>>>>>(out);
    LAUNCH(add_one, out);
    PASTED(one)(out);
    void (*table[])(int*) = {add_one};
    table[0]<<<1, 1>>>(out);
    if (argc > 0) (*table[0])<<<1, 1, 0, 0>>>(out);
    if (argc < 0) never<<<1, 1>>>(out); else ::converts<<<1, 1>>>(out + 1, NULL, {2, 3});
    defaults<<<1, 1>>>(out + 2);
    int step = 10;
    a::b::deduced<(2 > 1)><<<1, 3>>>(out + 3, step++);
    out[4] = step + operator<<<int>(Pair(), 1);
    show(0, 1, 2, 3, 4);
    printf("k<<<1, 1>>>() ");)"));
    expectOutput(built, "6 3 5 33 11 k<<<1, 1>>>()");
    QCOMPARE(built.run({}, ThreadOrder::Ascending).kernels,
             (QStringList{"add_one", "table[0]", "(*table[0])", "::converts", "defaults", "a::b::deduced"}));
}

void TestCpuProgram::reportsFaults_data()
{
    QTest::addColumn<QString>("message");
    QTest::newRow("past") << "heap-buffer-overflow";
    QTest::newRow("before") << "heap-buffer-overflow";
    QTest::newRow("freed") << "heap-use-after-free";
    QTest::newRow("copy") << "heap-buffer-overflow";
    QTest::newRow("fixed") << "global-buffer-overflow";
    QTest::newRow("dynamic") << "use-after-poison";
    QTest::newRow("local") << "stack-buffer-overflow";
    QTest::newRow("vector") << "misaligned address";
    QTest::newRow("leaves") << "leaves, line 7: divergent barrier: other threads exit";
    QTest::newRow("splits") << "splits, line 8: divergent barrier: other threads wait at line 9";
    QTest::newRow("stuck") << "stuck, line 10: deadlock";
    QTest::newRow("outsider") << "missing from its own mask";
    QTest::newRow("spins") << "a block does not end";
}

void TestCpuProgram::reportsFaults()
{
    QFETCH(const QString, message);
    qputenv("HEDDLE_CPU_BLOCK_SECONDS", "1");
    const CpuRun run = faultyProgram().run({QTest::currentDataTag()}, ThreadOrder::Ascending);
    qunsetenv("HEDDLE_CPU_BLOCK_SECONDS");
    QVERIFY2(run.errors.contains(message.toUtf8()), run.errors.constData());
    QCOMPARE(run.exitCode, 1);
}

void TestCpuProgram::exposesDependenceOnOrder()
{
    const CpuProgram built(program(R"(
__global__ void lastWins(int* out) { out[0] = blockIdx.x; out[1] = threadIdx.x; }
__global__ void lacksBarrier(int* out) {
    __shared__ int flag;
    if (threadIdx.x == 0) flag = 7;
    __syncwarp();
    if (threadIdx.x == 32) out[2] = flag;
})",
                                   "lastWins<<<3, 70>>>(out); lacksBarrier<<<1, 64>>>(out); show(0, 1, 2);"));
    QCOMPARE(built.run({}, ThreadOrder::Ascending).output, "2 69 7 ");
    QCOMPARE(built.run({}, ThreadOrder::Descending).output, "0 0 -1 ");
}

void TestCpuProgram::takesMacrosAndKeepsThePrecompiledHeader()
{
    const CpuProgram built(R"(int main() { printf("%d %zu %d", N, sizeof(T), ON); })",
                           {"-DN=3==3", "-D", "T=double", "-DON", "-Werror=invalid-pch"});
    expectOutput(built, "1 8 1");
}

void TestCpuProgram::reportsCompileErrorsAtTheirLine()
{
    const CpuProgram built("__global__ void k() {}\nint main() { k<<\n<1, 1>>\n>();\nmissing(); }", {"-DN=1"});
    QVERIFY(!built.isBuilt());
    QVERIFY2(built.buildLog().contains("program.cu:5:"), qPrintable(built.buildLog()));
    QCOMPARE(built.run({}, ThreadOrder::Ascending).exitCode, -1);
}

void TestCpuProgram::worksFromSeveralThreads()
{
    const auto exitWith = [](int code) {
        return CpuProgram("int main() { return " + QByteArray::number(code) + "; }").run({}, ThreadOrder::Ascending);
    };
    auto first = std::async(std::launch::async, exitWith, 3);
    auto second = std::async(std::launch::async, exitWith, 4);
    QCOMPARE(first.get().exitCode, 3);
    QCOMPARE(second.get().exitCode, 4);
}

QTEST_GUILESS_MAIN(TestCpuProgram)
#include "tst_CpuProgram.moc"
