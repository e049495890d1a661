#include "Remark.h"

#include "core/analyze/Analyzer.h"

#include <QFileInfo>
#include <QHash>
#include <QObject>

namespace heddle::ui {

namespace {

Remark placed(Remark remark, const SourceRange& range, const Program& program, const Function* kernel = nullptr)
{
    QStringList place;
    if (kernel)
        place << QString::fromStdString(kernel->qualifiedName());
    remark.key = remark.title + ' ' + place.value(0);

    if (range.file == &program.mainFile()) {
        remark.begin = range.begin;
        remark.end = range.end;
        place << QObject::tr("line %1").arg(range.line());
    } else if (range) {
        place << QFileInfo(QFile::decodeName(range.file->path().c_str())).fileName() + ':'
                + QString::number(range.line());
    }
    remark.place = place.join(", ");
    return remark;
}

Remark remarkOf(const Diagnostic& diagnostic, Remark::Kind kind, const QString& title, const Program& program)
{
    return placed({.kind = kind, .title = title, .text = QString::fromStdString(diagnostic.message)}, diagnostic.range,
                  program);
}

Remark remarkOf(const Suggestion& suggestion, const Program& program)
{
    const Function* kernel = suggestion.site->kernel;
    return placed({.kind = suggestion.isOffered ? Remark::Kind::Rewrite : Remark::Kind::Refusal,
                   .title = QString::fromStdString(suggestion.title),
                   .text = QString::fromStdString(suggestion.text),
                   .tuneOptions = {.onlyRewrites = suggestion.rewritesToTry, .onlyKernel = kernel->qualifiedName()}},
                  suggestion.range ? suggestion.range : suggestion.site->nameRange, program, kernel);
}

Remark remarkOf(const Finding& finding, const Function* kernel, const Program& program)
{
    const QString words = QString::fromStdString(finding.id).replace('-', ' ');
    const Remark::Kind kind = finding.severity == Finding::Severity::Error ? Remark::Kind::Error
        : finding.severity == Finding::Severity::Warning                   ? Remark::Kind::Warning
                                                                           : Remark::Kind::Note;
    return placed({.kind = kind,
                   .title = words.left(1).toUpper() + words.mid(1),
                   .text = QString::fromStdString(finding.message),
                   .cost = QString::fromStdString(finding.cost),
                   .remedy = QString::fromStdString(finding.remedy)},
                  finding.range, program, kernel);
}

QList<Remark> adviceOf(const Analysis& analysis)
{
    const Program& program = *analysis.program;
    QList<Remark> remarks{
        {.kind = Remark::Kind::AllRewrites,
         .title = QObject::tr("All rewrites, on all kernels"),
         .text = QObject::tr("Searches their combinations and keeps the fastest that computes the same bits.")}};
    QList<Remark> refusals;
    for (const Suggestion& suggestion : analysis.suggestions)
        (suggestion.isOffered ? remarks : refusals) << remarkOf(suggestion, program);
    for (const KernelAnalysis& kernel : analysis.kernels) {
        for (const Finding& finding : kernel.findings)
            remarks << remarkOf(finding, kernel.kernel, program);
    }
    for (const auto* notes : {&program.notes, &analysis.notes}) {
        for (const Diagnostic& note : *notes)
            remarks << remarkOf(note, Remark::Kind::Note, QObject::tr("Note"), program);
    }
    return remarks + refusals;
}

} // namespace

QString Remark::explanation() const
{
    QStringList lines{kind == Kind::Refusal ? QObject::tr("Not offered: %1").arg(text) : text};
    if (!cost.isEmpty())
        lines << QObject::tr("Cost: %1").arg(cost);
    if (!remedy.isEmpty())
        lines << QObject::tr("Remedy: %1").arg(remedy);
    return lines.join('\n');
}

QList<Remark> remarksOf(const Analysis& analysis)
{
    QList<Remark> remarks;
    for (const Diagnostic& error : analysis.program->errors)
        remarks << remarkOf(error, Remark::Kind::Error, QObject::tr("Compile error"), *analysis.program);
    if (remarks.isEmpty())
        remarks = adviceOf(analysis);

    QHash<QString, int> uses;
    for (Remark& remark : remarks) {
        const int ordinal = uses[remark.key]++;
        remark.key += '#' + QString::number(ordinal);
    }
    return remarks;
}

} // namespace heddle::ui
