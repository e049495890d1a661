#pragma once

#include "ui/widgets/Pane.h"

#include <optional>

class QComboBox;
class QPushButton;
class QSplitter;
class QTabWidget;

namespace heddle {
struct SiteReport;
}

namespace heddle::ui {

class GainPlot;
class Measurements;
class ShapeHeatMap;
class TableView;
class TimingPlot;
class VariantModel;

/// A measurement's variants as they arrive, a launch site at a time: a table beside the plots.
class ResultsPane : public Pane {
    Q_OBJECT

public:
    explicit ResultsPane(Measurements* measurements);

    /// Only the plots, for large type.
    void setCompact(bool isCompact);
    /// Of the variant that the user clicked last; empty if there is none.
    std::string selectedPlan() const { return m_chosenPlan.value_or(""); }

signals:
    void exportRequested();
    /// Of the results' present site.
    void variantChosen(const std::string& plan);

protected:
    void refresh() override;
    QWidget* figure() const override;

private:
    void listSites();
    void drawPlot();
    void choose(const std::string& plan);
    void markChosen();
    QString captionOf(const SiteReport& site) const;

    Measurements* m_measurements;
    VariantModel* m_model;
    QLabel* m_summary;
    QComboBox* m_sites;
    QPushButton* m_export;
    TableView* m_table;
    QTabWidget* m_plots;
    TimingPlot* m_timings;
    ShapeHeatMap* m_shapes;
    GainPlot* m_gains;
    QLabel* m_caption;
    QSplitter* m_halves;
    std::vector<size_t> m_listedSites;
    std::optional<std::string> m_chosenPlan;
    bool m_isCompact = false;
};

} // namespace heddle::ui
