#include "Bars.h"

#include "Commands.h"
#include "EditorArea.h"
#include "SetupDialog.h"
#include "core/report/AnalysisWords.h"
#include "ui/editor/SourceEditor.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"
#include "ui/state/Preferences.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QComboBox>
#include <QMainWindow>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>
#include <QToolBar>

namespace heddle::ui {

namespace {

QComboBox* newKernelChooser(Inspection* inspection)
{
    QComboBox* chooser = newChooser("kernel", QObject::tr("The kernel that the pictures show"), 14);
    QObject::connect(inspection, &Inspection::focusChanged, chooser, [=] {
        const Inspection::Side focus = inspection->focus();
        QStringList names;
        for (size_t index = 0; focus.kernel && index < focus.analysed->analysis.kernels.size(); ++index)
            names << fromSource(focus.analysed->analysis.kernels[index].kernel->qualifiedName());
        setEntries(chooser, names, focus.kernel ? int(focus.kernel - focus.analysed->analysis.kernels.data()) : -1);
    });
    QObject::connect(chooser, &QComboBox::activated, inspection, [=](int kernel) {
        inspection->setFocus(kernel, -1);
        const Inspection::Side focus = inspection->focus();
        const SourceRange& name = focus.kernel->kernel->nameRange;
        SourceEditor* editor = inspection->document()->editor();
        if (inspection->isCurrent() && name.file == &focus.analysed->analysis.program->mainFile())
            editor->showFromTop(editor->positionOf(name.begin));
    });
    return chooser;
}

QComboBox* newDeviceChooser(const Workbench& bench)
{
    QComboBox* chooser =
        newChooser("device", QObject::tr("Predictions are for this card. Measurements use this machine's GPU."), 11);
    listDevices(chooser);
    QObject::connect(bench.inspection, &Inspection::statusChanged, chooser, [&bench, chooser] {
        if (const Document* document = bench.inspection->document())
            selectDevice(chooser, document->setup().analysis.device);
    });
    QObject::connect(chooser, &QComboBox::activated, bench.inspection, [&bench, chooser] {
        Document* document = bench.inspection->document();
        RunSetup setup = document->setup();
        setup.analysis.device = chooser->currentData().toString().toStdString();
        document->setSetup(setup);
        if (!document->isCopy())
            bench.preferences->rememberSetup(setup);
    });
    return chooser;
}

QLabel* newLine(const QString& objectName, const QString& text = {})
{
    QLabel* label = newPlainLabel(objectName, nullptr);
    label->setWordWrap(false);
    label->setText(text);
    label->setContentsMargins(6, 0, 6, 0);
    return label;
}

} // namespace

void buildToolBar(const Workbench& bench, const Commands& commands)
{
    QToolBar* bar = bench.window->addToolBar(QObject::tr("Tools"));
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextOnly);
    const auto addActions = [&](const QStringList& names) {
        for (const QString& name : names)
            bar->addAction(commands.action(name));
    };
    addActions({"openFile", "startPage"});
    bar->addSeparator();
    bar->addWidget(newLine({}, QObject::tr("Kernel")));
    bar->addWidget(newKernelChooser(bench.inspection));
    bar->addWidget(newLine({}, QObject::tr("Target")));
    bar->addWidget(newDeviceChooser(bench));
    bar->addSeparator();
    addActions({"setup", "tune", "benchmarkEdit", "profile"});
    bar->addWidget(filled(new QWidget, newRow({LayoutItem()}), 0));
    addActions({"classroom"});
    bar->hide();
    QObject::connect(bench.area, &EditorArea::startPageShown, bar, &QWidget::setHidden);
}

void buildStatusBar(const Workbench& bench)
{
    QLabel* analysis = newLine("analysisStatus");
    QLabel* activity = newLine("activity");
    QLabel* format = newLine("format");
    auto* progress = new QProgressBar;
    progress->setFixedWidth(160);
    QPushButton* cancel = newButton("cancel", QObject::tr("Cancel"));
    QStatusBar* bar = bench.window->statusBar();
    bar->setSizeGripEnabled(false);
    bar->addWidget(analysis, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{activity, progress, cancel, format})
        bar->addPermanentWidget(widget);

    QObject::connect(bench.inspection, &Inspection::statusChanged, bar, [=, inspection = bench.inspection] {
        analysis->setText(inspection->status());
        format->setText(inspection->document() ? inspection->document()->editor()->formatName() : QString());
    });
    GpuRunner* runner = bench.measurements->runner();
    const auto showState = [=] {
        progress->setVisible(runner->isBusy());
        cancel->setVisible(runner->isBusy());
        cancel->setEnabled(runner->state() == GpuRunner::State::Running);
        activity->setText(runner->state() == GpuRunner::State::Unavailable
                              ? QObject::tr("Predictions only: this machine cannot measure")
                              : QString());
        activity->setToolTip(plainToolTip(runner->isBusy() ? QString() : runner->obstacle()));
    };
    showState();
    QObject::connect(runner, &GpuRunner::stateChanged, bar, showState);
    QObject::connect(runner, &GpuRunner::progressed, bar, [=](const QString& text, double fraction) {
        activity->setText(text);
        progress->setValue(qRound(100 * fraction));
    });
    QObject::connect(cancel, &QPushButton::clicked, runner, &GpuRunner::cancel);
}

} // namespace heddle::ui
