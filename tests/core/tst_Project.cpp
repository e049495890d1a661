#include "core/build/Flags.h"
#include "tests/support/Fixtures.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace heddle;
using namespace heddle::test;

namespace {

QString joined(const std::vector<std::string>& flags)
{
    QStringList words;
    for (const std::string& flag : flags)
        words << flag.c_str();
    return words.join('|');
}

} // namespace

/// A project's flags, and its file.
class ProjectTest : public QObject {
    Q_OBJECT

private slots:
    void eachCompilerGetsItsFlags_data()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("clang");
        QTest::addColumn<QString>("nvrtc"); // after those that it always gets
        QTest::newRow("default") << "-O2 -arch=native" << "" << "";
        QTest::newRow("macros") << "-DN=4 -D M -UX --define-macro=K=a=b" << "-DN=4|-DM|-UX|-DK=a=b"
                                << "-DN=4|-DM|-UX|-DK=a=b";
        QTest::newRow("commas") << "-DA=1,B=2 -DP=f(1\\,2)" << "-DA=1|-DB=2|-DP=f(1,2)" << "-DA=1|-DB=2|-DP=f(1,2)";
        QTest::newRow("folders") << "-I \"my headers\" -isystem /opt/x" << "-Imy headers|-isystem/opt/x" << "";
        QTest::newRow("standard") << "-std c++20" << "-std=gnu++20" << "--std=c++20";
        QTest::newRow("rounding") << "-fmad=false --ftz true -use_fast_math" << ""
                                  << "--fmad=false|--ftz=true|--use_fast_math";
        QTest::newRow("host only") << "-Xcompiler -DHOST -lm -g" << "" << "";
        QTest::newRow("ptxas") << "-Xptxas -O1 -maxrregcount=32" << "" << "--ptxas-options=-O1|--maxrregcount=32";
    }

    void eachCompilerGetsItsFlags()
    {
        QFETCH(QString, given);
        const Project project{.nvccFlags = given.toStdString()};
        QTEST(joined(clangFlagsOf(project)), "clang");
        std::vector<std::string> nvrtc = nvrtcFlagsOf(project, "/cuda");
        nvrtc.erase(nvrtc.begin(), nvrtc.begin() + ptrdiff_t(nvrtcFlagsOf({}, "/cuda").size()));
        QTEST(joined(nvrtc), "nvrtc");
    }

    void nvccGetsEveryFlagAsOneWord()
    {
        const Project project{.compilerFlags = {"-Ia b"}, .nvccFlags = "-O3  \"-DS=x y\" -lm"};
        QCOMPARE(joined(nvccFlagsOf(project)), "-O3|-DS=x y|-lm|-Ia b");
    }

    void theTargetIsWhatTheDeviceWouldRun_data()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<int>("architecture"); // on an sm_86
        QTest::newRow("nvcc's default") << "-O2" << 75;
        QTest::newRow("native") << "-arch=native" << 86;
        QTest::newRow("named") << "-arch sm_80" << 80;
        QTest::newRow("newest that fits") << "-gencode arch=compute_90,code=sm_90 -gencode arch=compute_80,code=sm_80 "
                                             "-gencode arch=compute_75,code=sm_75"
                                          << 80;
    }

    void theTargetIsWhatTheDeviceWouldRun()
    {
        QFETCH(QString, given);
        QTEST(targetArchitectureOf({.nvccFlags = given.toStdString()}, 86), "architecture");
    }

    void aSourceIsOverwrittenOnlyIfUnchanged_data()
    {
        QTest::addColumn<QString>("target");
        QTest::newRow("its path") << "a.cu";
        QTest::newRow("another spelling") << "./a.cu";
        QTest::newRow("a link") << "link.cu";
    }

    void aSourceIsOverwrittenOnlyIfUnchanged()
    {
        QFETCH(QString, target);
        const QTemporaryDir folder;
        const QString source = writeFile(folder.filePath("a.cu"), "edited");
        QVERIFY(QFile::link(source, folder.filePath("link.cu")));
        const std::string path = folder.filePath(target).toStdString();

        const Status refused = writeExport(path, "tuned", source.toStdString(), "as read");
        QVERIFY(!refused);
        QCOMPARE(refused.error().message, path + ": changed since it was read, so it was not overwritten");
        QCOMPARE(contentsOf(source), "edited");

        QVERIFY(writeExport(path, "tuned", source.toStdString(), "edited"));
        QCOMPARE(contentsOf(source), "tuned");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList({"a.cu", "link.cu"}));
    }
};

QTEST_GUILESS_MAIN(ProjectTest)
#include "tst_Project.moc"
