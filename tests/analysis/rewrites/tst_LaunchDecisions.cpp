#include "analysis/rewrites/Export.h"
#include "analysis/rewrites/Launcher.h"
#include "analysis/rewrites/Plan.h"
#include "tests/support/Fixtures.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

constexpr int arenaElements = 9000;
constexpr int outputCount = 40;

/// Its arguments place `out`, `in` and `taps` in one allocation, and give the number of taps.
/// Only four taps are read, which no footprint shows.
const QByteArray filter = R"(#include <cstdio>
#include <cstdlib>
#ifndef REAL
#define REAL float
#endif

__global__ void filter(REAL *out, const REAL *in, const REAL *taps, int n, int tapCount)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int k = 0; k < tapCount; k++)
        if (k * 0.25f < 1) out[i] += in[i] * taps[k];
}

int main(int, char **argv)
{
    REAL *arena;
    cudaMallocManaged(&arena, 9000 * sizeof(REAL));
    for (int k = 0; k < 9000; k++) arena[k] = k % 7 + 1;
    filter<<<2, 32>>>(arena + atoi(argv[1]), arena + atoi(argv[2]), arena + atoi(argv[3]), 40, atoi(argv[4]));
    cudaDeviceSynchronize();
    for (int k = 0; k < 200; k++) printf("%a ", (double)arena[k]);
}
)";

template <class Value>
std::string bytesOf(Value value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace

/// An export's launcher and a replay must choose the same kernel.
class TestLaunchDecisions : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_program = parse(filter.toStdString());
        const Refusable<Draft> draft = applyPlan(*m_program, m_program->sites.at(0), *parsePlan("restrict,constant"));
        QVERIFY(draft);
        m_draft = *draft;
        m_export = QByteArray::fromStdString(exportDrafts(*m_program, {*draft}).text);
        m_original.emplace(filter);
        m_tuned.emplace(m_export);
    }

    void agree_data()
    {
        QTest::addColumn<QList<int>>("arguments");
        QTest::addColumn<bool>("isTuned");
        QTest::newRow("side by side") << QList{0, 40, 80, 4} << true;
        QTest::newRow("the other way") << QList{44, 4, 0, 4} << true;
        QTest::newRow("inputs overlap") << QList{0, 40, 41, 4} << true;
        QTest::newRow("last output is an input") << QList{1, 40, 80, 4} << false;
        QTest::newRow("last tap is an output") << QList{43, 100, 40, 4} << false;
        QTest::newRow("in place") << QList{0, 0, 80, 4} << false;
        QTest::newRow("table fills the room") << QList{0, 40, 80, 4096} << true;
        QTest::newRow("table is too long") << QList{0, 40, 80, 4097} << false;
        QTest::newRow("allocation ends first") << QList{0, 40, arenaElements - 4, 100} << true;
        QTest::newRow("no taps") << QList{0, 40, 80, 0} << false;
    }

    void agree()
    {
        QFETCH(const QList<int>, arguments);
        QFETCH(const bool, isTuned);
        QStringList words;
        for (const int argument : arguments)
            words << QString::number(argument);
        const CpuRun run = m_tuned->run(words, ThreadOrder::Ascending);
        QVERIFY2(run.exitCode == 0, run.errors + m_tuned->buildLog().toUtf8());
        QCOMPARE(run.kernels, QStringList{isTuned ? "filter_tuned" : "filter"});
        QCOMPARE(run.output, m_original->run(words, ThreadOrder::Ascending).output);

        constexpr uint64_t arena = 1 << 20;
        const auto at = [&](int index) { return arena + sizeof(float) * arguments[index]; };
        const LaunchValues captured{
            {2, 1, 1},
            {32, 1, 1},
            {bytesOf(at(0)), bytesOf(at(1)), bytesOf(at(2)), bytesOf(outputCount), bytesOf(arguments[3])}};
        const std::optional<LaunchValues> replay = evaluateLaunch(*m_draft, captured, [&](uint64_t) { return arena; });
        QCOMPARE(replay.has_value(), isTuned);
        if (replay) {
            QCOMPARE(replay->tables.size(), 1U);
            QCOMPARE(replay->tables.front().source, at(2));
            QCOMPARE(replay->tables.front().bytes, sizeof(float) * arguments[3]);
        }
    }

    void followAnotherBuild()
    {
        const CpuProgram wider(m_export, {"-DREAL=double"});
        const auto kernelsFor = [](const CpuProgram& program, const QString& arguments) {
            return program.run(arguments.split(' '), ThreadOrder::Ascending).kernels.join(' ');
        };
        QCOMPARE(kernelsFor(wider, "0 40 80 2048"), "filter_tuned");
        QCOMPARE(kernelsFor(wider, "0 40 80 2049"), "filter");
        QCOMPARE(kernelsFor(wider, "1 40 80 4"), "filter");
        QCOMPARE(kernelsFor(CpuProgram(m_export, {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}), "0 40 80 4"), "filter");
    }

private:
    ProgramPtr m_program;
    std::optional<Draft> m_draft;
    QByteArray m_export;
    std::optional<CpuProgram> m_original;
    std::optional<CpuProgram> m_tuned;
};

QTEST_GUILESS_MAIN(TestLaunchDecisions)
#include "tst_LaunchDecisions.moc"
