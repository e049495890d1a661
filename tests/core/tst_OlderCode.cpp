#include "core/build/Flags.h"
#include "core/build/OlderCode.h"
#include "core/build/ProgramBuild.h"
#include "tests/support/Fixtures.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

/// Programs and flags that were written for toolkits before CUDA 13.
class OlderCodeTest : public QObject {
    Q_OBJECT

private slots:
    void droppedArchitecturesAreLeftOut_data()
    {
        QTest::addColumn<QString>("used");
        QTest::addColumn<int>("noteCount");
        QTest::newRow("-O2 -arch=sm_35") << "-O2 -arch=native" << 1;
        QTest::newRow("-arch sm_70 -lm") << "-lm -arch=native" << 1;
        QTest::newRow("-arch=compute_50 -code=sm_80") << "-arch=native" << 1;
        QTest::newRow("-gencode arch=compute_20,code=sm_20 --generate-code arch=compute_100,code=sm_100")
            << "--generate-code=arch=compute_100,code=sm_100" << 1;
        QTest::newRow("-arch sm_75 -DTARGET=sm_35") << "-arch sm_75 -DTARGET=sm_35" << 0;
    }

    void droppedArchitecturesAreLeftOut()
    {
        const Project project{.nvccFlags = QTest::currentDataTag()};
        QTEST(QString::fromStdString(fmt::format("{}", fmt::join(nvccFlagsOf(project), " "))), "used");
        QTEST(int(olderCodeNotesOf(project).size()), "noteCount");
    }

    void removedCallsParseAndBuild_data()
    {
        QTest::addColumn<QString>("definitions");
        QTest::newRow("as published") << "";
        QTest::newRow("with its own stand-ins")
            << "cudaError_t cudaThreadSynchronize() { return cudaSuccess; }\n#define cudaThreadExit cudaDeviceReset\n";
    }

    void removedCallsParseAndBuild()
    {
        QFETCH(QString, definitions);
        const Project project{.path = "old.cu",
                              .text = definitions.toStdString()
                                  + "int main() { cudaThreadSetLimit(cudaLimitStackSize, 4096);\n"
                                    "cudaThreadSynchronize(); return cudaThreadExit(); }\n",
                              .nvccFlags = "-gencode arch=compute_35,code=sm_35 -gencode arch=compute_80,code=sm_80"};
        QVERIFY(parse(project.text)->errors.empty());
        const QTemporaryDir folder;
        const Status built = ProgramBuild(*findToolchain(), project, project.text, folder.path()).await({});
        QVERIFY2(built, built ? "" : built.error().message.c_str());
    }

    void aNotePointsAtTheCall()
    {
        const std::vector<std::string> notes =
            olderCodeNotesOf({.path = "old.cu", .text = "// caf\xE9\nint my_cudaThreadExit();\n  cudaThreadExit ();"});
        QCOMPARE(notes.size(), 1);
        QVERIFY2(notes[0].starts_with("old.cu:3:3: note: ") && notes[0].contains("cudaDeviceReset"), notes[0].c_str());
    }

    void textureReferencesAreRefusedOnce()
    {
        const ProgramPtr program = parse("texture<float, 2> image;\n"
                                         "__global__ void k(float *a) { a[0] = tex2D(image, 0, 0); }\n"
                                         "int main() { cudaUnbindTexture(image); }");
        QCOMPARE(program->errors.size(), 1);
        QCOMPARE(program->errors[0].range.line(), 1);
        QVERIFY(program->errors[0].message.contains("cudaTextureObject_t"));
    }
};

QTEST_GUILESS_MAIN(OlderCodeTest)
#include "tst_OlderCode.moc"
