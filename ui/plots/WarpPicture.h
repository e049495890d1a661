#pragma once

#include "analysis/model/AccessAnalysis.h"
#include "analysis/support/Dim3.h"

#include <QWidget>

namespace heddle::ui {

/// One request: 32 lanes over the sectors that they touch, or over their words stacked in the banks.
class WarpPicture : public QWidget {
    Q_OBJECT

public:
    struct Content {
        QString title;
        QString absence; ///< why there is nothing to draw
        Request request;
        MemorySpace space = MemorySpace::Global;
        bool isLoad = true;
        double requests = 0; ///< in the launch
        Dim3 blockShape{1, 1, 1};
        int64_t warp = 0;
        int64_t elementBytes = 1;
    };

    explicit WarpPicture(const QString& objectName);

    /// The sectors across, or words up, that the content needs.
    static int extentOf(const Content& content);
    /// Pictures that are given one `extent` have one scale.
    void setContent(Content content, int extent);
    /// What the request costs, in words.
    QString caption() const;
    QRectF laneRect(int lane) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// A sector or a word.
    struct Target {
        QRectF box;
        LaneMask lanes = 0;
        uint32_t usedBytes = 0;
        int64_t offset = 0;
        bool isFirstInBank = true;
    };

    QRectF stage() const;
    std::vector<Target> sectorTargets() const;
    std::vector<Target> wordTargets() const;
    std::vector<Target> targets() const;
    void paintLanes(QPainter& painter, const std::vector<Target>& all) const;
    void paintSectors(QPainter& painter, const std::vector<Target>& sectors) const;
    void paintBanks(QPainter& painter, const std::vector<Target>& words) const;
    LaneMask lanesAt(const QPointF& point) const;
    QString describe(LaneMask lanes) const;

    Content m_content;
    int m_extent = 1;
    LaneMask m_hovered = 0;
};

} // namespace heddle::ui
