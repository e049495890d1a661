#include "analysis/rewrites/Plan.h"
#include "core/jit/CompilePool.h"
#include "core/jit/Rewriting.h"
#include "tests/support/Fixtures.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>
#include <csignal>

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

namespace {

const Compile smallKernel{"__global__ void k(int *a) { *a = 1; }", "k", {}, {"-arch=sm_90"}};

/// The processes that this one has started and not yet reaped.
QList<int> childProcesses()
{
    QList<int> children;
    for (const QFileInfo& process : QDir("/proc").entryInfoList({"[0-9]*"}, QDir::Dirs)) {
        QFile status(process.filePath() + "/status");
        const QByteArray parent = "PPid:\t" + QByteArray::number(QCoreApplication::applicationPid()) + '\n';
        if (status.open(QIODevice::ReadOnly) && status.readAll().contains(parent))
            children << process.fileName().toInt();
    }
    return children;
}

} // namespace

/// The real worker, as far as it needs no GPU.
class WorkerTest : public QObject {
    Q_OBJECT

private slots:
    void aLostWorkerCostsOneRequest_data()
    {
        QTest::addColumn<int>("signalNumber");
        QTest::addColumn<WorkerFailure::Kind>("kind");
        QTest::addColumn<QString>("message");
        QTest::newRow("killed") << SIGKILL << WorkerFailure::Kind::Crashed
                                << "the worker was ended by a signal (Killed)";
        QTest::newRow("stopped") << SIGSTOP << WorkerFailure::Kind::TimedOut << "it did not end within 0.2 s";
    }

    void aLostWorkerCostsOneRequest()
    {
        QFETCH(int, signalNumber);
        Worker worker(*findToolchain());
        worker.start();
        const QList<int> children = childProcesses();
        QCOMPARE(children.size(), 1);
        QCOMPARE(kill(children.front(), signalNumber), 0);

        const auto lost = worker.ask(smallKernel, signalNumber == SIGSTOP ? 200ms : 60s, {});
        QVERIFY(!lost);
        QTEST(lost.error().kind, "kind");
        QTEST(QString::fromStdString(lost.error().message), "message");
        QVERIFY(childProcesses().isEmpty());

        const auto binary = worker.ask(smallKernel, 60s, {});
        QVERIFY(binary);
        QCOMPARE(binary->kernelSymbol, "_Z1kPi");
    }

    void aCompileErrorLeavesItRunning()
    {
        Worker worker(*findToolchain());
        const auto binary =
            worker.ask(Compile{"__global__ void k() { nothing(); }", "k", {}, {"-arch=sm_90"}}, 60s, {});
        QVERIFY(!binary);
        QCOMPARE(binary.error().kind, WorkerFailure::Kind::Refused);
        QVERIFY(binary.error().message.contains("nothing"));
        QVERIFY(worker.isRunning());
    }

    void compilesKernelsWithoutTheirHostCode_data()
    {
        QTest::addColumn<QString>("declarations");
        QTest::addColumn<QString>("body");
        QTest::newRow("cstdint") << "#include <cstdint>\n#include <vector>\nstd::vector<int> onHost;"
                                 << "std::uint32_t u = UINT32_MAX - in[0]; out[0] = int64_t(u) + uint8_t(u);";
        QTest::newRow("limits") << "#include <cfloat>\n#include <climits>\n#include <cmath>"
                                << "out[0] = in[0] < INT_MAX ? FLT_MAX : in[1] == INFINITY ? M_PI : std::sqrt(in[2]);";
        QTest::newRow("half") << "#include <cuda_fp16.h>" << "half h = __float2half(in[0]); out[0] = __hadd(h, h);";
        QTest::newRow("local header") << "#include \"vectors.h\""
                                      << "float4 v = make_float4(in[0], 1, 2, 3); v += v + v; out[0] = v.x;";
        QTest::newRow("constant data") << "namespace lut { enum { size = 3 }; __constant__ float t[size] = {1, 2, 3}; }"
                                       << "out[0] = lut::t[int(in[0]) % lut::size];";
    }

    void compilesKernelsWithoutTheirHostCode()
    {
        QFETCH(QString, declarations);
        QFETCH(QString, body);
        const QTemporaryDir folder;
        writeFile(folder.filePath("vectors.h"),
                  "#ifndef VECTORS_H\n#define VECTORS_H\n#include <cstdio>\n"
                  "inline __host__ __device__ float4 operator+(float4 a, float4 b) { a.x += b.x; return a; }\n"
                  "inline __host__ __device__ void operator+=(float4 &a, float4 b) { a = a + b; }\n"
                  "inline void show(FILE *file, float4 a) { fputc(a.x, file); }\n#endif\n");
        const QString source = declarations + "\n__global__ void k(float *out, float *in) { " + body
            + " }\nvoid run(float *a, float *b) { k<<<1, 1>>>(a, b); }\n";
        const ProgramPtr program = parse(source.toStdString(), {"-I" + folder.path().toStdString()});
        QVERIFY(program->errors.empty());

        CompilePool pool(*findToolchain(), {}, 90, {});
        const Rewritten result = rewriteProgram(program, *parsePlan("restrict"), pool);
        QVERIFY2(result.refusals.empty(), result.refusals.empty() ? "" : result.refusals.front().message.c_str());
        QCOMPARE(result.applied.at(0).plan, "restrict");
    }
};

QTEST_GUILESS_MAIN(WorkerTest)
#include "tst_Worker.moc"
