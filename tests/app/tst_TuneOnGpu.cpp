#include "HeddleProcess.h"
#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTest>
#include <map>

using namespace heddle::test;

class TuneOnGpuTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const QString problem = missingGpu(); !problem.isEmpty())
            QSKIP(qPrintable("needs a GPU: " + problem));
        // These spend their time in nvcc, so they start together.
        for (const QString& path : programsIn("tests/programs/faults")) {
            const QString name = QFileInfo(path).fileName();
            QVERIFY(QFile::copy(path, m_folder.filePath(name)));
            m_faults.try_emplace(name, QStringList{"tune", name, "-o", name, "--kernel-timeout", "2"}, m_folder.path());
        }
    }

    void aFaultIsNamed_data()
    {
        QTest::addColumn<QString>("cause");
        const std::map<QString, QString> causes{
            {"endless_kernel.cu", "the kernel 'wait_for_flag' did not end within 2 s"},
            {"exits_early.cu", "exited with status 3, and said: the option --gain VALUE is required"},
            {"missing_header.cu", "missing_header.cu:3:10: error: 'lab_settings.h' file not found"},
            {"out_of_bounds.cu", "the kernel 'fill' failed: an illegal memory access"},
            {"syntax_error.cu", "syntax_error.cu:6:50: error: expected ';'"}};
        for (const auto& [name, process] : m_faults)
            QTest::newRow(qPrintable(name)) << causes.at(name);
    }

    void aFaultIsNamed()
    {
        QFETCH(QString, cause);
        const QString name = QTest::currentDataTag();
        HeddleProcess& heddle = m_faults.at(name);
        QCOMPARE(heddle.exitStatus(), 1);
        QVERIFY2(heddle.messages().contains(cause), qPrintable(heddle.messages()));
        QCOMPARE(contentsOf(m_folder.filePath(name)), contentsOf(checkoutPath("tests/programs/faults/" + name)));
        QTRY_COMPARE(heddle.leftovers(), QStringList());
    }

    void anInterruptEndsTheSearch()
    {
        const QString exported = m_folder.filePath("interrupted.cu");
        HeddleProcess heddle({"tune", m_program, "--budget", "60", "-o", exported});
        QVERIFY2(heddle.awaitMessage("Searching variants"), qPrintable(heddle.messages()));
        // By then workers run, and the search is far from done.
        QTest::qSleep(300);
        heddle.interrupt();
        QCOMPARE(heddle.exitStatus(), 1);
        QVERIFY2(heddle.messages().endsWith("heddle: cancelled\n"), qPrintable(heddle.messages()));
        QVERIFY(!QFile::exists(exported));
        QTRY_COMPARE(heddle.leftovers(), QStringList());
    }

    void indirectDataIsCapturedAtEachSite()
    {
        HeddleProcess heddle({"tune", m_program, "--json", "--budget", "1"});
        QVERIFY2(heddle.exitStatus() == 0, qPrintable(heddle.messages()));
        const QJsonDocument report = QJsonDocument::fromJson(heddle.output().toUtf8());
        const QString check = report["finalCheck"].toString();
        QVERIFY2(check == "same" || check == "unchanged", qPrintable(report["finalCheckDetail"].toString()));

        QStringList sites;
        for (const QJsonValue site : report["sites"].toArray()) {
            const QString name = site["kernel"].toString() + ':' + QString::number(site["line"].toInt());
            sites << name;
            QCOMPARE(site["launches"].toInt(), 1);
            // A table or a pointer that the replay lacked would show as a note on zeros, or on a crash.
            for (const QJsonValue note : site["notes"].toArray())
                QVERIFY2(!note.toString().contains(QRegularExpression("not tuned|zero")),
                         qPrintable(name + ": " + note.toString()));
            QVERIFY2(!site["variants"].toArray().isEmpty(), qPrintable(name));
            for (const QJsonValue variant : site["variants"].toArray()) {
                const QString verdict = variant["verdict"].toString();
                QVERIFY2(verdict != "wrong" && verdict != "crashed", QJsonDocument(variant.toObject()).toJson());
            }
        }
        sites.sort();
        QCOMPARE(sites, QStringList({"filter:51", "filter:52", "halve:53"}));
        QTRY_COMPARE(heddle.leftovers(), QStringList());
    }

private:
    const QString m_program = checkoutPath("tests/programs/capture/indirect_data.cu");
    QTemporaryDir m_folder;
    std::map<QString, HeddleProcess> m_faults;
};

QTEST_GUILESS_MAIN(TuneOnGpuTest)
#include "tst_TuneOnGpu.moc"
