#include "SetupDialog.h"

#include "analysis/plans/UsableRewrites.h"
#include "core/analyze/AnalyzeArguments.h"
#include "core/report/AnalysisWords.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGroupBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <algorithm>

namespace heddle::ui {

namespace {

QWidget* newGroup(const QString& title, const QList<std::pair<QString, QWidget*>>& rows)
{
    auto* group = new QGroupBox(title);
    auto* form = new QFormLayout(group);
    for (const auto& [label, field] : rows)
        form->addRow(label, field);
    return group;
}

std::optional<QString> textOf(const QLineEdit* field)
{
    return field->text().trimmed().isEmpty() ? std::nullopt : std::optional(field->text().trimmed());
}

/// Splitting would lose empty words, and bytes that are not UTF-8, so an untouched field keeps its words.
std::vector<std::string> wordsOf(const QLineEdit* field, const std::vector<std::string>& given)
{
    return field->text() == joinWords(given) ? given : splitWords(field->text());
}

} // namespace

void listDevices(QComboBox* chooser)
{
    chooser->addItem(SetupDialog::tr("Automatic"), QString());
    for (const Device& device : knownDevices())
        chooser->addItem(QString("%1 (sm_%2)").arg(fromSource(device.name)).arg(device.architecture),
                         fromSource(device.name));
}

void selectDevice(QComboBox* chooser, const std::string& name)
{
    const Result<Device> device = findDevice(name);
    chooser->setCurrentIndex(name.empty() || !device ? 0 : std::max(chooser->findData(fromSource(device->name)), 0));
}

SetupDialog::SetupDialog(RunSetup given, bool startsRun, QWidget* parent)
    : QDialog(parent)
    , m_given(std::move(given))
    , m_command(new QPlainTextEdit)
    , m_problem(newPlainLabel("setupProblem", nullptr))
{
    setWindowTitle(tr("Run Set-up"));
    QLabel* warning = newHeading(
        tr("This program and its flags came from a report. Running it can do anything that you can: read both first."),
        1, this);
    warning->setVisible(startsRun);
    m_command->setObjectName("command");
    m_command->setAccessibleName(tr("The same on the command line"));
    m_command->setReadOnly(true);
    m_command->setTabChangesFocus(true);
    m_command->setFont(Theme::codeFont());
    m_command->setFixedHeight(3 * m_command->fontMetrics().lineSpacing() + 12);

    QWidget* program = newProgramGroup();
    QWidget* search = newSearchGroup();
    QWidget* prediction = newPredictionGroup();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    m_accept = buttons->button(QDialogButtonBox::Ok);
    m_accept->setObjectName("acceptSetup");
    if (startsRun)
        m_accept->setText(tr("Build and Run"));
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    filled(this,
           newColumn({warning,
                      program,
                      {newRow({{search, 1}, {prediction, 1}}), 1},
                      new QLabel(m_command->accessibleName()),
                      m_command,
                      newRow({{m_problem, 1}, buttons})}),
           12, 8);
    buttons->button(startsRun ? QDialogButtonBox::Cancel : QDialogButtonBox::Ok)->setDefault(true);
    resize(780, 580);
    check();
}

QLineEdit* SetupDialog::newField(const QString& objectName, const QString& text, const QString& placeholder) const
{
    auto* field = new QLineEdit(text);
    field->setObjectName(objectName);
    field->setPlaceholderText(placeholder);
    connect(field, &QLineEdit::textChanged, this, &SetupDialog::check);
    return field;
}

QDoubleSpinBox* SetupDialog::newSeconds(const QString& objectName, double seconds) const
{
    auto* box = new QDoubleSpinBox;
    box->setObjectName(objectName);
    box->setDecimals(1);
    box->setRange(0.1, 1e6);
    box->setSuffix(tr(" s"));
    box->setValue(seconds);
    connect(box, &QDoubleSpinBox::valueChanged, this, &SetupDialog::check);
    return box;
}

QWidget* SetupDialog::newProgramGroup()
{
    const Project& project = m_given.project;
    m_arguments = newField("programArguments", joinWords(project.programArguments),
                           tr("none; put \"quotes\" around one that holds a space"));
    m_workingFolder = newField("workingFolder", fromSource(project.workingFolder), QDir::currentPath());
    m_compilerFlags =
        newField("compilerFlags", joinWords(project.compilerFlags), tr("such as -Iinclude -DN=4096 -std=c++20"));
    m_nvccFlags = newField("nvccFlags", fromSource(project.nvccFlags), tr("none"));
    QPushButton* browse = newButton("browse", tr("Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString folder =
                QFileDialog::getExistingDirectory(this, tr("Working Folder"), m_workingFolder->text());
            !folder.isEmpty())
            m_workingFolder->setText(folder);
    });
    QWidget* folderRow = filled(new QWidget, newRow({{m_workingFolder, 1}, browse}), 0);
    folderRow->setFocusProxy(m_workingFolder);
    return newGroup(tr("Program"),
                    {{tr("&Arguments"), m_arguments},
                     {tr("&Working folder"), folderRow},
                     {tr("-&I, -D and -std"), m_compilerFlags},
                     {tr("Other &nvcc flags"), m_nvccFlags}});
}

QWidget* SetupDialog::newSearchGroup()
{
    const TuneOptions& tuning = m_given.tuning;
    m_budget = newSeconds("budget", tuning.budgetSeconds);
    m_timeout = newSeconds("kernelTimeout", tuning.kernelTimeoutSeconds);
    m_rewrites = new QListWidget;
    m_rewrites->setObjectName("rewrites");
    for (const Rewrite* rewrite : allRewrites()) {
        auto* item = new QListWidgetItem(fromSource(rewrite->title), m_rewrites);
        const bool isAllowed = tuning.onlyRewrites.empty() || std::ranges::contains(tuning.onlyRewrites, rewrite->id);
        item->setCheckState(isAllowed ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(fromSource(rewrite->id));
    }
    m_reorder = new QCheckBox(tr("May r&eorder floating-point sums"));
    m_reorder->setObjectName("reorder");
    m_reorder->setToolTip(tr("Results may then differ in their last bits. The difference is measured."));
    m_reorder->setChecked(tuning.mayReorder);
    connect(m_reorder, &QCheckBox::toggled, this, &SetupDialog::check);
    connect(m_rewrites, &QListWidget::itemChanged, this, &SetupDialog::check);
    return newGroup(tr("Search"),
                    {{tr("&Budget"), m_budget},
                     {tr("Kernel &timeout"), m_timeout},
                     {tr("&Rewrites"), m_rewrites},
                     {{}, m_reorder}});
}

QWidget* SetupDialog::newPredictionGroup()
{
    const AnalyzeOptions& analysis = m_given.analysis;
    m_device = newChooser("setupDevice", tr("Predictions are for this card. Measurements use this machine's GPU."), 12);
    listDevices(m_device);
    selectDevice(m_device, analysis.device);
    QStringList sizes;
    for (const auto& [name, value] : analysis.sizes)
        sizes << fromSource(name) + '=' + QString::number(value);
    const auto shape = [](const std::optional<Dim3>& given) {
        return given ? fromSource(toString(*given)) : QString();
    };
    m_sizes = newField("sizes", sizes.join(' '), tr("from the source, or n=4096"));
    m_grid = newField("grid", shape(analysis.grid), tr("from the source, or 128x128"));
    m_block = newField("blockShape", shape(analysis.block), tr("from the source, or 32x8"));
    return newGroup(
        tr("Predictions"),
        {{tr("Target &device"), m_device}, {tr("&Sizes"), m_sizes}, {tr("&Grid"), m_grid}, {tr("B&lock"), m_block}});
}

Result<RunSetup> SetupDialog::setup() const
{
    RunSetup setup = m_given;
    Project& project = setup.project;
    project.programArguments = wordsOf(m_arguments, project.programArguments);
    project.compilerFlags = wordsOf(m_compilerFlags, project.compilerFlags);
    project.nvccFlags = m_nvccFlags->text().toStdString();
    const std::optional<QString> folder = textOf(m_workingFolder);
    project.workingFolder = folder ? QDir(*folder).absolutePath().toStdString() : "";
    if (folder && !QFileInfo(*folder).isDir())
        return Error{"There is no such working folder."};
    for (const std::string& flag : project.compilerFlags) {
        if (flag.size() < 3 || !(flag.starts_with("-I") || flag.starts_with("-D") || flag.starts_with("-std=")))
            return Error{"'" + flag + "' is not -IFOLDER, -DNAME or -std=STANDARD. Other flags have the next field."};
    }

    TuneOptions& tuning = setup.tuning;
    tuning.budgetSeconds = m_budget->value();
    tuning.kernelTimeoutSeconds = m_timeout->value();
    tuning.mayReorder = m_reorder->isChecked();
    tuning.onlyRewrites.clear();
    for (int row = 0; row < m_rewrites->count(); ++row) {
        if (m_rewrites->item(row)->checkState() == Qt::Checked
            && checkReordering(*allRewrites()[row], tuning.mayReorder))
            tuning.onlyRewrites.emplace_back(allRewrites()[row]->id);
    }
    if (tuning.onlyRewrites.empty())
        return Error{"Allow at least one rewrite."};
    if (tuning.onlyRewrites.size() == usableRewrites({}, tuning.mayReorder)->size())
        tuning.onlyRewrites.clear();

    const Result<AnalyzeOptions> analysis =
        parseAnalyzeOptions(m_device->currentData().toString(), m_sizes->text().split(' ', Qt::SkipEmptyParts),
                            textOf(m_grid), textOf(m_block));
    if (!analysis)
        return Error{analysis.error().message.substr(std::string_view("--").size())};
    setup.analysis = *analysis;
    return setup;
}

void SetupDialog::check()
{
    for (int row = 0; row < m_rewrites->count(); ++row)
        m_rewrites->item(row)->setHidden(!checkReordering(*allRewrites()[row], m_reorder->isChecked()));
    const Result<RunSetup> present = setup();
    m_accept->setEnabled(bool(present));
    m_problem->setText(present ? QString() : fromSource(present.error().message));
    if (present)
        m_command->setPlainText(fromSource(tuneCommandOf(*present)));
}

} // namespace heddle::ui
