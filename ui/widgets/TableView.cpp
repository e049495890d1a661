#include "TableView.h"

#include "Theme.h"
#include "core/report/AnalysisWords.h"
#include "core/report/Table.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>

namespace heddle::ui {

TableView::TableView(const QString& objectName, QAbstractItemModel* model)
{
    setObjectName(objectName);
    model->setParent(this);
    setModel(model);
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    Theme::follow(this,
                  [this] { verticalHeader()->setDefaultSectionSize(QFontMetrics(QApplication::font()).height() + 6); });
}

void TableView::copy() const
{
    Table table;
    for (int column = 0; column < model()->columnCount(); ++column)
        table.headings << model()->headerData(column, Qt::Horizontal).toString();
    for (const QModelIndex& row : selectionModel()->selectedRows()) {
        QVariantList& cells = table.rows.emplace_back();
        for (int column = 0; column < model()->columnCount(); ++column)
            cells << row.siblingAtColumn(column).data();
    }
    QApplication::clipboard()->setText(fromSource(toCsv(table)));
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        copy();
    else
        QTableView::keyPressEvent(event);
}

} // namespace heddle::ui
