#include "AnalysisReport.h"
#include "AnalysisWords.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>

namespace heddle {

namespace {

constexpr const char* compileErrorId = "compile-error";

QJsonObject textOf(std::string_view text)
{
    return {{"text", fromSource(text)}};
}

/// SARIF counts UTF-16 code units where compilers count bytes.
int columnAt(const SourceFile& file, int offset)
{
    const int start = file.lineStart(offset);
    return int(fromSource(SourceRange{&file, start, offset}.text()).size()) + 1;
}

QJsonArray locationsOf(const SourceRange& range)
{
    if (!range)
        return {};
    // Code review tools want paths relative to the checkout, which is where they run the analysis.
    const QString path = QFile::decodeName(range.file->path().c_str());
    const QString relative = QDir::current().relativeFilePath(path);
    const QByteArray uri = relative.startsWith("../")
        ? QUrl::fromLocalFile(QDir::current().absoluteFilePath(path)).toEncoded()
        : QUrl::toPercentEncoding(relative, "/");
    const int end = std::max(range.begin, range.end);
    const QJsonObject region{{"startLine", range.line()},
                             {"startColumn", columnAt(*range.file, range.begin)},
                             {"endLine", range.file->lineOf(end)},
                             {"endColumn", columnAt(*range.file, end)}};
    const QJsonObject location{{"artifactLocation", QJsonObject{{"uri", QString::fromLatin1(uri)}}},
                               {"region", region}};
    return {QJsonObject{{"physicalLocation", location}}};
}

} // namespace

std::string toSarif(const Analysis& analysis)
{
    QJsonArray results;
    QJsonArray rules;
    std::set<std::string> ruleIds;
    const auto add = [&](const std::string& id, const char* level, const std::string& message,
                         const SourceRange& range) {
        results.append(QJsonObject{{"ruleId", fromSource(id)},
                                   {"level", level},
                                   {"message", textOf(message)},
                                   {"locations", locationsOf(range)}});
        if (!ruleIds.insert(id).second)
            return;
        QJsonObject rule{{"id", fromSource(id)}};
        if (id != compileErrorId)
            rule["help"] = textOf("See " + helpPageOf(id) + " in Heddle's documentation.");
        rules.append(rule);
    };
    for (const Diagnostic& error : analysis.program->errors)
        add(compileErrorId, "error", error.message, error.range);
    for (const KernelAnalysis& kernel : analysis.kernels) {
        for (const Finding& finding : kernel.findings) {
            add(finding.id, wordFor(finding.severity),
                finding.message + ". Cost: " + finding.cost + ". Remedy: " + finding.remedy + ".", finding.range);
        }
    }
    const QJsonObject driver{{"name", "Heddle"}, {"version", HEDDLE_VERSION}, {"rules", rules}};
    const QJsonObject run{{"tool", QJsonObject{{"driver", driver}}},
                          {"columnKind", "utf16CodeUnits"},
                          {"properties", QJsonObject{{"device", fromSource(analysis.deviceName)}}},
                          {"results", results}};
    const QJsonObject log{
        {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", QJsonArray{run}}};
    return QJsonDocument(log).toJson().toStdString();
}

} // namespace heddle
