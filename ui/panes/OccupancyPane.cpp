#include "OccupancyPane.h"

#include "core/report/AnalysisWords.h"
#include "ui/plots/OccupancyPlot.h"
#include "ui/state/Inspection.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QPushButton>
#include <QSpinBox>

namespace heddle::ui {

namespace {

constexpr int kibibyte = 1024;

std::array<int64_t, 3> amountsOf(const BlockResources& resources)
{
    return {resources.threads, resources.registers, resources.sharedBytes};
}

QString describe(const Residency& residency)
{
    const QStringList limits{OccupancyPane::tr("warp slots"), OccupancyPane::tr("registers"),
                             OccupancyPane::tr("shared memory"), OccupancyPane::tr("block slots")};
    if (residency.blocks == 0)
        return OccupancyPane::tr("no such block can be launched");
    if (residency.fraction >= 1)
        return "100%";
    return OccupancyPane::tr("%1%, limited by %2")
        .arg(qRound(100 * residency.fraction))
        .arg(limits[int(residency.limiter)]);
}

} // namespace

OccupancyPane::OccupancyPane(Inspection* inspection)
    : m_inspection(inspection)
    , m_verdict(newPlainLabel("occupancy", nullptr))
    , m_reset(newButton("resetOccupancy", tr("Reset")))
    , m_figure(new QWidget)
{
    struct Description {
        const char* objectName;
        QString axis;
        QString suffix;
        int unit;
        int step;
    };
    const std::array<Description, 3> descriptions{{{"threads", tr("Threads a block"), tr(" threads"), 1, 32},
                                                   {"registers", tr("Registers"), tr(" registers"), 1, 8},
                                                   {"shared", tr("Shared KiB"), tr(" B shared"), kibibyte, kibibyte}}};
    QBoxLayout* plots = newRow({});
    QBoxLayout* boxes = newRow({});
    for (size_t index = 0; index < descriptions.size(); ++index) {
        const auto& [objectName, axis, suffix, unit, step] = descriptions[index];
        auto* box = new QSpinBox;
        auto* plot = new OccupancyPlot(objectName + QString("Plot"), axis, unit);
        m_resources[index] = {box, plot};
        box->setObjectName(objectName);
        box->setAccessibleName(axis);
        box->setSuffix(suffix);
        box->setSingleStep(step);
        plots->addWidget(plot, 1);
        boxes->addWidget(box, 1, Qt::AlignHCenter);
        connect(box, &QSpinBox::valueChanged, this, &OccupancyPane::draw);
        connect(plot, &OccupancyPlot::dragged, box, [box](int64_t value) { box->setValue(int(value)); });
    }
    m_verdict->setToolTip(
        tr("The share of a multiprocessor's warps that could be resident. More is not always faster."));
    m_figure->setAccessibleName(tr("Occupancy"));
    filled(m_figure, plots, 0, 0);
    filled(content(), newColumn({newRow({{m_verdict, 1}, m_reset}), {m_figure, 1}, boxes}), 6, 2);
    setFocusProxy(m_resources[0].box);

    connect(m_reset, &QPushButton::clicked, this, &OccupancyPane::reset);
    connect(inspection, &Inspection::focusChanged, this, &Pane::invalidate);
}

void OccupancyPane::refresh()
{
    const std::vector<Inspection::Side> sides = m_inspection->sides();
    setPlaceholder(sides.empty() ? tr("A kernel's occupancy is drawn here, against each resource that limits it.")
                                 : QString());
    if (sides.empty())
        return;
    content()->setEnabled(m_inspection->isCurrent());
    const Occupancy& latest = sides.back().kernel->occupancy;
    m_device = sides.back().analysed->analysis.input.device;
    m_original = sides.front().kernel->occupancy.resources;
    m_latestName = sides.back().name;
    m_areRegistersAssumed = isAssumed(latest.registers.basis);
    const std::array limits{latest.byBlockSize.back().at, latest.byRegisters.back().at,
                            m_device.sharedBytesPerBlockOptIn};
    for (size_t index = 0; index < limits.size(); ++index) {
        const QSignalBlocker quiet(m_resources[index].box);
        m_resources[index].box->setRange(index == 0 ? 1 : 0,
                                         int(std::max(limits[index], amountsOf(latest.resources)[index])));
    }
    if (amountsOf(std::exchange(m_latest, latest.resources)) != amountsOf(latest.resources))
        reset();
    else
        draw();
}

void OccupancyPane::reset()
{
    for (size_t index = 0; index < m_resources.size(); ++index) {
        const QSignalBlocker quiet(m_resources[index].box);
        m_resources[index].box->setValue(int(amountsOf(m_latest)[index]));
    }
    draw();
}

void OccupancyPane::draw()
{
    const BlockResources shown{m_resources[0].box->value(), m_resources[1].box->value(), m_resources[2].box->value()};
    const Occupancy occupancy = occupancyOf(m_device, shown, 1);
    const Residency original = residencyOf(m_device, m_original);
    const Residency& residency = occupancy.theoretical;
    const std::array curves{&occupancy.byBlockSize, &occupancy.byRegisters, &occupancy.bySharedBytes};
    // Block slots run out where blocks are small, so their remedy is on the first curve.
    const size_t limit = residency.limiter == Residency::Limiter::Blocks ? 0 : size_t(residency.limiter);
    for (size_t index = 0; index < curves.size(); ++index) {
        m_resources[index].plot->present(*curves[index],
                                         {amountsOf(shown)[index], residency.blocks, residency.fraction},
                                         {amountsOf(m_original)[index], original.blocks, original.fraction},
                                         index == limit && residency.fraction < 1);
    }

    const bool isExploring = amountsOf(shown) != amountsOf(m_latest);
    QString verdict = tr("◆ Theoretical occupancy on %1: %2.").arg(fromSource(m_device.name), describe(original));
    if (isExploring || amountsOf(shown) != amountsOf(m_original))
        verdict += tr("  ○ %1: %2.").arg(isExploring ? tr("Explored") : m_latestName, describe(residency));
    else
        verdict += m_areRegistersAssumed ? tr(" Registers are assumed.") : tr(" Drag to explore.");
    m_verdict->setText(verdict);
    m_reset->setEnabled(isExploring);
}

} // namespace heddle::ui
