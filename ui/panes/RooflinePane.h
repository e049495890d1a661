#pragma once

#include "ui/widgets/Pane.h"

namespace heddle::ui {

class Measurements;
class RooflinePlot;

/// The roofline of the results' site: from counters if they were read, and otherwise from the search's times.
class RooflinePane : public Pane {
    Q_OBJECT

public:
    explicit RooflinePane(Measurements* measurements);

protected:
    void refresh() override;
    QWidget* figure() const override;

private:
    Measurements* m_measurements;
    RooflinePlot* m_plot;
    QLabel* m_caption;
};

} // namespace heddle::ui
