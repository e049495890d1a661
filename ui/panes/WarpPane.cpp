#include "WarpPane.h"

#include "core/report/AnalysisWords.h"
#include "core/report/Ranking.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QComboBox>
#include <QSpinBox>
#include <algorithm>

namespace heddle::ui {

namespace {

/// An atomic's text names its kind already.
QString wordsFor(const AccessAnalysis& access)
{
    const QString text = fromSource(access.text);
    return access.kind == Access::Kind::Atomic ? text
                                               : WarpPane::tr("%1 of %2").arg(fromSource(toString(access.kind)), text);
}

} // namespace

void WarpPane::Stepper::setRange(const QString& name, int64_t count, const QString& meaning) const
{
    const QSignalBlocker quiet(box);
    label->setText(name);
    box->setAccessibleName(name);
    box->setToolTip(plainToolTip(meaning));
    box->setRange(0, int(std::clamp<int64_t>(count - 1, 0, INT_MAX)));
    label->setVisible(count > 1);
    box->setVisible(count > 1);
}

WarpPane::WarpPane(Inspection* inspection)
    : m_inspection(inspection)
    , m_accesses(newChooser("access", tr("Access"), 12))
    , m_figure(new QWidget)
    , m_pictures{new WarpPicture("firstWarpPicture"), new WarpPicture("secondWarpPicture")}
{
    QBoxLayout* controls = newRow({{m_accesses, 1}});
    m_block = newStepper("block", controls);
    m_warp = newStepper("warp", controls);
    m_loops = {newStepper("outerLoop", controls), newStepper("innerLoop", controls)};
    filled(m_figure, newRow({{m_pictures[0], 1}, {m_pictures[1], 1}}), 0, 12);
    m_figure->setAccessibleName(tr("Warp access"));
    filled(content(), newColumn({controls, {m_figure, 1}}), 4);
    setFocusProxy(m_accesses);

    connect(inspection, &Inspection::focusChanged, this, &Pane::invalidate);
    connect(m_accesses, &QComboBox::activated, this, [this](int access) {
        const Inspection::Side focus = m_inspection->focus();
        // The list is renewed only in a later event.
        if (focus.kernel)
            m_inspection->setFocus(int(focus.kernel - focus.analysed->analysis.kernels.data()), access);
    });
}

WarpPane::Stepper WarpPane::newStepper(const QString& objectName, QBoxLayout* row) const
{
    const Stepper stepper{newPlainLabel({}, nullptr), new QSpinBox};
    stepper.label->setWordWrap(false);
    stepper.box->setObjectName(objectName);
    stepper.box->setWrapping(true);
    row->addWidget(stepper.label);
    row->addWidget(stepper.box);
    connect(stepper.box, &QSpinBox::valueChanged, this, &WarpPane::draw);
    return stepper;
}

void WarpPane::refresh()
{
    const Inspection::Side focus = m_inspection->focus();
    if (!focus.access) {
        setPlaceholder(focus.kernel ? tr("This kernel touches no memory.")
                                    : tr("A kernel's warps are drawn here, over the memory that they touch."));
        return;
    }
    setPlaceholder({});
    content()->setEnabled(m_inspection->isCurrent());
    listAccesses();

    const std::vector<Inspection::Side> sides = m_inspection->sides();
    for (size_t index = 0; index < m_walks.size(); ++index) {
        Walk& walk = m_walks[index];
        const Inspection::Side side = index < sides.size() ? sides[index] : Inspection::Side();
        if (side.kernel != walk.side.kernel)
            walk.walk.reset();
        walk.side = side;
        if (side.kernel && !walk.walk)
            walk.walk.emplace(*side.kernel);
        m_pictures[index]->setVisible(side.kernel != nullptr);
    }
    fitSteppers(m_walks[0].side.access ? m_walks[0] : m_walks[1]);
    draw();
}

void WarpPane::listAccesses()
{
    const Inspection::Side focus = m_inspection->focus();
    QStringList names;
    for (const AccessAnalysis& access : focus.kernel->accesses) {
        names << tr("Line %1: %2").arg(QString::number(access.range.line()), wordsFor(access));
    }
    setEntries(m_accesses, names, int(focus.access - focus.kernel->accesses.data()));
}

void WarpPane::fitSteppers(const Walk& walk)
{
    if (!walk.side.access)
        return;
    const AccessAnalysis& access = *walk.side.access;
    const LaunchSetting& launch = walk.side.kernel->launch;
    const Dim3& grid = launch.grid.value;
    m_block.setRange(tr("Block"), int64_t(volumeOf(grid)),
                     tr("Of a grid of %1, counted along x first").arg(fromSource(toString(grid))));
    m_warp.setRange(tr("Warp"), launch.warpsPerBlock(),
                    tr("Of a block of %1").arg(fromSource(toString(launch.block.value))));
    std::vector<WarpWalk::LoopExtent> loops = walk.walk->loopsOf(access);
    loops.insert(loops.begin(), m_loops.size(), {});
    for (size_t index = 0; index < m_loops.size(); ++index) {
        const WarpWalk::LoopExtent& loop = loops[loops.size() - m_loops.size() + index];
        m_loops[index].setRange(loop.counter.empty() ? tr("Iteration")
                                                     : tr("%1 loop").arg(fromSource(loop.counter).left(12)),
                                loop.trips, tr("The iteration of the loop on line %1, from 0").arg(loop.line));
    }

    // The steppers stay where they are while the user edits around the same access.
    const QString name = fromSource(walk.side.kernel->kernel->name + access.text);
    if (std::exchange(m_steppedAccess, name) == name)
        return;
    const WarpPosition start = walk.walk->busyPosition(access);
    const int64_t block = start.block[0] + int64_t{grid[0]} * (start.block[1] + int64_t{grid[1]} * start.block[2]);
    for (const auto& [stepper, value] :
         {std::pair{m_block, block}, {m_warp, start.warp}, {m_loops[0], 0}, {m_loops[1], 0}}) {
        const QSignalBlocker quiet(stepper.box);
        stepper.box->setValue(int(value));
    }
}

WarpPicture::Content WarpPane::contentOf(const Walk& walk) const
{
    const auto& [analysed, kernel, access, name] = walk.side;
    WarpPicture::Content picture{.title = name};
    if (!access) {
        picture.absence = tr("This version has no such access.");
        return picture;
    }
    const QString what = fromSource(toString(access->space)) + ' ' + wordsFor(*access);
    picture.title = name.isEmpty() ? tr("Predicted %1").arg(what) : name + ": " + what;

    // The other version may have fewer blocks, warps or iterations.
    const LaunchSetting& launch = kernel->launch;
    const Dim3& grid = launch.grid.value;
    const auto block = uint32_t(uint64_t(m_block.box->value()) % std::max<uint64_t>(volumeOf(grid), 1));
    WarpPosition position{{block % grid[0], block / grid[0] % grid[1], block / grid[0] / grid[1]},
                          m_warp.box->value() % launch.warpsPerBlock()};
    const std::vector<WarpWalk::LoopExtent> loops = walk.walk->loopsOf(*access);
    for (size_t depth = 0; depth < loops.size(); ++depth) {
        const size_t fromInnermost = loops.size() - 1 - depth;
        const int iteration =
            fromInnermost < m_loops.size() ? m_loops[m_loops.size() - 1 - fromInnermost].box->value() : 0;
        position.iterations.push_back(iteration % loops[depth].trips);
    }

    const std::optional<Request> request = walk.walk->requestAt(*access, position);
    if (access->space == MemorySpace::Local || access->space == MemorySpace::Register)
        picture.absence = tr("Each thread has this array to itself.");
    else if (!request)
        picture.absence = tr("These addresses depend on data, or on code that is not followed. The launch makes "
                             "%1 such requests.")
                              .arg(formatCount(access->requests));
    else
        picture.request = *request;
    picture.space = access->space;
    picture.isLoad = access->kind == Access::Kind::Load;
    picture.requests = access->requests;
    picture.blockShape = launch.block.value;
    picture.warp = position.warp;
    picture.elementBytes = std::max<int64_t>(access->bytes, 1);
    return picture;
}

void WarpPane::draw()
{
    std::vector<WarpPicture::Content> contents;
    int extent = 0;
    for (const Walk& walk : m_walks) {
        if (walk.side.kernel)
            extent = std::max(extent, WarpPicture::extentOf(contents.emplace_back(contentOf(walk))));
    }
    for (size_t index = 0; index < contents.size(); ++index)
        m_pictures[index]->setContent(contents[index], extent);
}

} // namespace heddle::ui
