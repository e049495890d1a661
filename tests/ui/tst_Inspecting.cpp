#include "WindowDriver.h"
#include "tests/support/Fixtures.h"
#include "ui/editor/RemarkOverlay.h"
#include "ui/plots/OccupancyPlot.h"
#include "ui/plots/WarpPicture.h"

#include <QComboBox>
#include <QSpinBox>
#include <QTest>
#include <QTextBrowser>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;
using Kind = Remark::Kind;

/// One visit to a sample: each step goes on from the last.
class InspectingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_driver.emplace();
        m_driver->click("sample 1-coalescing");
        QVERIFY(m_driver->waitUntilIdle());
        m_source = m_driver->editor()->source();
        QVERIFY(m_source.starts_with("// Lesson: coalescing."));
        QVERIFY(!m_driver->editor()->text().contains("// expect:"));
    }

    void cleanupTestCase() { m_driver.reset(); }

    void ranksAdviceByItsGain()
    {
        const QList<Remark>& remarks = m_driver->remarks();
        QCOMPARE(remarks[0].kind, Kind::AllRewrites);
        QVERIFY(remarks[1].gain > 1.5 && remarks[1].gain >= remarks[2].gain);
        QVERIFY(m_driver->rowOf("Keep 'blurred' in a register") > 0);
        QVERIFY(m_driver->rowOf("Swap x and y") > 0);
        QVERIFY(m_driver->rowOf(Kind::Warning) > 2);
    }

    void marksAndExplainsFindings()
    {
        SourceEditor* editor = m_driver->editor();
        const Remark finding = m_driver->remarks()[m_driver->rowOf(Kind::Warning)];
        m_driver->press(Qt::Key_F8);
        QCOMPARE(editor->caretOffset(), finding.begin);
        const int line = editor->caretLine();
        QCOMPARE(editor->markersAtLine(line), 1U << RemarkOverlay::markerOf(Kind::Warning));
        QCOMPARE(editor->annotation(line).simplified(), finding.explanation().simplified());
        const QString details = WindowDriver::toolTipAt(editor->viewport(), m_driver->pointOf(finding.begin));
        QVERIFY2(details.contains(finding.remedy) && details.contains("Sectors a request: 32, where 4 would do"),
                 qPrintable(details));
        std::array<char, 8> cost{};
        editor->SendScintilla(QsciScintillaBase::SCI_MARGINGETTEXT, uintptr_t(line), cost.data());
        QCOMPARE(cost.data(), "32");

        m_driver->click("explain");
        auto* manual = m_driver->find<QTextBrowser>("manual");
        QVERIFY(manual->toPlainText().contains("sector"));
        m_driver->click("closeManual");

        m_driver->clickRow(0);
        QCOMPARE(editor->annotation(line), "");
        const QPoint inMargin(editor->marginWidth(SourceEditor::LineNumberMargin) + 8,
                              m_driver->pointOf(finding.begin).y());
        QTest::mouseClick(editor->viewport(), Qt::LeftButton, {}, inMargin);
        QVERIFY(editor->annotation(line).contains("Remedy"));
    }

    void stepsThroughWarpsAndIterations()
    {
        QTest::mouseClick(m_driver->editor()->viewport(), Qt::LeftButton, {},
                          m_driver->pointOf(int(m_source.find("image[(row")) + 2));
        QTRY_VERIFY(m_driver->find<QComboBox>("access")->currentText().contains("load of image["));
        auto* picture = m_driver->find<WarpPicture>("firstWarpPicture");
        QCOMPARE(picture->caption(), "32 sectors, 12.5% of the bytes used");
        const auto laneOne = [&] {
            return WindowDriver::toolTipAt(picture, picture->laneRect(1).center().toPoint()).remove(',');
        };
        QCOMPARE(laneOne(), "Lane 1 threadIdx (1 0 0): element 2048 at byte 8192");
        QTest::keyClick(m_driver->find<QSpinBox>("warp"), Qt::Key_Up);
        QTest::keyClick(m_driver->find<QSpinBox>("innerLoop"), Qt::Key_Up);
        QCOMPARE(laneOne(), "Lane 1 threadIdx (1 1 0): element 4097 at byte 16388");
    }

    void drawsTheStoreOfAnAccumulator()
    {
        m_driver->clickRow(m_driver->rowOf("Keep 'blurred' in a register"));
        QVERIFY(m_driver->waitUntilIdle());
        QCOMPARE(m_driver->find<QComboBox>("access")->currentText(), "Line 25: store of blurred[row * width + column]");
        m_driver->clickRow(m_driver->rowOf(Kind::Warning));
    }

    void tabsOnlyToWhatCanBeSeen()
    {
        m_driver->showPane(Docks::Warp);
        for (int count = 0; count < 12 && m_driver->window.focusWidget() != m_driver->editor(); ++count) {
            m_driver->press(Qt::Key_Tab);
            const QWidget* focus = m_driver->window.focusWidget();
            QVERIFY2(!focus->visibleRegion().isEmpty(), qPrintable(focus->objectName()));
        }
    }

    void exploresOccupancyByDragging()
    {
        m_driver->showPane(Docks::Occupancy);
        QVERIFY(m_driver->labelText("occupancy").contains("100%"));
        auto* plot = m_driver->find<OccupancyPlot>("registersPlot");
        QTest::qWait(50);
        QTest::mouseClick(plot, Qt::LeftButton, {}, {int(plot->xAxis->coordToPixel(128)), plot->height() / 2});
        QVERIFY2(m_driver->labelText("occupancy").endsWith("Explored: 25%, limited by registers."),
                 qPrintable(m_driver->labelText("occupancy")));
        m_driver->click("resetOccupancy");
        QVERIFY(!m_driver->labelText("occupancy").contains("Explored"));
        QCOMPARE(m_driver->editor()->source(), m_source);
    }

    void linksPtxToSourceLines()
    {
        m_driver->showPane(Docks::Assembly);
        auto* listing = m_driver->find<SourceEditor>("listing");
        QString lit;
        for (int row = 0; (row = listing->markerFindNext(row, 1)) >= 0; ++row)
            lit += listing->text(row);
        QVERIFY2(lit.contains("ld.global.f32") && !lit.contains("st.global"), qPrintable(lit));

        QVERIFY(listing->findFirst("st.global", false, true, false, true, true, 0, 0));
        QTRY_VERIFY(
            m_driver->editor()->text(m_driver->editor()->caretLine()).contains("blurred[row * width + column] = 0.0f"));
        m_driver->showPane(Docks::Suggestions);
    }

    void previewsAndAppliesARewriteAsOneUndoStep()
    {
        m_driver->showPane(Docks::Warp);
        m_driver->clickRow(m_driver->rowOf("Swap x and y"));
        m_driver->click("preview");
        QVERIFY(m_driver->waitUntilIdle());
        const auto* rewritten = m_driver->find<SourceEditor>("after");
        QVERIFY(rewritten->text().startsWith("__global__ void blurColumns(unsigned extentX"));
        m_driver->click("wholeFile");
        QVERIFY(rewritten->text().contains("launch_blurColumns"));
        QVERIFY(m_driver->labelText("diffSummary").contains("Not measured"));
        const auto* after = m_driver->find<WarpPicture>("secondWarpPicture");
        QVERIFY(after->isVisible());
        QCOMPARE(after->caption(), "4 sectors, 100% of the bytes used");

        m_driver->click("apply");
        QVERIFY(m_driver->editor()->isVisible() && m_driver->editor()->text().contains("blurColumns_tuned"));
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(m_driver->editor()->source(), m_source);
    }

    void previewsAPlanOfTheUsersOwn()
    {
        const auto preview = [&](const QString& plan) {
            const auto type = [&](QWidget* dialog) {
                WindowDriver::typeInto(dialog->findChild<QLineEdit*>(), plan);
                QTest::keyClick(dialog, Qt::Key_Return);
            };
            QVERIFY(m_driver->waitUntilIdle());
            WindowDriver::handling(type, [&] { m_driver->press(Qt::CTRL | Qt::SHIFT | Qt::Key_P); });
            QVERIFY(m_driver->waitUntilIdle());
        };
        preview("magic");
        QVERIFY(m_driver->bannerText().contains("no rewrite 'magic'"));

        preview("unroll=4, pad");
        const QString summary = m_driver->labelText("diffSummary");
        QVERIFY2(summary.startsWith("unroll=4. Not measured.") && summary.contains("pad is not applied"),
                 qPrintable(summary));
        QCOMPARE(m_driver->bannerText(), "");
        m_driver->click("apply");
        QVERIFY(m_driver->editor()->text().contains("#pragma unroll 4"));
        m_driver->press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(m_driver->editor()->source(), m_source);
    }

    void savesASampleOnlyAsACopy()
    {
        const std::string sample = contentsOf(checkoutPath("sample_kernels/coalescing.cu"));
        m_driver->typeAtStart("// mine\n");
        const QString path = m_driver->naming("mine.cu", [&] { m_driver->press(Qt::CTRL | Qt::Key_S); });
        QCOMPARE(contentsOf(path), "// mine\n" + m_source);
        QCOMPARE(contentsOf(checkoutPath("sample_kernels/coalescing.cu")), sample);
    }

private:
    std::optional<WindowDriver> m_driver;
    std::string m_source;
};

QTEST_MAIN(InspectingTest)
#include "tst_Inspecting.moc"
