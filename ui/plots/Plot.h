#pragma once

#include "ui/widgets/Theme.h"

#include <qcustomplot.h>

namespace heddle::ui {

/// A plot that is drawn afresh each time, in the theme's colours, with tooltips that are plain text.
class Plot : public QCustomPlot {
    Q_OBJECT

public:
    Plot(const QString& objectName, const QString& title);

    /// Keeps the light theme, for a page that is read elsewhere.
    void setForPaper() { m_isForPaper = true; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    virtual QString descriptionAt(const QPoint&) const { return {}; }

    const Theme& theme() const { return m_isForPaper ? Theme::light() : Theme::current(); }
    /// Clears the plot, gives it linear axes with these labels, and has it painted once control returns.
    void begin(const QString& xLabel, const QString& yLabel);
    /// With ticks at 1, 2 and 5 times the powers of ten.
    static void setLogarithmic(QCPAxis* axis, const QCPRange& range);
    /// Names the positions 0, 1, 2 and so on.
    static void setCategories(QCPAxis* axis, const QStringList& names);

    QCPGraph* addDots(const QList<double>& xs, const QList<double>& ys, const QCPScatterStyle& style);
    /// `side` says which of the text's sides lies at the point. The text keeps `gap` pixels from it.
    QCPItemText* addLabel(const QString& text, const QPointF& at, Qt::Alignment side, const QColor& colour,
                          int gap = 0);
    void addBox(const QRectF& box, const QColor& colour);
    /// Across the whole plot.
    void addLevel(double y, const QPen& pen);

    // A mark means the same in every plot.
    QCPScatterStyle originalMark() const;
    QCPScatterStyle chosenMark() const;

private:
    bool m_isForPaper = false;
};

} // namespace heddle::ui
