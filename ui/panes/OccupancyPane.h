#pragma once

#include "analysis/model/Occupancy.h"
#include "ui/widgets/Pane.h"

class QPushButton;
class QSpinBox;

namespace heddle::ui {

class Inspection;
class OccupancyPlot;

/// The kernel's occupancy against its block size, registers and shared memory. Exploring changes no source.
class OccupancyPane : public Pane {
    Q_OBJECT

public:
    explicit OccupancyPane(Inspection* inspection);

protected:
    void refresh() override;
    QWidget* figure() const override { return m_figure; }

private:
    struct Resource {
        QSpinBox* box = nullptr;
        OccupancyPlot* plot = nullptr;
    };

    void reset();
    void draw();

    Inspection* m_inspection;
    std::array<Resource, 3> m_resources; ///< threads, registers, shared bytes
    QLabel* m_verdict;
    QPushButton* m_reset;
    QWidget* m_figure;
    Device m_device;
    BlockResources m_original;
    BlockResources m_latest; ///< of the edited or previewed kernel
    QString m_latestName;
    bool m_areRegistersAssumed = false;
};

} // namespace heddle::ui
