#pragma once

#include "core/report/Table.h"
#include "ui/widgets/Pane.h"

class QComboBox;
class QStandardItemModel;

namespace heddle::ui {

class Inspection;
class Measurements;
class TableView;

/// Hardware counters beside their predictions. Until they are read, the predictions for the kernel in focus.
class CounterPane : public Pane {
    Q_OBJECT

public:
    CounterPane(Inspection* inspection, Measurements* measurements);

    /// Without rows where there is nothing to show.
    Table table() const;

protected:
    void refresh() override;

private:
    void listSites();
    QString caption() const;

    Inspection* m_inspection;
    Measurements* m_measurements;
    QStandardItemModel* m_model;
    TableView* m_table;
    QComboBox* m_sites;
    QLabel* m_caption;
};

} // namespace heddle::ui
