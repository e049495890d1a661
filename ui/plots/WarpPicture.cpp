#include "WarpPicture.h"

#include "analysis/model/RequestLayout.h"
#include "analysis/model/WarpWalk.h"
#include "core/report/Ranking.h"
#include "ui/widgets/PlainText.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScopeGuard>
#include <QToolTip>
#include <algorithm>
#include <bit>

namespace heddle::ui {

namespace {

constexpr double margin = 8;
constexpr int minSectorsAcross = 8;
constexpr int minWordsUp = 4;
constexpr double maxSectorHeight = 64;

QFont smallFont(QFont font)
{
    font.setPointSizeF(font.pointSizeF() * 0.8);
    return font;
}

/// Writes the index of one of 32 columns, or of every fourth where they are narrow.
void number(QPainter& painter, const QRectF& column, int index)
{
    if (index % 4 == 0 || column.width() > painter.fontMetrics().horizontalAdvance("00") + 2)
        painter.drawText(column, Qt::AlignCenter | Qt::TextDontClip, QString::number(index));
}

} // namespace

WarpPicture::WarpPicture(const QString& objectName)
{
    setObjectName(objectName);
    setMouseTracking(true);
    setMinimumSize(200, 120);
}

int WarpPicture::extentOf(const Content& content)
{
    if (content.space != MemorySpace::Shared)
        return int(sectorsOf(content.request).size());
    int depth = 0;
    for (const TouchedWord& word : wordsOf(content.request))
        depth = std::max(depth, word.depth + 1);
    return depth;
}

void WarpPicture::setContent(Content content, int extent)
{
    m_content = std::move(content);
    m_extent = extent;
    setAccessibleName(m_content.title);
    setAccessibleDescription(caption());
    update();
}

QString WarpPicture::caption() const
{
    const Request& request = m_content.request;
    if (!m_content.absence.isEmpty())
        return m_content.absence;
    if (request.lanes == 0)
        return tr("No lane of this warp makes the access here");
    const auto counted = [](int count, const QString& one, const QString& many) {
        return QString("%1 %2").arg(count).arg(count == 1 ? one : many);
    };
    if (m_content.space == MemorySpace::Constant)
        return counted(globalCostOf(request).elements, tr("address, from the constant cache"),
                       tr("addresses, served one by one"));
    if (m_content.space == MemorySpace::Shared) {
        const SharedCost cost = sharedCostOf(request, m_content.isLoad);
        return counted(cost.wavefronts, tr("pass"), tr("passes"))
            + (cost.ways > 1 ? tr(": a %1-way bank conflict").arg(cost.ways) : tr(": no bank conflict"));
    }
    const std::vector<TouchedSector> sectors = sectorsOf(request);
    return counted(int(sectors.size()), tr("sector"), tr("sectors"))
        + tr(", %1% of the bytes used").arg(100 * usedShareOf(sectors), 0, 'g', 3);
}

QRectF WarpPicture::stage() const
{
    const double line = fontMetrics().height();
    const double labels = QFontMetrics(smallFont(font())).horizontalAdvance(tr("sectors")) + margin;
    return QRectF(rect()).adjusted(margin + labels, 1.35 * line, -margin, -1.3 * line);
}

QRectF WarpPicture::laneRect(int lane) const
{
    const QRectF room = stage();
    const double width = room.width() / lanesPerWarp;
    return {room.left() + lane * width, room.top(), width, double(fontMetrics().height())};
}

std::vector<WarpPicture::Target> WarpPicture::sectorTargets() const
{
    const std::vector<TouchedSector> sectors = sectorsOf(m_content.request);
    const QRectF room = stage().adjusted(0, 0, 0, -fontMetrics().height());
    const double width = room.width() / std::max(m_extent, minSectorsAcross);
    const double height = std::min(room.height() * 0.3, maxSectorHeight);
    // Sectors that are not neighbours in memory stand apart.
    const bool areNeighbours =
        sectors.empty() || sectors.back().offset - sectors.front().offset < std::ssize(sectors) * sectorBytes;
    const double gap = areNeighbours ? 0 : width / 5;
    std::vector<Target> all;
    double right = room.center().x() - width * double(sectors.size()) / 2;
    for (const TouchedSector& sector : sectors) {
        const bool adjoins = !all.empty() && sector.offset == all.back().offset + sectorBytes;
        const double left = adjoins ? all.back().box.right() : right + gap / 2;
        all.push_back(
            {{left, room.bottom() - height, width - gap, height}, sector.lanes, sector.usedBytes, sector.offset});
        right += width;
    }
    return all;
}

std::vector<WarpPicture::Target> WarpPicture::wordTargets() const
{
    const double line = fontMetrics().height();
    const QRectF room = stage().adjusted(0, 2 * line, 0, -line);
    const double height = room.height() / std::max(m_extent, minWordsUp);
    std::vector<Target> all;
    for (const TouchedWord& word : wordsOf(m_content.request)) {
        const QRectF column = laneRect(word.bank);
        all.push_back({.box = {column.left(), room.bottom() - (word.depth + 1) * height, column.width(), height},
                       .lanes = word.lanes,
                       .isFirstInBank = word.depth == 0});
    }
    return all;
}

std::vector<WarpPicture::Target> WarpPicture::targets() const
{
    return m_content.space == MemorySpace::Shared ? wordTargets() : sectorTargets();
}

void WarpPicture::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    painter.setRenderHint(QPainter::Antialiasing);
    // Drawing with less opacity would let the hatching show through the used bytes.
    const QScopeGuard dim([&] {
        painter.setOpacity(isEnabled() ? 0 : 1 - Theme::staleOpacity);
        painter.fillRect(rect(), theme.paper);
    });
    const QRect text = rect().adjusted(int(margin), 1, -int(margin), -1);
    const auto write = [&](const QString& words, Qt::Alignment where, const QColor& colour, int taken = 0) {
        painter.setPen(colour);
        painter.drawText(text, int(where),
                         painter.fontMetrics().elidedText(words, Qt::ElideRight, text.width() - taken));
        return painter.fontMetrics().horizontalAdvance(words + "  ");
    };
    write(m_content.title, Qt::AlignLeft | Qt::AlignTop, theme.ink);
    if (!m_content.absence.isEmpty()) {
        painter.setPen(theme.dimInk);
        painter.drawText(text, Qt::AlignCenter | Qt::TextWordWrap, m_content.absence);
        return;
    }
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    const int taken = write(caption(), Qt::AlignLeft | Qt::AlignBottom, theme.ink);
    painter.setFont(font());
    const QString requests = m_content.requests > 0 ? tr("requests: %1").arg(formatCount(m_content.requests))
                                                    : tr("requests: optimised away");
    if (m_content.space != MemorySpace::Constant && fontMetrics().horizontalAdvance(requests) < text.width() - taken)
        write(requests, Qt::AlignRight | Qt::AlignBottom, theme.ink, taken);

    painter.setFont(smallFont(font()));
    const std::vector<Target> all = targets();
    paintLanes(painter, all);
    m_content.space == MemorySpace::Shared ? paintBanks(painter, all) : paintSectors(painter, all);
}

void WarpPicture::paintLanes(QPainter& painter, const std::vector<Target>& all) const
{
    const Theme& theme = Theme::current();
    painter.setPen(theme.dimInk);
    painter.drawText(QRectF(margin, laneRect(0).top(), width(), laneRect(0).height()), Qt::AlignVCenter, tr("lanes"));
    for (int lane = 0; lane < lanesPerWarp; ++lane) {
        const QRectF box = laneRect(lane);
        const bool isHovered = hasLane(m_hovered, lane);
        const bool isActive = hasLane(m_content.request.lanes, lane);
        painter.setPen(QPen(isActive ? QColor(Qt::transparent) : theme.dimInk, 1, Qt::DotLine));
        painter.setBrush(isActive ? theme.tint(theme.accent, isHovered ? 0.7F : 0.3F) : theme.shade);
        painter.drawRoundedRect(box.adjusted(0.75, 0, -0.75, 0), 2, 2);

        const auto target = std::ranges::find_if(all, [&](const Target& one) { return hasLane(one.lanes, lane); });
        if (target == all.end())
            continue;
        const double byte = double(m_content.request.offsets[lane] - target->offset) + m_content.request.bytes / 2.0;
        const double across = m_content.space == MemorySpace::Shared ? 0.5 : byte / sectorBytes;
        painter.setPen(isHovered ? QPen(theme.ink, 2) : QPen(theme.tint(theme.accent, 0.5F), 1));
        painter.drawLine(QPointF(box.center().x(), box.bottom()),
                         QPointF(target->box.left() + across * target->box.width(), target->box.top()));
    }
    for (int lane = 0; lane < lanesPerWarp; ++lane) {
        painter.setPen(hasLane(m_content.request.lanes, lane) ? theme.ink : theme.dimInk);
        number(painter, laneRect(lane), lane);
    }
}

void WarpPicture::paintSectors(QPainter& painter, const std::vector<Target>& sectors) const
{
    const Theme& theme = Theme::current();
    double labelsEnd = 0;
    for (const Target& sector : sectors) {
        const QRectF& box = sector.box;
        if (m_content.space != MemorySpace::Constant) {
            painter.fillRect(box, theme.tint(theme.warning, 0.15F));
            painter.fillRect(box, QBrush(theme.tint(theme.warning, 0.7F), Qt::BDiagPattern));
        }
        for (int first = 0; first < sectorBytes && sector.usedBytes >> first != 0;) {
            first += std::countr_zero(sector.usedBytes >> first);
            const int run = std::countr_one(sector.usedBytes >> first);
            const double byteWidth = box.width() / sectorBytes;
            painter.fillRect(
                QRectF(box.left() + first * byteWidth, box.top(), std::max(run * byteWidth, 2.0), box.height()),
                theme.accent);
            first += run;
        }
        painter.setPen(QPen(sector.usedBytes == ~0U && (sector.lanes & m_hovered) == 0 ? theme.paper : theme.ink,
                            (sector.lanes & m_hovered) != 0 ? 2 : 0.7));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(box);

        const QString offset = QString("+%L1").arg(sector.offset - sectors.front().offset);
        const double end = box.left() + painter.fontMetrics().horizontalAdvance(offset);
        if (box.left() >= labelsEnd && end <= width()) {
            painter.setPen(theme.dimInk);
            painter.drawText(QPointF(box.left(), box.bottom() + painter.fontMetrics().ascent() + 1), offset);
            labelsEnd = end + 2 * margin;
        }
    }
    if (!sectors.empty()) {
        const QRectF& box = sectors.front().box;
        painter.setPen(theme.dimInk);
        painter.drawText(QRectF(margin, box.top(), width(), box.height()), Qt::AlignVCenter, tr("sectors"));
        painter.drawText(QPointF(margin, box.bottom() + painter.fontMetrics().ascent() + 1), tr("bytes"));
    }
}

void WarpPicture::paintBanks(QPainter& painter, const std::vector<Target>& words) const
{
    const Theme& theme = Theme::current();
    for (const Target& word : words) {
        const bool isHovered = (word.lanes & m_hovered) != 0;
        painter.fillRect(word.box.adjusted(0.75, 0.4, -0.75, -0.4),
                         isHovered                ? theme.ink
                             : word.isFirstInBank ? theme.accent
                                                  : theme.warning);
    }
    const double line = fontMetrics().height();
    const double top = stage().bottom() - line;
    for (int bank = 0; bank < bankCount; ++bank)
        painter.fillRect(QRectF(laneRect(bank).left() + 0.75, top + 1, laneRect(bank).width() - 1.5, line - 1),
                         theme.rule);
    painter.setPen(theme.ink);
    for (int bank = 0; bank < bankCount; ++bank)
        number(painter, {laneRect(bank).left(), top, laneRect(bank).width(), line}, bank);
    painter.setPen(theme.dimInk);
    painter.drawText(QRectF(margin, top, width(), line), Qt::AlignVCenter, tr("banks"));
}

bool WarpPicture::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(describe(lanesAt(help->pos()))), this);
        return true;
    }
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
        const LaneMask lanes =
            event->type() == QEvent::Leave ? 0 : lanesAt(static_cast<QMouseEvent*>(event)->position());
        if (std::exchange(m_hovered, lanes) != lanes)
            update();
    }
    return QWidget::event(event);
}

LaneMask WarpPicture::lanesAt(const QPointF& point) const
{
    for (int lane = 0; lane < lanesPerWarp && m_content.absence.isEmpty(); ++lane) {
        if (laneRect(lane).contains(point))
            return LaneMask{1} << lane;
    }
    for (const Target& target : targets()) {
        if (target.box.contains(point))
            return target.lanes;
    }
    return 0;
}

QString WarpPicture::describe(LaneMask lanes) const
{
    constexpr int maxLines = 8;
    QStringList lines;
    for (; lanes != 0 && lines.size() < maxLines; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const Dim3 thread = threadOf(m_content.blockShape, m_content.warp, lane);
        const int64_t offset = m_content.request.offsets[lane];
        QString line = thread[2] >= m_content.blockShape[2]
            ? tr("Lane %1, beyond the block").arg(lane)
            : tr("Lane %1, threadIdx (%2, %3, %4)").arg(lane).arg(thread[0]).arg(thread[1]).arg(thread[2]);
        line += hasLane(m_content.request.lanes, lane)
            ? tr(": element %L1, at byte %L2").arg(offset / m_content.elementBytes).arg(offset)
            : tr(": idle");
        lines << line;
    }
    if (lanes != 0)
        lines << tr("and %1 more").arg(std::popcount(lanes));
    return lines.join('\n');
}

} // namespace heddle::ui
