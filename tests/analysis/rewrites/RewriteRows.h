#pragma once

#include "analysis/ir/Printer.h"
#include "analysis/rewrites/Plan.h"
#include "tests/support/Fixtures.h"

#include <QTest>

#include <fmt/format.h>

/// Table-driven tests of one rewrite on the body of a small kernel.
namespace heddle::test {

/// The rewritten body and its guards, or `refused: ` and the reason.
inline QString outcomeOf(const Rewrite& rewrite, const QString& body)
{
    const ProgramPtr program = parse(fmt::format(R"(
#define TILE 32
#define AT(r, c) a[(r) * TILE + (c)]
#ifdef FIXED
#define BOUND(fixed, given) fixed
#else
#define BOUND(fixed, given) given
#endif
#define COLUMNS BOUND(TILE, m)
#define COUNT(array) (sizeof(array) / 4)
__device__ void clear(float *row) {{ row[40] = 0; }}
__global__ void kernel(float *a, const float *b, const int *at, int n, int m, int pitch, size_t count,
                       int *bins)
{{
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = threadIdx.x;
    {}
}}
void run(float *a, int *at, dim3 shape, int n) {{ kernel<<<shape, shape>>>(a, a, at, n, n, n, n, at); }})",
                                                 body.toStdString()));
    if (!program->errors.empty())
        return QString::fromStdString(program->errors.front().message);
    const Refusable<Draft> draft = applyStep(Draft(*program, program->sites.front()), {&rewrite, ""});
    if (!draft)
        return QString::fromStdString("refused: " + draft.error().reason);
    std::string text = describe(draft->body);
    for (const NodePtr& guard : draft->guards)
        text += "\n" + describe(guard);
    return QString::fromStdString(text);
}

inline void addColumns()
{
    QTest::addColumn<QString>("body");
    QTest::addColumn<bool>("isAccepted");
    QTest::addColumn<QString>("expected");
}

inline void accepts(const char* name, const QString& body, const QString& expected)
{
    QTest::newRow(name) << body << true << expected;
}

inline void refuses(const char* name, const QString& body, const QString& reason)
{
    QTest::newRow(name) << body << false << reason;
}

inline void checkRow(const Rewrite& rewrite)
{
    QFETCH(const QString, body);
    QFETCH(const bool, isAccepted);
    QFETCH(const QString, expected);
    const QString outcome = outcomeOf(rewrite, body);
    QVERIFY2(outcome.startsWith("refused") != isAccepted && outcome.contains(expected), qPrintable(outcome));
}

} // namespace heddle::test
