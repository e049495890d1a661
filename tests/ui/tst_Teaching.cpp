#include "ScriptedGpu.h"
#include "WindowDriver.h"
#include "core/lessons/Lesson.h"
#include "core/project/Installation.h"
#include "tests/support/Fixtures.h"
#include "ui/plots/WarpPicture.h"

#include <QApplication>
#include <QDir>
#include <QListView>
#include <QPushButton>
#include <QScrollBar>
#include <QTest>
#include <QTextBrowser>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

class TeachingTest : public QObject {
    Q_OBJECT

private slots:
    void givesALessonWithoutAGpu()
    {
        // A teacher's own copy of a lesson, with its recording beside it.
        const QTemporaryDir state;
        QVERIFY(QDir(state.path()).mkdir("lessons"));
        const QString path = state.filePath("lessons/mine.lesson");
        QVERIFY(QFile::copy(checkoutPath("resources/lessons/2-bank-conflicts.lesson"), path));
        const Result<Lesson> lesson = readLesson(path.toStdString());
        QVERIFY(lesson);
        QVERIFY(
            writeAtomically(lesson->reportPath(), encodeReport(newReport({.text = lesson->source}, madeUpReport()))));

        WindowDriver driver({.checkRequirements = [] { return std::vector<Requirement>{{"GPU", false, "none"}}; }}, {},
                            state.path());
        const double usualSize = QApplication::font().pointSizeF();
        driver.click("lesson mine");
        QVERIFY(driver.waitUntilIdle());
        QVERIFY(QApplication::font().pointSizeF() > 1.25 * usualSize);
        QVERIFY(!driver.find<QListView>("suggestions")->isVisible());
        const auto* before = driver.find<WarpPicture>("firstWarpPicture");
        const auto* after = driver.find<WarpPicture>("secondWarpPicture");
        QVERIFY(textOf(driver).contains("How many passes"));
        QVERIFY(!before->isVisible());
        QCOMPARE(driver.editor()->markerFindNext(0, ~0U), -1);
        QVERIFY(!driver.editor()->text().contains("TILE + 1"));

        driver.click("choice0");
        QVERIFY(step(driver, Qt::Key_Right));
        QVERIFY(textOf(driver).startsWith("Not quite. The answer: 32"));
        QVERIFY(before->isVisible() && !after->isVisible());
        QCOMPARE(before->caption(), "32 passes: a 32-way bank conflict");
        QVERIFY(driver.editor()->markerFindNext(0, ~0U) > 0);

        QVERIFY(step(driver, Qt::Key_Right));
        QCOMPARE(driver.editor()->source(), lesson->changedSource);
        QCOMPARE(before->caption(), "32 passes: a 32-way bank conflict");
        QCOMPARE(after->caption(), "1 pass: no bank conflict");

        QVERIFY(step(driver, Qt::Key_PageDown));
        QVERIFY2(textOf(driver).startsWith("Recorded on Test GPU: 2.00×"), qPrintable(textOf(driver)));
        QCOMPARE(driver.dotCount(), 4);
        QVERIFY(!driver.find<QPushButton>("measureLesson")->isVisible());

        QVERIFY(step(driver, Qt::Key_Left) && step(driver, Qt::Key_Left));
        QCOMPARE(driver.editor()->source(), lesson->source);
        driver.press(Qt::Key_F9);
        QCOMPARE(QApplication::font().pointSizeF(), usualSize);
        QVERIFY(driver.find<QListView>("suggestions")->isVisible());
        QVERIFY(!driver.window.isWindowModified());
    }

    void measuresALessonThatHasNoRecording()
    {
        ScriptedGpu gpu;
        WindowDriver driver(gpu.calls());
        const std::string text = contentsOf(checkoutPath("resources/lessons/3-occupancy.lesson"));
        QVERIFY(!driver.window.openFile(driver.writeFile(replacedAll(text, "# Reveal", "# Tell"), "bad.lesson")));
        QVERIFY(driver.bannerText().contains("bad.lesson: it lacks '# Reveal'"));

        QVERIFY(driver.window.openFile(driver.writeFile(text, "mine.lesson")));
        for (int count = 0; count < 3; ++count)
            driver.click("lessonNext");
        QVERIFY(driver.waitUntilIdle());
        QVERIFY(textOf(driver).startsWith("This lesson has no recorded measurement."));
        QCOMPARE(gpu.runs, 0);

        driver.click("measureLesson");
        QVERIFY(driver.waitUntilIdle());
        QVERIFY(gpu.project.text.contains("MAX_WINDOW 10000"));
        QVERIFY(gpu.edit.contains("MAX_WINDOW 64"));
        QVERIFY(textOf(driver).startsWith("Measured here, on Test GPU"));
    }

    void showsEveryQuestionAndRecordingWhole()
    {
        WindowDriver driver;
        for (const QString& path : lessonsIn(lessonsFolder())) {
            driver.press(Qt::ALT | Qt::Key_Home);
            driver.click("lesson " + QFileInfo(path).completeBaseName());
            QTest::qWait(100);
            const QScrollBar* overflow = driver.find<QTextBrowser>("lessonText")->verticalScrollBar();
            QVERIFY2(overflow->maximum() == 0, qPrintable(path));
            for (int count = 0; count < 3; ++count)
                driver.click("lessonNext");
            QTRY_VERIFY2(textOf(driver).startsWith("Recorded on NVIDIA"), qPrintable(path));
            QTest::qWait(100);
            QVERIFY2(driver.dotCount() >= 2 && overflow->maximum() == 0, qPrintable(path));
        }
    }

    void offersTheLessonsTextInPlaceOfEdits()
    {
        WindowDriver driver;
        driver.click("lesson 3-occupancy");
        driver.typeAtStart("// mine\n");
        driver.click("lessonNext");
        driver.click("lessonNext");
        QVERIFY(driver.editor()->text().startsWith("// mine"));
        QVERIFY(driver.bannerText().contains("keeps your edits"));
        driver.click("bannerAction");
        QVERIFY(driver.editor()->text().contains("MAX_WINDOW 64"));
        QCOMPARE(driver.bannerText(), "");
    }

private:
    static QString textOf(const WindowDriver& driver) { return driver.find<QTextBrowser>("lessonText")->toPlainText(); }

    [[nodiscard]] static bool step(WindowDriver& driver, Qt::Key key)
    {
        driver.press(key);
        QTest::qWait(50);
        return driver.waitUntilIdle();
    }
};

QTEST_MAIN(TeachingTest)
#include "tst_Teaching.moc"
