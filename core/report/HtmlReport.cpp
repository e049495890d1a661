#include "HtmlReport.h"

#include "AnalysisWords.h"
#include "CounterTable.h"
#include "Ranking.h"
#include "core/diff/LineDiff.h"

#include <QFileInfo>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="generator" content="Heddle )" HEDDLE_VERSION R"(">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2430; max-width: 72em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0 }
th, td { padding: .2em .7em; border-bottom: 1px solid #e0e3e8; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums }
figure { display: inline-block; margin: .5em 1em .5em 0 }
img { max-width: 100% }
pre { background: #f4f5f7; padding: 1em; overflow-x: auto }
ins { background: #d9ecfa; text-decoration: none }
del { background: #fbe6cf; text-decoration: none }
</style>
)";

QString element(const QString& tag, const QString& text)
{
    return QString("<%1>%2</%1>\n").arg(tag, text.toHtmlEscaped());
}

QString listOf(const std::vector<std::string>& items)
{
    QString html;
    for (const std::string& item : items)
        html += element("li", fromSource(item));
    return html.isEmpty() ? html : "<ul>\n" + html + "</ul>\n";
}

QString sectionOf(const SiteReport& site, const std::string& device, const QString& figures)
{
    std::vector<std::string> remarks = site.notes;
    for (const RewriteShare& share : site.shares)
        remarks.push_back(fmt::format("{} gives {}", share.step, formatGain(share.factor).toStdString()));
    for (const RefusalReport& refusal : site.refusals)
        remarks.push_back(fmt::format("no {}: {} (line {})", refusal.rewrite, refusal.reason, refusal.line));
    QString html = element("h2", nameOfLaunch(site.kernel, site.line)) + figures + listOf(remarks);
    if (!site.variants.empty())
        html += "<details><summary>Every variant</summary>\n" + toHtml(variantTable({site}, device)) + "</details>\n";
    return html;
}

QString patchOf(const SavedReport& report, const std::string& name)
{
    QString html;
    for (const QString& line : fromSource(unifiedDiff(report.project.text, report.tune.exportText, name)).split('\n')) {
        html += line.startsWith('+') ? element("ins", line)
            : line.startsWith('-')   ? element("del", line)
                                     : line.toHtmlEscaped() + '\n';
    }
    return element("h2", "The change") + "<pre>" + html.remove('\r') + "</pre>\n";
}

} // namespace

std::string toHtml(const SavedReport& report, const std::vector<Illustration>& illustrations)
{
    const TuneReport& tune = report.tune;
    const QString name = QFileInfo(fromSource(report.project.path)).fileName();
    QString html = head + element("title", name + " – Heddle") + element("h1", name);
    html += element("p",
                    fromSource(fmt::format("Measured on {}, {}. Built with {} {}.", report.device(), report.measuredAt,
                                           report.project.nvccFlags, fmt::join(report.project.compilerFlags, " "))));
    if (!tune.sites.empty())
        html += element("p", summaryOf(tune)) + toHtml(siteTable(tune));

    for (size_t index = 0; index < tune.sites.size(); ++index) {
        QString figures;
        for (const Illustration& picture : illustrations) {
            if (picture.site == index) {
                figures += QString("<figure><img alt=\"%1\" src=\"data:image/svg+xml;base64,%2\">"
                                   "<figcaption>%1</figcaption></figure>\n")
                               .arg(picture.title.toHtmlEscaped(), picture.svg.toBase64());
            }
        }
        html += sectionOf(tune.sites[index], tune.device, figures);
    }
    for (const SiteProfile& site : report.profile ? report.profile->sites : std::vector<SiteProfile>()) {
        html += element("h2", "Counters of " + nameOfLaunch(site.kernel, site.line))
            + element("p", "Read on " + fromSource(report.profile->device) + '.') + toHtml(counterTable(site.variants))
            + listOf(site.notes);
    }
    if (!tune.sites.empty() && tune.exportText != report.project.text)
        html += patchOf(report, name.toStdString());
    return (html + "</html>\n").toStdString();
}

} // namespace heddle
