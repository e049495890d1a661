#include "WindowDriver.h"
#include "tests/support/Fixtures.h"
#include "ui/editor/RemarkOverlay.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Theme.h"

#include <QComboBox>
#include <QDir>
#include <QDropEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScopeGuard>
#include <QScrollBar>
#include <QTabWidget>
#include <QTest>
#include <Qsci/qscilexer.h>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;
using Kind = Remark::Kind;
using Sci = QsciScintillaBase;

namespace {

const std::string kernel = "__global__ void fill(float* x) { x[threadIdx.x] = 1; }\n";
const std::string stridedKernel = "__global__ void fill(float* x) { x[threadIdx.x * 32] = 1; }\n";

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

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { m_driver.emplace(); }
    void cleanup() { m_driver->closeAll(); }
    void cleanupTestCase() { m_driver.reset(); }

    void showsCompileErrorsInPlace()
    {
        QVERIFY(m_driver->openAndWait(checkoutPath("tests/programs/faults/syntax_error.cu")));
        QCOMPARE(m_driver->rowOf(Kind::CompileError), 0);
        QCOMPARE(m_driver->remarks().first().place, "line 6");
        QCOMPARE(firstMarkedLine(m_driver->editor(), Kind::CompileError), 5);
        QCOMPARE(firstUnderline(m_driver->editor(), Kind::CompileError).line, 5);
        QVERIFY(!m_driver->isEnabled("benchmark"));
    }

    void listsATemplatesErrorOnce()
    {
        QVERIFY(m_driver->openAndWait(
            m_driver->writeFile("template <class T> void f(T) { const T a = 1; int* p = a + 0.5; }\n"
                                "void g() { f(1); f(1L); }\n")));
        QCOMPARE(m_driver->remarks().size(), 1);
    }

    void keepsMessagesAsText()
    {
        QVERIFY(m_driver->openAndWait(m_driver->writeFile("\n#error <b>bold</b> &amp;\n")));
        SourceEditor* editor = m_driver->editor();
        const QPoint point = m_driver->pointOf(firstUnderline(editor, Kind::CompileError).position);
        QCOMPARE(WindowDriver::toolTipAt(editor->viewport(), point), "<b>bold</b> &amp;");
    }

    void dimsTheLastGoodAnalysisUntilTheErrorIsMended()
    {
        QVERIFY(m_driver->openAndWait(m_driver->writeFile(stridedKernel)));
        m_driver->typeAtStart("int a = missing;\n");
        QVERIFY(m_driver->window.isWindowModified());
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(firstUnderline(m_driver->editor(), Kind::CompileError).text, "missing");
        QCOMPARE(firstUnderline(m_driver->editor(), Kind::Warning).text, "x[threadIdx.x * 32]");
        QVERIFY(m_driver->remarks()[m_driver->rowOf(Kind::Warning)].isStale);
        QVERIFY(m_driver->labelText("analysisStatus").contains("dimmed"));
        m_driver->showPane(Docks::Counters);
        QVERIFY(!m_driver->find<QWidget>("counters")->isEnabled());
        m_driver->showPane(Docks::Warp);
        QVERIFY(!m_driver->find<QWidget>("firstWarpPicture")->isEnabled());

        m_driver->typeAtStart("int missing;\n");
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->rowOf(Kind::CompileError), -1);
        QCOMPARE(firstMarkedLine(m_driver->editor(), Kind::CompileError), -1);
        QCOMPARE(firstMarkedLine(m_driver->editor(), Kind::Warning), 2);
        QVERIFY(!m_driver->remarks()[m_driver->rowOf(Kind::Warning)].isStale);
    }

    void survivesACrashOfLibclang()
    {
        QVERIFY(m_driver->openAndWait(m_driver->writeFile(kernel)));
        m_driver->typeAtStart("#pragma clang __debug parser_crash\n");
        QVERIFY(m_driver->waitUntilIdle());
        QVERIFY2(m_driver->bannerText().contains("libclang crashed"), qPrintable(m_driver->bannerText()));
        QVERIFY(m_driver->editor()->source().ends_with("parser_crash\n" + kernel));

        m_driver->typeAtStart("//");
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->bannerText(), "");
        QVERIFY(m_driver->labelText("analysisStatus").startsWith("Analysis current"));
    }

    void survivesSourceThatOverflowsTheStack()
    {
        const std::string source = "int a = " + std::string(1'000'000, '~') + "1;\n";
        QVERIFY(m_driver->openAndWait(m_driver->writeFile(source)));
        QVERIFY2(m_driver->bannerText().contains("libclang crashed"), qPrintable(m_driver->bannerText()));
        QVERIFY(m_driver->editor()->source() == source);
    }

    void saysThatTheWorkerDied()
    {
        const QByteArray libraries = qgetenv("LD_LIBRARY_PATH");
        const QScopeGuard restore([&] { qputenv("LD_LIBRARY_PATH", libraries); });
        qputenv("LD_LIBRARY_PATH", QFileInfo(m_driver->writeFile("", "libnvrtc.so.13")).path().toUtf8());
        QVERIFY(m_driver->openAndWait(m_driver->writeFile(stridedKernel)));
        QVERIFY2(m_driver->bannerText().contains("the worker exited"), qPrintable(m_driver->bannerText()));
        QVERIFY(m_driver->rowOf(Kind::Warning) >= 0);
    }

    void findsAndReplacesAsOneUndoStep()
    {
        const std::string source = "int x, xx; // X x\n";
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(source)));
        m_driver->press(Qt::CTRL | Qt::Key_H);
        WindowDriver::typeInto(m_driver->window.focusWidget(), "xx");
        QCOMPARE(m_driver->editor()->selectedText(), "xx");
        WindowDriver::typeInto(m_driver->window.focusWidget(), "y");
        QCOMPARE(m_driver->labelText("findOutcome"), "Not found");

        WindowDriver::typeInto(m_driver->window.focusWidget(), "x");
        m_driver->press(Qt::Key_Tab);
        WindowDriver::typeInto(m_driver->window.focusWidget(), "\\1x");
        m_driver->click("replaceAll");
        QCOMPARE(m_driver->editor()->source(), "int \\1x, \\1x\\1x; // \\1x \\1x\n");
        m_driver->press(Qt::Key_Escape);
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(m_driver->editor()->source(), source);
    }

    void findsNoQuestionMarkForACharacterThatLatin1Lacks()
    {
        const std::string source = "int a = b ? 1 : 2; // caf\xE9\n";
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(source)));
        m_driver->press(Qt::CTRL | Qt::Key_H);
        m_driver->find<QLineEdit>("sought")->setText("€");
        m_driver->click("replaceAll");
        QCOMPARE(m_driver->editor()->source(), source);
        m_driver->click("closeFind");
    }

    void keepsEachFileInItsTab()
    {
        const QString first = m_driver->writeFile(kernel);
        QVERIFY(m_driver->window.openFile(first));
        m_driver->typeAtStart("// mine\n");
        QVERIFY(m_driver->window.openFile(m_driver->writeFile("int b;\n", "a&b.cu")));
        QCOMPARE(m_driver->find<QTabWidget>("documents")->tabText(1), "a&&b.cu");
        QVERIFY(!m_driver->window.isWindowModified());
        QVERIFY(m_driver->window.openFile(first));
        QCOMPARE(m_driver->tabCount(), 2);
        QCOMPARE(m_driver->editor()->source(), "// mine\n" + kernel);
        m_driver->press(Qt::CTRL | Qt::Key_PageDown);
        QCOMPARE(m_driver->editor()->source(), "int b;\n");
    }

    void noticesAChangeOnDisk()
    {
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(kernel)));
        m_driver->writeFile("// theirs\n");
        QTRY_COMPARE(m_driver->editor()->source(), "// theirs\n");
        QVERIFY(!m_driver->window.isWindowModified());

        m_driver->typeAtStart("// mine\n");
        m_driver->writeFile("// theirs again\n");
        QTRY_VERIFY(m_driver->bannerText().contains("unsaved edits"));
        QCOMPARE(m_driver->editor()->source(), "// mine\n// theirs\n");
        m_driver->click("bannerAction");
        QCOMPARE(m_driver->editor()->source(), "// theirs again\n");
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(m_driver->editor()->source(), "// mine\n// theirs\n");
    }

    void keepsTheTextOfARemovedFile()
    {
        const QString path = m_driver->writeFile(kernel);
        QVERIFY(m_driver->window.openFile(path));
        QVERIFY(QFile::remove(path));
        QTRY_VERIFY(m_driver->bannerText().contains("was removed"));
        WindowDriver::answering(QMessageBox::Save, [&] { m_driver->press(Qt::CTRL | Qt::Key_W); });
        QVERIFY(QFile::exists(path));
        QCOMPARE(contentsOf(path), kernel);
        QCOMPARE(m_driver->bannerText(), "");
    }

    void leavesTheMenusKeysToThem()
    {
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(kernel)));
        const QStringList editing{"undo", "redo", "cut", "copy", "paste", "selectAll"};
        QStringList taken;
        for (const QAction* action : m_driver->window.findChildren<QAction*>()) {
            if (action->shortcut().isEmpty() || editing.contains(action->objectName()))
                continue;
            const QKeyCombination keys = action->shortcut()[0];
            QKeyEvent claim(QEvent::ShortcutOverride, keys.key(), keys.keyboardModifiers());
            claim.ignore();
            QCoreApplication::sendEvent(m_driver->editor(), &claim);
            if (claim.isAccepted())
                taken << action->shortcut().toString();
        }
        QCOMPARE(taken.join(' '), "");
    }

    void undoesOnlyWhatCanBeSeen()
    {
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(kernel)));
        m_driver->typeAtStart(" ");
        m_driver->press(Qt::ALT | Qt::Key_Home);
        QVERIFY(!m_driver->editor()->isVisible());
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(m_driver->editor()->isVisible());
    }

    void recoversUnsavedTextAfterACrash()
    {
        const QString path = m_driver->writeFile("// caf\xE9\r\n");
        QVERIFY(m_driver->window.openFile(path));
        m_driver->typeAtStart("// mine\n");
        const QDir kept(m_driver->folder.filePath("state/recovery"));
        QTRY_COMPARE(kept.entryList({"*.unsaved"}).size(), 1);
        // The text of a window that still runs is left to it.
        QCOMPARE(WindowDriver({}, {}, m_driver->folder.filePath("state")).tabCount(), 0);

        // A crash leaves the copy, and no live lock.
        const QString name = kept.entryList({"*.unsaved"}).first();
        QVERIFY(QFile::copy(kept.filePath(name), kept.filePath("crashed.unsaved")));
        m_driver->closeAll();
        {
            const WindowDriver next({}, {}, m_driver->folder.filePath("state"));
            QCOMPARE(next.tabCount(), 1);
            QCOMPARE(next.editor()->source(), "// mine\r\n// caf\xE9\r\n");
            QVERIFY(next.window.isWindowModified() && next.bannerText().contains("recovered"));
            QCOMPARE(next.labelText("analysisStatus"), "Not analysed yet");
            // The notice takes two lines, and is there before the window is shown.
            QTRY_COMPARE(next.find<Banner>()->findChild<QPlainTextEdit*>()->verticalScrollBar()->maximum(), 0);
        }
        QCOMPARE(contentsOf(path), "// caf\xE9\r\n");
        QVERIFY(kept.isEmpty());
    }

    void remembersThemeLayoutAndRecentFiles()
    {
        const QString state = m_driver->folder.filePath("remembered");
        const QString path = m_driver->writeFile(kernel);
        {
            WindowDriver first({}, {}, state);
            QVERIFY(first.window.openFile(path));
            first.chooseFromMenu({"View", "Theme", "Dark"});
            first.showPane(Docks::Occupancy);
            QVERIFY(first.window.close());
        }
        Theme::setMode(Theme::Mode::Light);
        const WindowDriver second({}, {}, state);
        auto* recent = second.find<QListWidget>("recentFiles");
        QTest::mouseClick(recent->viewport(), Qt::LeftButton, {}, recent->visualItemRect(recent->item(0)).center());
        QTRY_COMPARE(second.tabCount(), 1);
        QCOMPARE(second.editor()->lexer()->paper(0), Theme::dark().paper);
        QVERIFY(second.waitUntilIdle());
        QCOMPARE(second.window.bench().docks->visibleFigures().first()->accessibleName(), "Occupancy");
    }

    void ignoresAChoiceAmongAnEarlierFilesAccesses()
    {
        QVERIFY(m_driver->openAndWait(m_driver->writeFile("__global__ void copy(int* x) { x[0] = x[1] + x[2]; }")));
        auto* accesses = m_driver->find<QComboBox>("access");
        QVERIFY(accesses->count() > 1);
        accesses->setCurrentIndex(0);
        QVERIFY(m_driver->window.openFile(m_driver->writeFile("int b;\n", "other.cu")));
        QTest::keyClick(accesses, Qt::Key_Down);
        QTRY_VERIFY(!accesses->isVisible());
    }

    void dropsTheAnalysisOfAnEarlierFile()
    {
        bool sawError = false;
        const QObject context;
        connect(m_driver->find<SuggestionModel>(), &SuggestionModel::modelReset, &context,
                [&] { sawError |= m_driver->rowOf(Kind::CompileError) >= 0; });
        QVERIFY(m_driver->window.openFile(checkoutPath("tests/programs/faults/syntax_error.cu")));
        QTest::qSleep(100);
        QVERIFY(m_driver->openAndWait(m_driver->writeFile(kernel)));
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
        const QString path = m_driver->writeFile((mark + body).toStdString());
        QVERIFY(m_driver->openAndWait(path));
        QCOMPARE(m_driver->editor()->text(0).trimmed(), "// café");
        QCOMPARE(firstUnderline(m_driver->editor(), Kind::CompileError).text, "missing");
        QCOMPARE(firstMarkedLine(m_driver->editor(), Kind::CompileError), 2);

        m_driver->typeAtStart("// é\n");
        m_driver->press(Qt::CTRL | Qt::Key_S);
        QCOMPARE(QByteArray::fromStdString(contentsOf(path)), mark + "// " + accent + newline + body);
        QVERIFY(!m_driver->window.isWindowModified());
    }

    void asksBeforeLosingEdits()
    {
        const QString path = m_driver->writeFile(kernel);
        QVERIFY(m_driver->window.openFile(path));
        m_driver->typeAtStart("// mine\n");
        const auto closeTab = [&] { m_driver->press(Qt::CTRL | Qt::Key_W); };

        QVERIFY(WindowDriver::answering(QMessageBox::Cancel, [&] { m_driver->window.close(); }).contains("not saved"));
        QVERIFY(m_driver->window.isVisible());
        WindowDriver::answering(QMessageBox::Cancel, closeTab);
        QCOMPARE(m_driver->editor()->source(), "// mine\n" + kernel);
        WindowDriver::answering(QMessageBox::Save, closeTab);
        QCOMPARE(contentsOf(path), "// mine\n" + kernel);

        QVERIFY(m_driver->window.openFile(path));
        m_driver->typeAtStart("// unwanted\n");
        WindowDriver::answering(QMessageBox::Discard, closeTab);
        QCOMPARE(m_driver->tabCount(), 0);
        QCOMPARE(contentsOf(path), "// mine\n" + kernel);
    }

    void asksBeforeOverwritingAChangeOnDisk()
    {
        const QString path = m_driver->writeFile(kernel);
        QVERIFY(m_driver->window.openFile(path));
        m_driver->typeAtStart("// mine\n");
        m_driver->writeFile("// theirs\n");

        const auto save = [&] { m_driver->press(Qt::CTRL | Qt::Key_S); };
        QVERIFY(WindowDriver::answering(QMessageBox::Cancel, save).contains("changed on disk"));
        QCOMPARE(contentsOf(path), "// theirs\n");
        WindowDriver::answering(QMessageBox::Yes, save);
        QCOMPARE(contentsOf(path), "// mine\n" + kernel);
    }

    void staysOpenWhenSavingFails()
    {
        QTemporaryDir doomed;
        QVERIFY(m_driver->window.openFile(writeFile(doomed.filePath("program.cu"), kernel.c_str())));
        m_driver->typeAtStart("// mine\n");
        QVERIFY(doomed.remove());
        WindowDriver::answering(QMessageBox::Save, [&] { m_driver->window.close(); });
        QVERIFY(m_driver->window.isVisible());
        QVERIFY(m_driver->bannerText().contains("cannot be written"));
    }

    void keepsItsFileWhenAnotherCannotBeRead()
    {
        QVERIFY(m_driver->window.openFile(m_driver->writeFile(kernel)));
        QVERIFY(!m_driver->window.openFile(m_driver->folder.filePath("absent.cu")));
        QVERIFY(m_driver->bannerText().contains("absent.cu: cannot be read"));
        QCOMPARE(m_driver->editor()->source(), kernel);
    }

    void opensADroppedFile()
    {
        const auto drop = [&](QWidget* target, const std::string& source, const QString& name) {
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(m_driver->writeFile(source, name))});
            QDragEnterEvent enter({20, 20}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QCoreApplication::sendEvent(target, &enter);
            QDropEvent release({20, 20}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QCoreApplication::sendEvent(target, &release);
        };
        drop(&m_driver->window, kernel, "first.cu");
        QTRY_COMPARE(m_driver->tabCount(), 1);
        QCOMPARE(m_driver->editor()->source(), kernel);
        drop(m_driver->editor()->viewport(), "int b;\n", "second.cu");
        QTRY_COMPARE(m_driver->editor()->source(), "int b;\n");
    }

private:
    std::optional<WindowDriver> m_driver;
};

QTEST_MAIN(EditingTest)
#include "tst_Editing.moc"
