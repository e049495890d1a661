#include "core/analyze/DeviceChoice.h"
#include "core/jit/CompilePool.h"
#include "tests/support/Fixtures.h"

#include <QTest>

using namespace heddle;

class LibraryNamesTest : public QObject {
    Q_OBJECT

private slots:
    void reachTheRunTimeCompiler_data()
    {
        QTest::addColumn<QString>("headers");
        QTest::addColumn<QString>("value");
        QTest::newRow("limits") << "climits cstdint cfloat"
                                << "SHRT_MIN + UINT8_MAX + FLT_MANT_DIG + std::uint_fast8_t(1)";
        QTest::newRow("mathematics") << "cmath" << "std::log1p(*c) * M_LN10 + std::copysign(*c, 1.f) + std::sqrtf(*c)";
        QTest::newRow("numeric_limits") << "limits cstdint" << "std::numeric_limits<int64_t>::digits + INT_MAX";
        QTest::newRow("min and max") << "algorithm" << "std::min(*c, 1.f) + std::max(1, 2)";
        QTest::newRow("unused") << "cooperative_groups.h cuda/std/array" << "int64_t(1)";
        QTest::newRow("groups") << "cooperative_groups.h" << "int64_t(cooperative_groups::this_thread_block().size())";
        QTest::newRow("libcu++") << "cuda/std/array" << "cuda::std::array<uint64_t, 2>{}[1]";
        QTest::newRow("cuRAND") << "curand_kernel.h" << "curand((curandState *)c) + uint64_t(1)";
    }

    void reachTheRunTimeCompiler()
    {
        QFETCH(QString, headers);
        QFETCH(QString, value);
        QString source;
        for (const QString& header : headers.split(' '))
            source += "#include <" + header + ">\n";
        const ProgramPtr program =
            test::parse((source + "__global__ void k(float *c) { *c = " + value + "; }\n").toStdString());
        QVERIFY2(program->errors.empty(), program->errors.empty() ? "" : program->errors.front().message.c_str());

        const Toolchain toolchain = *findToolchain();
        CompilePool pool(toolchain, {}, chooseDevice("", toolchain)->architecture, {});
        const DeviceUnit unit = originalUnit(*program, *program->kernels.front());
        const auto compile = [&](Compiler& compiler) { return compiler.compile(unit, Compiler::Output::AnnotatedPtx); };
        const Result<Binary> binary = pool.submit(compile).get();
        QVERIFY2(binary, binary ? "" : binary.error().message.c_str());
    }
};

QTEST_GUILESS_MAIN(LibraryNamesTest)
#include "tst_LibraryNames.moc"
