#include "BenchmarkPanel.h"

#include "ui/jobs/TuneRunner.h"
#include "ui/widgets/PlainText.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>
#include <algorithm>

namespace heddle::ui {

namespace {

/// The reverse of QProcess::splitCommand, which reads three quotes as one.
QString joined(const std::vector<std::string>& arguments)
{
    QStringList words;
    for (const std::string& argument : arguments) {
        const QString word = QString::fromStdString(argument).replace('"', R"(""")");
        const bool needsQuotes = word.isEmpty() || std::ranges::any_of(word, [](QChar c) { return c.isSpace(); });
        words << (needsQuotes ? '"' + word + '"' : word);
    }
    return words.join(' ');
}

} // namespace

BenchmarkPanel::BenchmarkPanel(TuneRunner* runner, std::vector<std::string> programArguments, QWidget* parent)
    : QWidget(parent)
    , m_runner(runner)
    , m_givenArguments(std::move(programArguments))
    , m_arguments(new QLineEdit(joined(m_givenArguments), this))
    , m_start(new QPushButton(tr("Apply and &benchmark"), this))
    , m_progress(new QProgressBar(this))
    , m_cancel(new QPushButton(tr("Cancel"), this))
    , m_note(newPlainLabel("benchmarkNote", this))
{
    m_arguments->setObjectName("programArguments");
    m_arguments->setPlaceholderText(tr("none"));
    m_arguments->setToolTip(tr("Separated by spaces. Put double quotes around one that holds a space."));
    m_start->setObjectName("benchmark");
    m_start->setDefault(true);
    m_cancel->setObjectName("cancel");
    for (QWidget* widget : std::initializer_list<QWidget*>{m_start, m_progress, m_cancel})
        widget->setFixedHeight(2 * fontMetrics().height());
    m_note->setAlignment(Qt::AlignTop);
    m_note->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* argumentsLabel = new QLabel(tr("Program &arguments"), this);
    argumentsLabel->setBuddy(m_arguments);
    auto* argumentsRow = new QHBoxLayout;
    argumentsRow->addWidget(argumentsLabel);
    argumentsRow->addWidget(m_arguments);
    auto* buttonRow = new QHBoxLayout;
    buttonRow->addWidget(m_start, 1);
    buttonRow->addWidget(m_progress, 1);
    buttonRow->addWidget(m_cancel);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(argumentsRow);
    layout->addLayout(buttonRow);
    layout->addWidget(m_note);

    connect(m_start, &QPushButton::clicked, this, [this] { emit requested(m_selected->tuneOptions); });
    connect(m_cancel, &QPushButton::clicked, runner, &TuneRunner::cancel);
    connect(runner, &TuneRunner::progressed, this, &BenchmarkPanel::showProgress);
    connect(runner, &TuneRunner::stateChanged, this, [this] { showProgress(tr("Starting…"), 0); });
    showState();
}

void BenchmarkPanel::setSelected(const std::optional<Remark>& remark)
{
    m_selected = remark;
    showState();
}

std::vector<std::string> BenchmarkPanel::programArguments() const
{
    // Splitting would lose empty arguments, and bytes that are not UTF-8.
    if (m_arguments->text() == joined(m_givenArguments))
        return m_givenArguments;
    std::vector<std::string> arguments;
    for (const QString& word : QProcess::splitCommand(m_arguments->text()))
        arguments.push_back(word.toStdString());
    return arguments;
}

void BenchmarkPanel::showState()
{
    const TuneRunner::State state = m_runner->state();
    const bool isBusy = state == TuneRunner::State::Running || state == TuneRunner::State::Cancelling;
    m_start->setEnabled(state == TuneRunner::State::Ready && m_selected && m_selected->canBeBenchmarked());
    m_start->setVisible(!isBusy);
    m_progress->setVisible(isBusy);
    m_cancel->setVisible(isBusy);
    m_cancel->setEnabled(state == TuneRunner::State::Running);
    m_note->setText(note());
}

void BenchmarkPanel::showProgress(const QString& activity, double fraction)
{
    m_activity = activity;
    m_progress->setValue(qRound(100 * fraction));
    showState();
}

QString BenchmarkPanel::note() const
{
    switch (m_runner->state()) {
    case TuneRunner::State::Probing:
        return tr("Looking for a GPU and the CUDA compiler…");
    case TuneRunner::State::Unavailable:
        return tr("This machine cannot benchmark. %1").arg(m_runner->obstacle());
    case TuneRunner::State::Running:
        return m_activity;
    case TuneRunner::State::Cancelling:
        return tr("Cancelling…");
    case TuneRunner::State::Ready:
        break;
    }
    if (!m_selected)
        return tr("A benchmark needs the analysis first.");
    if (m_selected->kind == Remark::Kind::Error)
        return tr("Mend the error first.");
    if (!m_selected->canBeBenchmarked())
        return tr("Select an offered rewrite, or all rewrites, to benchmark it.");
    return tr("Builds your program and runs it twice: as it is, and as tuned. Nothing runs until you press it.");
}

} // namespace heddle::ui
