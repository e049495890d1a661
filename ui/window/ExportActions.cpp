#include "ExportActions.h"

#include "Docks.h"
#include "EditorArea.h"
#include "FileActions.h"
#include "core/diff/LineDiff.h"
#include "core/report/AnalysisReport.h"
#include "core/report/HtmlReport.h"
#include "ui/editor/SourceEditor.h"
#include "ui/panes/CounterPane.h"
#include "ui/plots/FigureExport.h"
#include "ui/plots/GainPlot.h"
#include "ui/plots/RooflinePlot.h"
#include "ui/plots/ShapeHeatMap.h"
#include "ui/plots/TimingPlot.h"
#include "ui/state/Inspection.h"
#include "ui/state/Measurements.h"

#include <QFileDialog>
#include <QMainWindow>

namespace heddle::ui {

namespace {

struct Format {
    QString title;
    QString ending;
    QString filters;
};

Format formatOf(ExportActions::Kind kind)
{
    const auto tr = [](const char* text) { return ExportActions::tr(text); };
    const std::array<Format, ExportActions::KindCount> formats{
        {{tr("Tuned Source"), "_tuned.cu", tr("CUDA source (*.cu)")},
         {tr("Patch"), ".patch", tr("Patch (*.patch)")},
         {tr("Heddle Report"), ".heddle", tr("Heddle report (*.heddle)")},
         {tr("HTML Report"), ".html", tr("Web page (*.html)")},
         {tr("Variants as CSV"), "_variants.csv", tr("Table (*.csv)")},
         {tr("Counters as CSV"), "_counters.csv", tr("Table (*.csv)")},
         {tr("Analysis"), "_analysis.txt", tr("Text (*.txt);;JSON (*.json);;SARIF (*.sarif)")}}};
    return formats[kind];
}

} // namespace

ExportActions::ExportActions(const Workbench& bench)
    : QObject(bench.window)
    , m_bench(bench)
{
}

QString ExportActions::titleOf(Kind kind)
{
    return formatOf(kind).title;
}

bool ExportActions::canExport(Kind kind) const
{
    const Document* document = m_bench.area->current();
    const Results& results = *m_bench.measurements->results();
    switch (kind) {
    case TunedSource:
        return results.hasChange();
    case Patch:
        return results.hasChange() || (document && document->editor()->source() != document->originalText());
    case VariantTable:
        return results.site() != nullptr;
    case CounterTable:
        return results.profiledSite() || m_bench.inspection->focus().kernel;
    case Analysis:
        return m_bench.inspection->isCurrent();
    default:
        return results.isComplete();
    }
}

void ExportActions::chooseAndExport(Kind kind) const
{
    const auto [title, ending, filters] = formatOf(kind);
    if (const QString path = choosePath(title, ending, filters); !path.isEmpty())
        exportTo(kind, path);
}

void ExportActions::chooseAndExport(QWidget* figure) const
{
    const QString name = figure->accessibleName();
    const QString path =
        choosePath(name, '_' + name.toLower().replace(' ', '_') + ".png", tr("PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"));
    if (path.isEmpty())
        return;
    const qsizetype format = QStringList{"png", "svg", "pdf"}.indexOf(QFileInfo(path).suffix().toLower());
    if (format < 0)
        m_bench.files->report(Error{path.toStdString() + ": a picture's name must end with .png, .svg or .pdf"});
    else
        write(path, exportFigure(figure, FigureFormat(format)).toStdString(), false);
}

bool ExportActions::exportTo(Kind kind, const QString& path) const
{
    // A measurement or an edit may have taken it away while the dialog was open.
    if (!canExport(kind))
        return m_bench.files->report(Error{"There is nothing to export."});
    return write(path, contentsOf(kind, path), kind == TunedSource);
}

QString ExportActions::choosePath(const QString& title, const QString& ending, const QString& filters) const
{
    QFileDialog dialog(m_bench.window, tr("Export: %1").arg(title), proposedStemOf(*m_bench.area->current()) + ending,
                       filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto takeEnding = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1, 1).section(')', 0, 0));
    };
    takeEnding(filters);
    connect(&dialog, &QFileDialog::filterSelected, takeEnding);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

std::string ExportActions::contentsOf(Kind kind, const QString& path) const
{
    const Document& document = *m_bench.area->current();
    const Results& results = *m_bench.measurements->results();
    const SavedReport& report = results.report();
    switch (kind) {
    case TunedSource:
        return report.tune.exportText;
    case Patch: {
        // It leads from the original to the editor's text, or to a tuned source that the editor never took.
        const std::string text = document.editor()->source();
        const std::string& original = document.originalText();
        const std::string& after = text != original ? text : report.tune.exportText;
        // The tuned source may have been made the original.
        return unifiedDiff(after != original ? original : report.project.text, after, document.name().toStdString());
    }
    case Report:
        return encodeReport(report);
    case Page:
        return page();
    case VariantTable:
        return toCsv(variantTable(report.tune.sites, report.device()));
    case CounterTable:
        return toCsv(m_bench.docks->pane<CounterPane>(Docks::Counters)->table());
    default:
        const AnalysedPtr analysed = m_bench.inspection->analysed();
        return path.endsWith(".json") ? toJson(analysed->analysis)
            : path.endsWith(".sarif") ? toSarif(analysed->analysis)
                                      : toText(analysed->analysis);
    }
}

std::string ExportActions::page() const
{
    TimingPlot timings;
    ShapeHeatMap shapes;
    GainPlot gains;
    RooflinePlot roofline;
    const std::array<Plot*, 4> plots{&timings, &shapes, &gains, &roofline};
    for (Plot* plot : plots) {
        plot->setForPaper();
        plot->resize(500, 290);
    }

    const SavedReport& report = m_bench.measurements->results()->report();
    std::vector<Illustration> illustrations;
    for (size_t index = 0; index < report.tune.sites.size(); ++index) {
        const SiteReport& site = report.tune.sites[index];
        const std::vector<Standing> standings = standingsOf(site);
        timings.present(site, standings, true);
        const std::array isDrawn{timings.dotCount() > 0, shapes.present(site, standings), gains.present(site),
                                 roofline.present(rooflineChartOf(site), site.plan)};
        for (size_t kind = 0; kind < plots.size(); ++kind) {
            if (isDrawn[kind])
                illustrations.push_back(
                    {index, plots[kind]->accessibleName(), exportFigure(plots[kind], FigureFormat::Svg)});
        }
    }
    return toHtml(report, illustrations);
}

bool ExportActions::write(const QString& path, const std::string& bytes, bool isSource) const
{
    Document* document = m_bench.area->current();
    if (!isSource && QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(document->path()))
        return m_bench.files->report(Error{path.toStdString() + ": is the source itself, so it was not overwritten"});
    return m_bench.files->report(isSource ? document->exportTo(path, bytes)
                                          : writeAtomically(path.toStdString(), bytes),
                                 tr("Exported to %1").arg(path));
}

} // namespace heddle::ui
