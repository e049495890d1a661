#include "ScriptedGpu.h"
#include "WindowDriver.h"
#include "tests/support/Fixtures.h"
#include "ui/window/ExportActions.h"

#include <QDir>
#include <QProcess>
#include <QSvgRenderer>
#include <QTest>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

/// Every export of one benchmark.
class ExportingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_driver.emplace(m_gpu.calls());
        m_path = m_driver->writeFile(doublingSource, "my <b>program.cu");
        QVERIFY(m_driver->openAndWait(m_path));
        m_driver->click("benchmark");
        QVERIFY(m_driver->waitUntilIdle());
    }

    void cleanupTestCase() { m_driver.reset(); }

    void writesTheTunedSource() { QCOMPARE(exported({"Tuned Source"}, "tuned.cu"), tunedDoublingSource); }

    void writesAPatchThatApplies()
    {
        exported({"Patch"}, "tuned.patch");
        QProcess patch;
        patch.setWorkingDirectory(m_driver->folder.path());
        QVERIFY(QDir(m_driver->folder.path()).mkdir("copy"));
        const QString copy = m_driver->writeFile(doublingSource, "copy/my <b>program.cu");
        patch.start("patch", {"--binary", "-p1", "-d", "copy", "-i", "../tuned.patch"});
        QVERIFY(patch.waitForFinished());
        QCOMPARE(contentsOf(copy), tunedDoublingSource);
    }

    void writesTablesAndPagesInWhichNamesStayText()
    {
        const std::string table = exported({"Variants"}, "variants.csv");
        QVERIFY2(table.contains(",\"'=wrong()\",\"wrong\",,,,,24,"), table.c_str());
        QVERIFY(exported({"Counters"}, "counters.csv").contains("sectors a request"));
        QVERIFY(exported({"Analysis"}, "analysis.json").starts_with("{"));

        const QString page = QString::fromStdString(exported({"HTML"}, "report.html"));
        QVERIFY(page.contains("&lt;b&gt;fast") && page.contains("my &lt;b&gt;program.cu") && !page.contains("<b>"));
        QCOMPARE(page.count("src=\"data:image/svg+xml;base64,"), 4);
        QCOMPARE(page.count("src="), 4);
    }

    void writesPictures()
    {
        QVERIFY(QImage::fromData(QByteArray::fromStdString(exported({"Picture", "Timings"}, "plot.png"))).width()
                > 400);
        QVERIFY(exported({"Picture", "Timings"}, "plot.pdf").starts_with("%PDF"));
        const QByteArray svg = QByteArray::fromStdString(exported({"Picture", "Timings"}, "plot.svg"));
        QVERIFY(QSvgRenderer(svg).isValid() && svg.contains("Original: 4.00 ms"));
        m_driver->showPane(Docks::Warp);
        QVERIFY(exported({"Picture", "Warp"}, "warp.svg").contains("lanes"));
        exported({"Picture", "Warp"}, "warp.bmp");
        QVERIFY(m_driver->bannerText().contains("must end with .png, .svg or .pdf"));
    }

    void savesAReportThatReopensWithoutAGpu()
    {
        const std::string saved = exported({"Heddle Report"}, "result.heddle");
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
        WindowDriver other;
        QVERIFY(other.openAndWait(other.writeFile(saved, "result.heddle")));
        QCOMPARE(other.editor()->source(), doublingSource);
        QCOMPARE(other.dotCount(), 4);
        QVERIFY(other.labelText("caption").startsWith("Measured on Test GPU"));
        QCOMPARE(contentsOf(other.naming("tuned.cu", [&] { other.click("export"); })), tunedDoublingSource);

        other.typeAtStart("// mine\n");
        QVERIFY(!other.window.openFile(other.writeFile(saved.substr(0, saved.size() - 9), "cut.heddle")));
        QVERIFY(other.bannerText().endsWith("cut.heddle: is damaged or cut off"));
        QVERIFY(other.editor()->text().startsWith("// mine"));
    }

    void showsAReportsSetupBeforeRunningIt()
    {
        QVERIFY(m_driver->openAndWait(m_driver->folder.filePath("result.heddle")));
        const auto tune = [&] { m_driver->press(Qt::Key_F5); };
        WindowDriver::handling([](QWidget* dialog) { QTest::keyClick(dialog, Qt::Key_Return); }, tune);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_gpu.runs, 1);
        WindowDriver::handling([&](QWidget*) { m_driver->click("acceptSetup"); }, tune);
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_gpu.runs, 2);
        WindowDriver::answering(QMessageBox::Discard, [&] { m_driver->press(Qt::CTRL | Qt::Key_W); });
    }

    void overwritesTheSourceOnlyIfThatIsUnchanged()
    {
        ExportActions* exports = m_driver->window.bench().exports;
        QVERIFY(!exports->exportTo(ExportActions::Patch, m_path));
        writeFile(m_path, "// theirs\n");
        QVERIFY(!exports->exportTo(ExportActions::TunedSource, m_path));
        QVERIFY(m_driver->bannerText().contains("not overwritten"));
        QCOMPARE(contentsOf(m_path), "// theirs\n");

        writeFile(m_path, doublingSource.c_str());
        QVERIFY(exports->exportTo(ExportActions::TunedSource, m_path));
        QCOMPARE(contentsOf(m_path), tunedDoublingSource);
        QVERIFY(!m_driver->window.isWindowModified());
    }

private:
    /// Empty if nothing was written.
    std::string exported(const QStringList& entries, const QString& name)
    {
        const QString path =
            m_driver->naming(name, [&] { m_driver->chooseFromMenu(QStringList{"File", "Export"} + entries); });
        return QFile::exists(path) ? contentsOf(path) : "";
    }

    ScriptedGpu m_gpu;
    std::optional<WindowDriver> m_driver;
    QString m_path;
};

QTEST_MAIN(ExportingTest)
#include "tst_Exporting.moc"
