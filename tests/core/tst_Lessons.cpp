#include "core/compare/EditBenchmark.h"
#include "core/lessons/Lesson.h"
#include "core/project/Installation.h"
#include "core/report/Ranking.h"
#include "tests/support/Fixtures.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QDir>
#include <QTest>
#include <future>

using namespace heddle;
using namespace heddle::test;

namespace {

const std::string lessonText =
    "heddle-lesson: 1\ntitle: Caf\xC3\xA9\nsource: mine.cu\n\n# Predict\nWhich?\n- [ ] a\n- [x] b\n"
    "# Reveal\n# Change\nSo:\n```diff\n-int a;\n+int b;\n```\n# Measure\n";

} // namespace

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { writeFile(m_folder.filePath("mine.cu"), "int a;\r\nint c;\r\nint c;\r\n"); }

    void changesKeepTheResults_data()
    {
        const QStringList paths = lessonsIn(lessonsFolder());
        QVERIFY(paths.size() >= 8);
        QTest::addColumn<QString>("path");
        for (const QString& path : paths)
            QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }

    void changesKeepTheResults()
    {
        QFETCH(QString, path);
        const Result<Lesson> lesson = readLesson(path.toStdString());
        QVERIFY2(lesson, lesson ? "" : lesson.error().message.c_str());
        QVERIFY(!QByteArray(lesson->source.c_str()).contains("Try:") && !lesson->choices.isEmpty());

        const auto outputOf = [](const std::string& source) {
            const CpuProgram program(source.c_str());
            const CpuRun run = program.run({"37"}, ThreadOrder::Descending);
            return run.output + run.errors + program.buildLog().toUtf8();
        };
        auto original = std::async(std::launch::async, outputOf, lesson->source);
        const QByteArray changed = outputOf(lesson->changedSource);
        QVERIFY2(changed.startsWith("checksum"), changed.data());
        QCOMPARE(changed, original.get());
    }

    void shipWithARecordingOfTheirGain_data() { changesKeepTheResults_data(); }

    void shipWithARecordingOfTheirGain()
    {
        QFETCH(QString, path);
        const Result<Lesson> lesson = readLesson(path.toStdString());
        QVERIFY(lesson);
        const Result<SavedReport> recording = readRecording(*lesson);
        QVERIFY2(recording, "record it with scripts/record-lessons");
        QVERIFY(recording->device().starts_with("NVIDIA"));
        QCOMPARE(recording->tune.finalCheck, FinalCheck::Same);
        const SiteReport& site = recording->tune.sites.at(0);
        QVERIFY(site.plan.starts_with(lesson->rewrites.empty() ? editPlan : lesson->rewrites.front()));
        QCOMPARE(toString(findVariant(site, site.plan)->verdict), "faster");
    }

    void readsALessonAsEditorsSaveIt()
    {
        for (const std::string& text :
             {lessonText, "\xEF\xBB\xBF" + replacedAll(lessonText, "\n", "\r\n"),
              replacedAll(lessonText, "\xC3\xA9", "\xE9"), replacedAll(lessonText, "\n", " \n")}) {
            const Result<Lesson> lesson = read(text);
            QVERIFY(lesson);
            QCOMPARE(lesson->title, "Café");
            QCOMPARE(lesson->changedSource, "int b;\nint c;\nint c;\n");
            QVERIFY(lesson->choices.size() == 2 && lesson->choices[1].isRight);
        }
    }

    void namesWhatIsWrong_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::newRow("needs a newer Heddle") << "lesson: 1" << "lesson: 2\nnews: x";
        QTest::newRow("must begin with") << "heddle-lesson: 1" << "";
        QTest::newRow("'titel' is not one of the keys") << "title" << "titel";
        QTest::newRow("absent.cu: cannot be read") << "mine.cu" << "absent.cu";
        QTest::newRow("stand 0 times") << "-int a;" << "-int x;";
        QTest::newRow("stand 2 times") << "-int a;" << "-int c;";
        QTest::newRow("no ```diff block") << "```diff" << "```";
        QTest::newRow("marked as right") << "[x]" << "[ ]";
        QTest::newRow("no rewrite 'magic'") << "source:" << "rewrites: magic\nsource:";
        QTest::newRow("is not in the source") << "source:" << "focus: z\nsource:";
    }

    void namesWhatIsWrong()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        const Result<Lesson> lesson = read(replacedAll(lessonText, from.toStdString(), to.toStdString()));
        QVERIFY(!lesson);
        QVERIFY2(lesson.error().message.contains(QTest::currentDataTag()), lesson.error().message.c_str());
    }

    void refusesARecordingOfOtherCode()
    {
        const Result<Lesson> lesson = read(lessonText);
        QVERIFY(writeAtomically(lesson->reportPath(), encodeReport(newReport({.text = "int z;\n"}, {}))));
        QVERIFY(!readRecording(*lesson));
        QVERIFY(writeAtomically(lesson->reportPath(), encodeReport(newReport({.text = lesson->source}, {}))));
        QVERIFY(readRecording(*lesson));
    }

private:
    Result<Lesson> read(const std::string& text) const
    {
        return readLesson(writeFile(m_folder.filePath("mine.lesson"), text.c_str()).toStdString());
    }

    QTemporaryDir m_folder;
};

QTEST_GUILESS_MAIN(LessonsTest)
#include "tst_Lessons.moc"
