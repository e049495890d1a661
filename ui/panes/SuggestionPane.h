#pragma once

#include "ui/widgets/Pane.h"

class QListView;
class QPushButton;

namespace heddle::ui {

class Inspection;
class Measurements;
class SuggestionModel;

/// The ranked remarks, and what can be done with the selected one.
class SuggestionPane : public Pane {
    Q_OBJECT

public:
    SuggestionPane(Inspection* inspection, Measurements* measurements);

signals:
    void previewRequested();
    void helpRequested(const QString& findingId);

protected:
    void refresh() override;

private:
    void listRemarks();
    void showSelection();
    void preview();
    QString note() const;

    Inspection* m_inspection;
    Measurements* m_measurements;
    SuggestionModel* m_model;
    QListView* m_list;
    QPushButton* m_preview;
    QPushButton* m_benchmark;
    QPushButton* m_explain;
    QLabel* m_note;
    bool m_isFollowing = false;
};

} // namespace heddle::ui
