#include "StartPage.h"

#include "core/lessons/Lesson.h"
#include "core/report/AnalysisWords.h"
#include "ui/jobs/GpuRunner.h"
#include "ui/state/Preferences.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/RemarkGlyph.h"
#include "ui/widgets/Theme.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>
#include <QTimer>

namespace heddle::ui {

namespace {

constexpr int cardColumns = 2;
constexpr int maxPageWidth = 1300;

QLabel* withText(QLabel* label, const QString& text)
{
    label->setText(text);
    return label;
}

} // namespace

StartPage::StartPage(Preferences* preferences, GpuRunner* runner)
    : m_preferences(preferences)
    , m_runner(runner)
    , m_back(newButton("backToFiles", tr("Back to Your Files")))
    , m_recent(new QListWidget)
    , m_recentSection(new QWidget)
    , m_requirements(new QWidget)
{
    QPushButton* open = newButton("open", tr("Open a CUDA file or report…"));
    open->setDefault(true);
    open->setMinimumHeight(open->sizeHint().height() + 12);
    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);
    connect(m_back, &QPushButton::clicked, this, &StartPage::backRequested);
    setFocusProxy(open);

    m_recent->setObjectName("recentFiles");
    m_recent->setFrameShape(QFrame::NoFrame);
    m_recent->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_recent->setTextElideMode(Qt::ElideMiddle);
    m_recent->setCursor(Qt::PointingHandCursor);
    m_recent->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_recent->setMinimumHeight(4 * fontMetrics().height());
    // Opening a file lists them afresh, which must wait until the list is done with the click.
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(m_recent, signal, this, [this](const QListWidgetItem* item) {
            QTimer::singleShot(0, this, [this, path = item->data(Qt::UserRole).toString()] { emit fileChosen(path); });
        });
    }
    filled(m_recentSection, newColumn({newHeading(tr("Recent"), 1.15, nullptr), {m_recent, 1}}), 0, 6);

    QPushButton* probe = newButton("probe", tr("Check Again"));
    connect(probe, &QPushButton::clicked, runner, &GpuRunner::probe);
    auto* checklist = new QGridLayout(m_requirements);
    checklist->setContentsMargins({});
    checklist->setVerticalSpacing(3);
    checklist->setColumnStretch(2, 1);

    QBoxLayout* left = newColumn(
        {newRow({{newHeading("Heddle", 2.6, nullptr), 1}, m_back}),
         withText(newPlainLabel({}, nullptr), tr("Makes a CUDA program compute the same bits faster, and says why.")),
         open,
         withText(newDimLabel({}, nullptr), tr("Or drop a file here. Opening a file runs nothing.")),
         {m_recentSection, 100},
         {},
         newRow({{newHeading(tr("This machine"), 1.15, nullptr), 1}, probe}),
         m_requirements});
    left->setSpacing(10);

    auto* cards = new QGridLayout;
    cards->setSpacing(10);
    for (const QString& path : preferences->lessonPaths())
        cards->addWidget(newCard(path), cards->count() / cardColumns, cards->count() % cardColumns);
    for (int column = 0; column < cardColumns; ++column)
        cards->setColumnStretch(column, 1);
    QBoxLayout* right = newColumn({newHeading(tr("Samples and lessons"), 1.15, nullptr), {cards, 1}});
    right->setSpacing(10);

    QWidget* page = filled(new QWidget, newRow({{left, 2}, {right, 3}}), 28, 48);
    page->setMaximumSize(maxPageWidth, std::max(700, page->sizeHint().height()));
    setWidget(page);
    setWidgetResizable(true);
    setAlignment(Qt::AlignCenter);
    setFrameShape(QFrame::NoFrame);
    setBackgroundRole(QPalette::Base);

    connect(preferences, &Preferences::recentFilesChanged, this, &StartPage::listRecentFiles);
    connect(runner, &GpuRunner::stateChanged, this, [this] {
        if (!m_runner->isBusy())
            listRequirements();
    });
    listRecentFiles();
    Theme::follow(this, [this] { listRequirements(); });
}

void StartPage::offerWayBack(bool isOffered)
{
    m_back->setVisible(isOffered);
}

QWidget* StartPage::newCard(const QString& lessonPath)
{
    auto* card = new QFrame;
    card->setFrameShape(QFrame::StyledPanel);
    card->setBackgroundRole(QPalette::AlternateBase);
    card->setAutoFillBackground(true);
    const Result<Lesson> lesson = readLesson(lessonPath.toStdString());
    if (!lesson)
        return filled(card, newColumn({withText(newDimLabel({}, nullptr), fromSource(lesson.error().message))}), 12);

    const QString name = QFileInfo(lessonPath).completeBaseName();
    QPushButton* sample = newButton("sample " + name, tr("Open Sample"));
    QPushButton* start = newButton("lesson " + name, tr("Start Lesson"));
    for (QPushButton* button : {sample, start})
        button->setAccessibleDescription(lesson->title);
    connect(sample, &QPushButton::clicked, this,
            [this, path = fromSource(lesson->sourcePath)] { emit sampleChosen(path); });
    connect(start, &QPushButton::clicked, this, [this, lessonPath] { emit fileChosen(lessonPath); });
    return filled(card,
                  newColumn({newHeading(lesson->title, 1.05, nullptr),
                             withText(newPlainLabel({}, nullptr), lesson->summary),
                             {},
                             newRow({sample, start, {}})}),
                  12, 6);
}

void StartPage::listRecentFiles()
{
    m_recent->clear();
    for (const QString& path : m_preferences->recentFiles()) {
        const QFileInfo file(path);
        auto* item = new QListWidgetItem(file.fileName() + "   " + file.path(), m_recent);
        item->setData(Qt::UserRole, path);
        item->setToolTip(plainToolTip(path));
        item->setSizeHint({0, fontMetrics().height() + 8});
    }
    m_recentSection->setVisible(m_recent->count() > 0);
}

void StartPage::listRequirements()
{
    qDeleteAll(m_requirements->findChildren<QLabel*>());
    auto* checklist = static_cast<QGridLayout*>(m_requirements->layout());
    if (m_runner->state() == GpuRunner::State::Probing) {
        checklist->addWidget(withText(newDimLabel({}, nullptr), m_runner->obstacle()), 0, 0, 1, 3);
        return;
    }
    int row = 0;
    for (const Requirement& requirement : m_runner->requirements()) {
        auto* mark = new QLabel;
        const Remark::Kind lack = requirement.isOnlyForTuning ? Remark::Kind::Warning : Remark::Kind::Error;
        mark->setPixmap(glyphOf(requirement.isMet ? Remark::Kind::Stays : lack, devicePixelRatioF()));
        mark->setFixedHeight(fontMetrics().height());
        QLabel* name = withText(newPlainLabel({}, nullptr), fromSource(requirement.name));
        name->setWordWrap(false);
        name->setMinimumWidth(0);
        const QString found = fromSource(requirement.found);
        QLabel* state = requirement.isMet
            ? withText(newDimLabel({}, nullptr), fontMetrics().elidedText(found, Qt::ElideMiddle, 300))
            : withText(newPlainLabel("remedy", nullptr), found + ":\n" + fromSource(requirement.remedy));
        state->setToolTip(plainToolTip(found));
        checklist->addWidget(mark, row, 0, Qt::AlignTop);
        checklist->addWidget(name, row, 1, Qt::AlignTop);
        checklist->addWidget(state, row++, 2);
    }
}

} // namespace heddle::ui
