#pragma once

#include "ui/models/Remark.h"

#include <QListView>
#include <optional>

namespace heddle::ui {

class SuggestionModel;

/// The remarks of the latest analysis. The selection follows its remark from one analysis to the next.
class SuggestionList : public QListView {
    Q_OBJECT

public:
    explicit SuggestionList(QWidget* parent = nullptr);

    void setRemarks(const QList<Remark>& remarks);
    /// As if the user had clicked it.
    void choose(const QString& key);
    std::optional<Remark> selected() const;

signals:
    /// Another remark is selected, or the same with new offsets.
    void selectedChanged();
    /// Follows selectedChanged() where the user made the change.
    void chosen();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    SuggestionModel* m_model;
    QString m_chosenKey;
    bool m_isRestoring = false;
};

} // namespace heddle::ui
