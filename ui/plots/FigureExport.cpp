#include "FigureExport.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <qcustomplot.h>

namespace heddle::ui {

namespace {

/// A plot would render as the bitmap that it keeps for the screen, so each is asked to draw itself again.
void paint(QWidget* figure, QPaintDevice* device, bool isVector)
{
    QCPPainter painter(device);
    painter.setMode(QCPPainter::pmVectorized, isVector);
    painter.setMode(QCPPainter::pmNoCaching);
    QList<QCustomPlot*> plots = figure->findChildren<QCustomPlot*>();
    if (auto* plot = qobject_cast<QCustomPlot*>(figure))
        plots << plot;
    if (plots.isEmpty())
        figure->render(&painter);
    for (QCustomPlot* plot : std::as_const(plots)) {
        painter.save();
        painter.translate(plot->mapTo(figure, QPoint()));
        plot->toPainter(&painter, plot->width(), plot->height());
        painter.restore();
    }
}

} // namespace

QByteArray exportFigure(QWidget* figure, FigureFormat format)
{
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    const QSize size = figure->size();
    if (format == FigureFormat::Png) {
        constexpr int sharpness = 2;
        QImage image(size * sharpness, QImage::Format_RGB32);
        image.setDevicePixelRatio(sharpness);
        image.fill(figure->palette().base().color());
        paint(figure, &image, false);
        image.save(&file, "PNG");
    } else if (format == FigureFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        svg.setResolution(figure->logicalDpiY());
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        paint(figure, &svg, true);
    } else {
        QPdfWriter pdf(&file);
        pdf.setResolution(figure->logicalDpiY());
        pdf.setPageLayout({QPageSize(QSizeF(size) / figure->logicalDpiY(), QPageSize::Inch, {}, QPageSize::ExactMatch),
                           QPageLayout::Portrait,
                           {}});
        paint(figure, &pdf, true);
    }
    return file.data();
}

} // namespace heddle::ui
