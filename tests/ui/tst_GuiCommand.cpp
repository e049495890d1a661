#include "tests/support/Fixtures.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

using namespace heddle::test;

class GuiCommandTest : public QObject {
    Q_OBJECT

private slots:
    void exits_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const QString gemm = checkoutPath("tests/programs/workloads/gemm.cu");
        QTest::newRow("no file") << QStringList() << 0 << "";
        QTest::newRow("every option") << QStringList{gemm,           "-I",  ".",  "-DN=4", "-std=c++17",
                                                     "--nvcc-flags", "-O3", "--", "256",   "--unknown"}
                                      << 0 << "";
        QTest::newRow("does not compile")
            << QStringList{checkoutPath("tests/programs/faults/syntax_error.cu")} << 0 << "";
        QTest::newRow("unreadable") << QStringList{"absent.cu"} << 1 << "absent.cu: cannot be read";
        QTest::newRow("lesson") << QStringList{checkoutPath("resources/lessons/3-occupancy.lesson")} << 0 << "";
        QTest::newRow("unwritable") << QStringList{"--screenshot", "absent/out.png"} << 1 << "cannot be written";
        QTest::newRow("unknown option") << QStringList{"--unknown"} << 2 << "usage:";
        QTest::newRow("two files") << QStringList{gemm, gemm} << 2 << "usage:";
    }

    void exits()
    {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const QTemporaryDir folder;
        QProcess gui;
        gui.setWorkingDirectory(folder.path());
        gui.start(QCoreApplication::applicationDirPath() + "/heddle-gui",
                  QStringList{"--screenshot", "out.png"} + arguments);
        QVERIFY(gui.waitForFinished(60'000));

        const QString errors = gui.readAllStandardError();
        QVERIFY2(gui.exitStatus() == QProcess::NormalExit && errors.contains(message), qPrintable(errors));
        QCOMPARE(gui.exitCode(), status);
        QFile picture(folder.filePath("out.png"));
        QCOMPARE(picture.open(QIODevice::ReadOnly) && picture.read(4) == "\x89PNG", status == 0);
    }
};

QTEST_GUILESS_MAIN(GuiCommandTest)
#include "tst_GuiCommand.moc"
