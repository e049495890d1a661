#pragma once

#include "ui/models/Remark.h"

#include <QObject>
#include <QPoint>
#include <optional>

namespace heddle::ui {

class SourceEditor;

/// Draws remarks on an editor: a shape in the margin, an underline, a tooltip, and a box under the selected one.
/// After an edit the marks move with the text, but say nothing until the next analysis.
class RemarkOverlay : public QObject {
    Q_OBJECT

public:
    explicit RemarkOverlay(SourceEditor* editor);

    /// Their offsets must be those of the editor's present text.
    void setRemarks(const QList<Remark>& remarks);
    /// Highlights and explains one remark, or none.
    void select(const std::optional<Remark>& remark);
    void scrollToSelected();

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

    Mark markOf(const Remark& remark) const;
    void fill(int indicator, const Mark& mark);
    void clear(int indicator);
    void annotateSelected();
    void activateLine(int line);
    QString explanationAt(const QPoint& point) const;

    SourceEditor* m_editor;
    QList<Mark> m_findings; ///< the most severe first
    std::optional<Mark> m_selected;
    bool m_isStale = true;
};

} // namespace heddle::ui
