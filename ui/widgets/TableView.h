#pragma once

#include <QTableView>

namespace heddle::ui {

/// A read-only table of whole rows, which Ctrl+C copies as CSV.
class TableView : public QTableView {
    Q_OBJECT

public:
    TableView(const QString& objectName, QAbstractItemModel* model);

public slots:
    void copy() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace heddle::ui
