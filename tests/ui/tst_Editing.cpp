#include "WindowDriver.h"
#include "tests/support/Fixtures.h"
#include "ui/editor/RemarkOverlay.h"

#include <QDropEvent>
#include <QMimeData>
#include <QTest>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;
using Kind = Remark::Kind;
using Sci = QsciScintillaBase;

namespace {

const std::string kernel = "__global__ void fill(float* x) { x[threadIdx.x] = 1; }\n";

struct Underline {
    int line = -1;
    int position = 0;
    QString text;
};

Underline firstUnderline(SourceEditor* editor, Kind kind)
{
    const int indicator = RemarkOverlay::indicatorOf(kind);
    const int begin = int(editor->SendScintilla(Sci::SCI_INDICATOREND, indicator, 0L));
    const int end = int(editor->SendScintilla(Sci::SCI_INDICATOREND, indicator, begin));
    if (begin == end)
        return {};
    return {int(editor->SendScintilla(Sci::SCI_LINEFROMPOSITION, begin)), begin, editor->text(begin, end)};
}

int firstMarkedLine(SourceEditor* editor, Kind kind)
{
    return editor->markerFindNext(0, 1U << RemarkOverlay::markerOf(kind));
}

QPoint pointOf(SourceEditor* editor, int position)
{
    return {int(editor->SendScintilla(Sci::SCI_POINTXFROMPOSITION, 0, position)) + 2,
            int(editor->SendScintilla(Sci::SCI_POINTYFROMPOSITION, 0, position)) + 4};
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void marksFindingsAndListsSuggestions()
    {
        WindowDriver driver;
        QVERIFY(!driver.editor()->isVisible());
        QVERIFY(driver.openAndWait(checkoutPath("tests/programs/workloads/gemm.cu")));
        SourceEditor* editor = driver.editor();
        QVERIFY(editor->isVisible());
        QVERIFY(!driver.window.isWindowModified());
        QCOMPARE(driver.rowOf(Kind::AllRewrites), 0);
        QCOMPARE(driver.rowOf(Kind::Rewrite), 1);
        QVERIFY(driver.rowOf(Kind::Warning) > 1);

        const Remark finding = driver.remarks()[driver.rowOf(Kind::Warning)];
        const int line = int(editor->SendScintilla(Sci::SCI_LINEFROMPOSITION, finding.begin));
        QCOMPARE(editor->markersAtLine(line), 1U << RemarkOverlay::markerOf(Kind::Warning));
        QVERIFY(
            editor->SendScintilla(Sci::SCI_INDICATORVALUEAT, RemarkOverlay::indicatorOf(Kind::Warning), finding.begin));

        driver.clickRow(driver.rowOf(Kind::Warning));
        QCOMPARE(editor->SendScintilla(Sci::SCI_GETCURRENTPOS), finding.begin);
        QCOMPARE(editor->annotation(line).simplified(), finding.explanation().simplified());
        QVERIFY(WindowDriver::toolTipAt(editor->viewport(), pointOf(editor, finding.begin)).contains(finding.remedy));

        driver.clickRow(0);
        QCOMPARE(editor->annotation(line), "");
        const QPoint inMargin(editor->marginWidth(SourceEditor::LineNumberMargin) + 8,
                              pointOf(editor, finding.begin).y());
        QTest::mouseClick(editor->viewport(), Qt::LeftButton, {}, inMargin);
        QVERIFY(editor->annotation(line).contains("Remedy"));
    }

    void showsCompileErrorsInPlace()
    {
        WindowDriver driver;
        QVERIFY(driver.openAndWait(checkoutPath("tests/programs/faults/syntax_error.cu")));
        QCOMPARE(driver.rowOf(Kind::Error), 0);
        QCOMPARE(driver.remarks().first().place, "line 6");
        QCOMPARE(firstMarkedLine(driver.editor(), Kind::Error), 5);
        QCOMPARE(firstUnderline(driver.editor(), Kind::Error).line, 5);
        QVERIFY(!driver.isEnabled("benchmark"));
    }

    void keepsMessagesAsText()
    {
        WindowDriver driver;
        QVERIFY(driver.openAndWait(driver.writeFile("\n#error <b>bold</b> &amp;\n")));
        SourceEditor* editor = driver.editor();
        const QPoint point = pointOf(editor, firstUnderline(editor, Kind::Error).position);
        QCOMPARE(WindowDriver::toolTipAt(editor->viewport(), point), "<b>bold</b> &amp;");
    }

    void analysesAgainAfterTyping()
    {
        WindowDriver driver;
        QVERIFY(driver.openAndWait(driver.writeFile(kernel)));
        driver.typeAtStart("int a = missing;\n");
        QVERIFY(driver.window.isWindowModified());
        QVERIFY(driver.waitUntilIdle());
        QCOMPARE(firstUnderline(driver.editor(), Kind::Error).text, "missing");

        driver.typeAtStart("int missing;\n");
        QVERIFY(driver.waitUntilIdle());
        QCOMPARE(driver.rowOf(Kind::Error), -1);
        QCOMPARE(firstMarkedLine(driver.editor(), Kind::Error), -1);
        QCOMPARE(firstUnderline(driver.editor(), Kind::Error).text, "");
    }

    void dropsTheAnalysisOfAnEarlierFile()
    {
        WindowDriver driver;
        bool sawError = false;
        connect(driver.find<SuggestionModel>(), &SuggestionModel::modelReset, this,
                [&] { sawError |= driver.rowOf(Kind::Error) >= 0; });
        QVERIFY(driver.window.openFile(checkoutPath("tests/programs/faults/syntax_error.cu")));
        QTest::qSleep(100);
        QVERIFY(driver.openAndWait(driver.writeFile(kernel)));
        QVERIFY(!sawError);
    }

    void keepsTheUsersBytes_data()
    {
        QTest::addColumn<QByteArray>("mark");
        QTest::addColumn<QByteArray>("accent");
        QTest::addColumn<QByteArray>("newline");
        QTest::newRow("UTF-8") << QByteArray() << QByteArray("\xC3\xA9") << QByteArray("\n");
        QTest::newRow("BOM") << QByteArray("\xEF\xBB\xBF") << QByteArray("\xC3\xA9") << QByteArray("\n");
        QTest::newRow("BOM, CRLF") << QByteArray("\xEF\xBB\xBF") << QByteArray("\xC3\xA9") << QByteArray("\r\n");
        QTest::newRow("Latin-1, CRLF") << QByteArray() << QByteArray("\xE9") << QByteArray("\r\n");
    }

    void keepsTheUsersBytes()
    {
        QFETCH(QByteArray, mark);
        QFETCH(QByteArray, accent);
        QFETCH(QByteArray, newline);
        const QByteArray body = "// caf" + accent + newline + "// other ending \n/* " + accent + " */ int a = missing;";
        WindowDriver driver;
        const QString path = driver.writeFile((mark + body).toStdString());
        QVERIFY(driver.openAndWait(path));
        QCOMPARE(driver.editor()->text(0).trimmed(), "// café");
        QCOMPARE(firstUnderline(driver.editor(), Kind::Error).text, "missing");
        QCOMPARE(firstMarkedLine(driver.editor(), Kind::Error), 2);

        driver.typeAtStart("// é\n");
        driver.trigger(QKeySequence::Save);
        QCOMPARE(QByteArray::fromStdString(contentsOf(path)), mark + "// " + accent + newline + body);
        QVERIFY(!driver.window.isWindowModified());
    }

    void asksBeforeLosingEdits()
    {
        WindowDriver driver;
        const QString path = driver.writeFile(kernel);
        const QString other = driver.writeFile("int b;\n", "other.cu");
        QVERIFY(driver.window.openFile(path));
        driver.typeAtStart("// mine\n");

        QVERIFY(WindowDriver::answering(QMessageBox::Cancel, [&] { driver.window.close(); }).contains("not saved"));
        QVERIFY(driver.window.isVisible());
        WindowDriver::answering(QMessageBox::Cancel, [&] { driver.window.openFile(other); });
        QCOMPARE(driver.editor()->source(), "// mine\n" + kernel);

        WindowDriver::answering(QMessageBox::Save, [&] { driver.window.openFile(other); });
        QCOMPARE(contentsOf(path), "// mine\n" + kernel);
        QCOMPARE(driver.editor()->source(), "int b;\n");

        driver.typeAtStart("// unwanted\n");
        WindowDriver::answering(QMessageBox::Discard, [&] { driver.window.close(); });
        QVERIFY(!driver.window.isVisible());
        QCOMPARE(contentsOf(other), "int b;\n");
    }

    void asksBeforeOverwritingAChangeOnDisk()
    {
        WindowDriver driver;
        const QString path = driver.writeFile(kernel);
        QVERIFY(driver.window.openFile(path));
        driver.typeAtStart("// mine\n");
        driver.writeFile("// theirs\n");

        const auto save = [&] { driver.trigger(QKeySequence::Save); };
        QVERIFY(WindowDriver::answering(QMessageBox::Cancel, save).contains("changed on disk"));
        QCOMPARE(contentsOf(path), "// theirs\n");
        WindowDriver::answering(QMessageBox::Yes, save);
        QCOMPARE(contentsOf(path), "// mine\n" + kernel);
    }

    void staysOpenWhenSavingFails()
    {
        WindowDriver driver;
        QVERIFY(driver.window.openFile(driver.writeFile(kernel)));
        driver.typeAtStart("// mine\n");
        QVERIFY(driver.folder.remove());
        WindowDriver::answering(QMessageBox::Save, [&] { driver.window.close(); });
        QVERIFY(driver.window.isVisible());
        QVERIFY(driver.bannerText().contains("cannot be written"));
    }

    void keepsItsFileWhenAnotherCannotBeRead()
    {
        WindowDriver driver;
        QVERIFY(driver.window.openFile(driver.writeFile(kernel)));
        QVERIFY(!driver.window.openFile(driver.folder.filePath("absent.cu")));
        QVERIFY(driver.bannerText().contains("absent.cu: cannot be read"));
        QCOMPARE(driver.editor()->source(), kernel);
    }

    void opensADroppedFile()
    {
        WindowDriver driver;
        const auto drop = [&](QWidget* target, const std::string& source) {
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(driver.writeFile(source))});
            QDragEnterEvent enter({20, 20}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QCoreApplication::sendEvent(target, &enter);
            QDropEvent release({20, 20}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QCoreApplication::sendEvent(target, &release);
        };
        drop(&driver.window, kernel);
        QTRY_COMPARE(driver.editor()->source(), kernel);
        drop(driver.editor()->viewport(), "int b;\n");
        QTRY_COMPARE(driver.editor()->source(), "int b;\n");
    }
};

QTEST_MAIN(EditingTest)
#include "tst_Editing.moc"
