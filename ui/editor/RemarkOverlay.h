#pragma once

#include "ui/jobs/AnalysisRunner.h"

#include <QPoint>

namespace heddle::ui {

class SourceEditor;

/// Draws an analysis on an editor: a shape and a cost in the margin, underlines, tooltips, and a box under the selected
/// finding. After an edit the marks move with the text, dimmed, and say nothing until the next analysis.
class RemarkOverlay : public QObject {
    Q_OBJECT

public:
    enum class Metric : uint8_t { PerRequest, Share };

    explicit RemarkOverlay(SourceEditor* editor);

    /// It must be of the editor's present text. One that did not compile leaves the earlier marks, dimmed.
    void show(const AnalysedPtr& analysed);
    /// Highlights one remark, or none.
    void select(const std::optional<Remark>& remark);
    void scrollToSelected();
    /// Tints the lines that `earlierText` lacks, until the next edit.
    void markChangesSince(const std::string& earlierText);
    void setMetric(Metric metric);
    /// While it is muted, nothing is drawn.
    void setMuted(bool isMuted);

    /// The numbers of a finding's marker and indicator in the editor.
    static int markerOf(Remark::Kind kind) { return int(kind); }
    static int indicatorOf(Remark::Kind kind);

signals:
    void activated(const QString& key);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Mark {
        Remark remark;
        int line = 0;
        int begin = 0; ///< positions in the editor
        int end = 0;
    };

    void restyle();
    void setDimmed(bool isDimmed);
    void draw();
    void drawCosts();
    Mark markOf(const Remark& remark) const;
    void fill(int indicator, const Mark& mark);
    void clear(int indicator);
    void annotateSelected();
    void activateLine(int line);
    QString explanationAt(const QPoint& point) const;

    SourceEditor* m_editor;
    AnalysedPtr m_analysed; ///< null after an edit
    QList<Mark> m_findings; ///< the most severe first
    std::optional<Mark> m_selected;
    Metric m_metric = Metric::PerRequest;
    bool m_isDimmed = false;
    bool m_isMuted = false;
};

} // namespace heddle::ui
