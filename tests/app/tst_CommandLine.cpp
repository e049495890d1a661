#include "HeddleProcess.h"
#include "tests/support/Fixtures.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringEncoder>
#include <QTest>

using namespace heddle::test;

namespace {

const QByteArray smallProgram = R"(__global__ void sums(float *out, float *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < n; k++)
        out[i] += in[i * n + k];
}

int main()
{
    float *out, *in;
    cudaMalloc(&out, 256 * sizeof(float));
    cudaMalloc(&in, 256 * 64 * sizeof(float));
    sums<<<2, 128>>>(out, in, 64);
    return cudaDeviceSynchronize();
}
)";

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        writeFile(m_folder.filePath("a.cu"), smallProgram);
        writeFile(m_folder.filePath("binary.cu"), QByteArray("\177ELF\2\1\1\0\0", 9));
        writeFile(m_folder.filePath("wide.cu"),
                  QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(smallProgram)));
        writeFile(m_folder.filePath("mac.cu"), QByteArray(smallProgram).replace('\n', '\r'));
        writeFile(m_folder.filePath("huge.cu"), QByteArray((16 << 20) + 1, ' '));
        writeFile(m_folder.filePath("a.lesson"), "heddle-lesson: 1\n");
        QVERIFY(QDir(m_folder.path()).mkdir("folder.cu"));
        for (const QString& path : programsIn("tests/programs/faults"))
            QVERIFY(QFile::copy(path, m_folder.filePath(QFileInfo(path).fileName())));
    }

    void failsWithTheCause_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("analyse a.cu") << 2 << "there is no command or file 'analyse'";
        QTest::newRow("analyze") << 2 << "'analyze' takes one file";
        QTest::newRow("analyze a.cu a.cu") << 2 << "'analyze' takes one file";
        QTest::newRow("analyze a.cu --budget 1") << 2 << "Unknown option 'budget'";
        QTest::newRow("analyze a.cu --block 0x4") << 2 << "--block takes sizes such as";
        QTest::newRow("doctor a.cu") << 2 << "'doctor' takes no file";
        QTest::newRow("rewrite a.cu") << 2 << "needs '-o OUT'";
        QTest::newRow("rewrite a.cu -o") << 2 << "Missing value after '-o'";
        QTest::newRow("rewrite a.cu -o out.cu --apply magic") << 2 << "there is no rewrite 'magic'";
        QTest::newRow("tune a.cu --budget soon") << 2 << "--budget takes a positive number of seconds, not 'soon'";
        QTest::newRow("tune a.cu --kernel-timeout -1") << 2 << "--kernel-timeout takes a positive number";
        QTest::newRow("tune a.cu --only unroll,magic") << 2 << "there is no rewrite 'magic'";
        QTest::newRow("tune a.lesson --only unroll") << 2 << "takes neither --edit nor --only";

        QTest::newRow("tune a.lesson") << 1 << "a.lesson: it lacks 'title:'";
        QTest::newRow("analyze absent.cu") << 1 << "absent.cu: cannot be read: No such file";
        QTest::newRow("analyze folder.cu") << 1 << "folder.cu: cannot be read";
        QTest::newRow("rewrite binary.cu -o out.cu") << 1 << "binary.cu: holds zero bytes";
        QTest::newRow("analyze wide.cu") << 1 << "UTF-16; save it as UTF-8";
        QTest::newRow("analyze mac.cu") << 1 << "mac.cu: its lines end with CR alone";
        QTest::newRow("tune huge.cu") << 1 << "huge.cu: is larger than the limit of 16 MiB";
        QTest::newRow("analyze a.cu --device abacus") << 1 << "abacus";
        QTest::newRow("tune a.cu -o absent/out.cu") << 1 << "absent/out.cu: cannot be written";
        QTest::newRow("tune a.cu --report a.cu") << 1 << "a.cu: a report's name must end with .heddle";
        QTest::newRow("tune a.cu --edit absent.cu") << 1 << "absent.cu: cannot be read";
        QTest::newRow("analyze syntax_error.cu --json") << 1 << "syntax_error.cu:6:50: error: expected ';'";
        QTest::newRow("tune syntax_error.cu -o out.cu") << 1 << "syntax_error.cu:6:50: error: expected ';'";
        QTest::newRow("rewrite missing_header.cu -o out.cu")
            << 1 << "missing_header.cu:3:10: error: 'lab_settings.h' file not found";
    }

    void failsWithTheCause()
    {
        QFETCH(QString, message);
        HeddleProcess heddle(QString(QTest::currentDataTag()).split(' '), m_folder.path());
        QTEST(heddle.exitStatus(), "status");
        QVERIFY2(heddle.messages().contains(message), qPrintable(heddle.messages()));
        QCOMPARE(heddle.output(), "");
        QVERIFY(!QFile::exists(m_folder.filePath("out.cu")));
        QTRY_COMPARE(heddle.leftovers(), QStringList());
    }

    void helpAndVersionGoToStandardOutput()
    {
        HeddleProcess help({"tune", "--help"});
        QCOMPARE(help.exitStatus(), 0);
        QVERIFY(help.output().contains("--kernel-timeout SECONDS"));
        HeddleProcess version({"--version"});
        QCOMPARE(version.exitStatus(), 0);
        QVERIFY(QRegularExpression("^heddle \\d+\\.\\d+\\.\\d+\n$").match(version.output()).hasMatch());
    }

    void doctorFindsWhatAnalysisNeeds()
    {
        HeddleProcess doctor({"doctor"});
        QCOMPARE(doctor.exitStatus(), 0);
        for (const char* part : {"found libclang", "found nvcc", "found NVRTC", "found CUPTI"})
            QVERIFY2(doctor.output().simplified().contains(part), qPrintable(doctor.output()));
        QCOMPARE(doctor.output().contains("Tuning does not."), doctor.output().contains("MISSING"));
    }

    void tuningWithoutAGpuSaysSo()
    {
        const QString cause = missingGpu();
        if (cause.isEmpty())
            QSKIP("this machine has a GPU");
        HeddleProcess heddle({"tune", "a.cu", "-o", "a.cu"}, m_folder.path());
        QCOMPARE(heddle.exitStatus(), 1);
        QVERIFY2(heddle.messages().contains("tuning needs a GPU: " + cause), qPrintable(heddle.messages()));
        QCOMPARE(contentsOf(m_folder.filePath("a.cu")), smallProgram.toStdString());
        QTRY_COMPARE(heddle.leftovers(), QStringList());
    }

    void anInterruptLeavesNothingBehind()
    {
        HeddleProcess heddle({"tune", "a.cu", "-o", "a.cu"}, m_folder.path());
        QVERIFY(heddle.awaitMessage("Building the program"));
        heddle.interrupt();
        QCOMPARE(heddle.exitStatus(), 1);
        QVERIFY2(heddle.messages().endsWith("heddle: cancelled\n"), qPrintable(heddle.messages()));
        QCOMPARE(contentsOf(m_folder.filePath("a.cu")), smallProgram.toStdString());
        QTRY_COMPARE(heddle.leftovers(), QStringList());
    }

    void pathsMayHoldSpacesAndAccents()
    {
        const QDir folder(m_folder.filePath("lab 3, \u00fcbung"));
        QVERIFY(folder.mkpath("my headers"));
        writeFile(folder.filePath("my headers/step.h"), "#define STEP (FIRST + 1)\n");
        const QByteArray source = "#include <step.h>\n" + QByteArray(smallProgram).replace("k++", "k += STEP");
        const QString path = writeFile(folder.filePath("my sums.cu"), source);
        HeddleProcess heddle({"rewrite", path, "-I", "my headers", "-DFIRST=1", "--apply", "unroll=4", "-o", path},
                             folder.path());
        QVERIFY2(heddle.exitStatus() == 0, qPrintable(heddle.messages()));
        QCOMPARE(heddle.output(), path + ":14:5: sums: unroll=4\n");
        QCOMPARE(contentsOf(path),
                 QByteArray(source).replace("    for", "    #pragma unroll 4\n    for").toStdString());
    }

    void aMovedInstallTreeWorks()
    {
        if (!QFile::exists(HEDDLE_BUILD_DIR "/cmake_install.cmake"))
            QSKIP("the build folder is not on this machine");
        QProcess installer;
        installer.start(HEDDLE_CMAKE, {"--install", HEDDLE_BUILD_DIR, "--prefix", m_folder.filePath("first")});
        QVERIFY2(installer.waitForFinished(-1) && installer.exitCode() == 0, installer.readAllStandardError());
        QVERIFY(QDir(m_folder.path()).rename("first", "moved tree"));
        const QString installed = m_folder.filePath("moved tree/bin/heddle");

        HeddleProcess analysis({"analyze", "a.cu", "--json"}, m_folder.path(), installed);
        QVERIFY2(analysis.exitStatus() == 0, qPrintable(analysis.messages()));
        const QJsonValue kernel = QJsonDocument::fromJson(analysis.output().toUtf8())["kernels"][0];
        QCOMPARE(kernel["name"].toString(), "sums");
        QStringList findings;
        for (const QJsonValue finding : kernel["findings"].toArray())
            findings << finding["id"].toString() + ':' + QString::number(finding["line"].toInt());
        QVERIFY2(findings.contains("global-accumulator:5"), qPrintable(findings.join(' ')));

        HeddleProcess rewriting({"rewrite", "a.cu", "-o", "tuned.cu"}, m_folder.path(), installed);
        QVERIFY2(rewriting.exitStatus() == 0, qPrintable(rewriting.messages()));
        QVERIFY2(rewriting.output().contains("predicted for"), qPrintable(rewriting.output() + rewriting.messages()));
        QVERIFY(contentsOf(m_folder.filePath("tuned.cu")).contains("out_acc"));
    }

private:
    QTemporaryDir m_folder;
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "tst_CommandLine.moc"
