#include "LessonPane.h"

#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QAbstractTextDocumentLayout>
#include <QButtonGroup>
#include <QPushButton>
#include <QRadioButton>
#include <QShortcut>
#include <QTabBar>
#include <QTextBrowser>
#include <algorithm>

namespace heddle::ui {

LessonPane::LessonPane()
    : m_title(newHeading({}, 1.15, nullptr))
    , m_steps(new QTabBar)
    , m_text(new QTextBrowser)
    , m_choiceList(filled(new QWidget, newColumn({}), 4, 6))
    , m_choices(new QButtonGroup(this))
    , m_measure(newButton("measureLesson", tr("Measure on This GPU")))
    , m_back(newButton("lessonBack", "←"))
    , m_next(newButton("lessonNext", "→"))
{
    m_steps->setObjectName("lessonSteps");
    m_steps->setDocumentMode(true);
    m_steps->setUsesScrollButtons(false);
    for (const QString& name : {tr("Predict"), tr("Reveal"), tr("Change"), tr("Measure")})
        m_steps->addTab(name);
    m_text->setObjectName("lessonText");
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setOpenLinks(false);
    m_back->setAccessibleName(tr("Previous step"));
    m_next->setAccessibleName(tr("Next step"));
    for (QPushButton* button : {m_back, m_next})
        button->setFixedWidth(52);
    filled(content(),
           newColumn({newRow({{m_title, 1}, m_back, m_next}), m_steps, {m_text, 1000}, m_choiceList, m_measure, {}}), 8,
           6);
    setFocusProxy(m_steps);

    // The choices stand right under their question.
    // The layout announces its size before a change of font is laid out, so that is waited for.
    connect(
        m_text->document()->documentLayout(), &QAbstractTextDocumentLayout::update, this,
        [this] { m_text->setMaximumHeight(int(m_text->document()->size().height()) + 4); }, Qt::QueuedConnection);
    connect(m_steps, &QTabBar::currentChanged, this, &LessonPane::stepRequested);
    connect(m_measure, &QPushButton::clicked, this, [this] {
        setFocus();
        emit measureRequested();
    });
    // A presenter's remote sends the page keys.
    for (const auto& [button, step, keys] : {std::tuple{m_back, -1, QList<QKeySequence>{Qt::Key_Left, Qt::Key_PageUp}},
                                             {m_next, 1, {Qt::Key_Right, Qt::Key_PageDown}}}) {
        connect(button, &QPushButton::clicked, this, [this, by = step] { emit stepRequested(m_step + by); });
        auto* shortcut = new QShortcut(this);
        shortcut->setKeys(keys);
        shortcut->setContext(Qt::WidgetWithChildrenShortcut);
        connect(shortcut, &QShortcut::activated, button, &QPushButton::click);
    }
}

void LessonPane::setLesson(const Lesson& lesson)
{
    m_lesson = lesson;
    m_title->setText(lesson.title);
    qDeleteAll(m_choices->buttons());
    for (int index = 0; index < lesson.choices.size(); ++index) {
        auto* choice = new QRadioButton(plainCaption(lesson.choices[index].text));
        choice->setObjectName("choice" + QString::number(index));
        m_choices->addButton(choice, index);
        m_choiceList->layout()->addWidget(choice);
    }
}

void LessonPane::setStep(Lesson::Step step)
{
    m_step = step;
    const QSignalBlocker quiet(m_steps);
    m_steps->setCurrentIndex(step);
    // The focus must not stay on a widget that goes.
    setFocus();
    m_back->setEnabled(step != Lesson::Predict);
    m_next->setEnabled(step != Lesson::Measure);
    invalidate();
}

void LessonPane::setMeasurement(const QString& note, bool canMeasure)
{
    m_measurementNote = note;
    m_canMeasure = canMeasure;
    invalidate();
}

void LessonPane::refresh()
{
    m_choiceList->setVisible(m_step == Lesson::Predict);
    m_measure->setVisible(m_step == Lesson::Measure && m_canMeasure);
    QTextDocument* text = m_text->document();
    text->setMarkdown(m_lesson.texts[m_step],
                      QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                          | QTextDocument::MarkdownNoHTML);

    const QString lead = m_step == Lesson::Reveal ? verdict()
        : m_step == Lesson::Measure               ? m_measurementNote
                                                  : QString();
    QTextCursor cursor(text);
    if (!lead.isEmpty()) {
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Bold);
        cursor.insertText(lead + '\n', bold);
    }
    // Code would keep the desktop's small size.
    cursor.select(QTextCursor::Document);
    QTextCharFormat size;
    size.setFontPointSize(m_text->font().pointSizeF());
    cursor.mergeCharFormat(size);
}

QString LessonPane::verdict() const
{
    if (m_lesson.choices.isEmpty())
        return {};
    const int chosen = m_choices->checkedId();
    if (chosen >= 0 && m_lesson.choices[chosen].isRight)
        return tr("Right: %1").arg(m_lesson.choices[chosen].text);
    const QString answer =
        tr("The answer: %1").arg(std::ranges::find(m_lesson.choices, true, &Lesson::Choice::isRight)->text);
    return chosen < 0 ? answer : tr("Not quite. %1").arg(answer);
}

} // namespace heddle::ui
