#include "Lesson.h"

#include "analysis/rewrites/Plan.h"
#include "core/compare/EditBenchmark.h"
#include "core/project/Installation.h"
#include "core/report/AnalysisWords.h"
#include "core/report/Ranking.h"

#include <QDir>
#include <QRegularExpression>
#include <algorithm>

namespace heddle {

namespace {

constexpr int formatVersion = 1;
constexpr std::array<const char*, Lesson::StepCount> stepNames{"Predict", "Reveal", "Change", "Measure"};
constexpr auto manyLines = QRegularExpression::MultilineOption;

using Header = QMap<QString, QString>;

Error problem(const QString& message)
{
    return {message.toStdString()};
}

Result<QString> readText(const std::string& path)
{
    const Result<std::string> bytes = readSource(path);
    if (!bytes)
        return bytes.error();
    // Editors add and strip spaces at the ends of lines, where nobody would see why a change does not match.
    static const QRegularExpression lineEnd("[ \t\r]+\n");
    return fromSource(*bytes).replace(lineEnd, "\n");
}

Result<Header> readHeader(const QString& text)
{
    static const QStringList keys{"heddle-lesson", "title", "summary", "source", "focus", "picture", "rewrites"};
    Header header;
    for (const QString& line : text.split('\n')) {
        const QString key = line.section(':', 0, 0).trimmed().toLower();
        header[key] = line.section(':', 1).trimmed();
        const int version = header.value(keys.first()).toInt();
        if (version > formatVersion)
            return problem(QString("it has format version %1, which needs a newer Heddle").arg(version));
        if (!key.isEmpty() && !keys.contains(key))
            return problem(QString("'%1' is not one of the keys %2").arg(key.left(40), keys.join(", ")));
    }
    if (header.value(keys.first()).toInt() != formatVersion)
        return problem(QString("it must begin with 'heddle-lesson: %1'").arg(formatVersion));
    for (const char* key : {"title", "source"}) {
        if (header.value(key).isEmpty())
            return problem(QString("it lacks '%1:'").arg(key));
    }
    return header;
}

Status readProgram(Lesson& lesson, const QString& name)
{
    static const QRegularExpression spoiler(R"(\A// Lesson:.*\n(//.*\n)*)");
    QString path = QFileInfo(QString::fromStdString(lesson.path)).absoluteDir().filePath(name);
    if (!QFileInfo::exists(path) && QDir(samplesFolder()).exists(name))
        path = QDir(samplesFolder()).filePath(name);
    lesson.sourcePath = path.toStdString();
    Result<QString> text = readText(lesson.sourcePath);
    if (!text)
        return text.error();
    lesson.source = withoutTestMarks(text->remove(spoiler).toStdString());
    return Done{};
}

/// Each `diff` block replaces the one place where its kept and removed lines stand.
Status applyChanges(Lesson& lesson)
{
    static const QRegularExpression block("^```diff *\n((?s:.*?))\n```", manyLines);
    QString text = '\n' + QString::fromStdString(lesson.source);
    for (const QRegularExpressionMatch& match : block.globalMatch(lesson.texts[Lesson::Change])) {
        QString before = "\n";
        QString after = "\n";
        for (const QString& line : match.captured(1).split('\n')) {
            before += line.startsWith('+') ? "" : line.mid(1) + '\n';
            after += line.startsWith('-') ? "" : line.mid(1) + '\n';
        }
        if (text.count(before) != 1) {
            return problem(QString("the lines of a change must stand exactly once in the source, but these stand %1 "
                                   "times:%2")
                               .arg(QString::number(text.count(before)), before.chopped(1)));
        }
        text.replace(before, after);
    }
    lesson.changedSource = text.mid(1).toStdString();
    if (lesson.changedSource == lesson.source)
        return Error{"its Change step has no ```diff block that changes the source"};
    // The editor shows the change.
    lesson.texts[Lesson::Change].remove(block);
    return Done{};
}

Status readSteps(Lesson& lesson, QString text)
{
    static const QRegularExpression choice(R"(^[-*] \[([ xX])\] (.*)$)", manyLines);
    for (size_t step = stepNames.size(); step-- > 0;) {
        const auto heading = QRegularExpression(QString("^# +%1 *$").arg(stepNames[step]),
                                                manyLines | QRegularExpression::CaseInsensitiveOption)
                                 .match(text);
        if (!heading.hasMatch())
            return problem(QString("it lacks '# %1'; the steps are Predict, Reveal, Change and Measure, in this order")
                               .arg(stepNames[step]));
        lesson.texts[step] = text.mid(heading.capturedEnd()).trimmed();
        text.truncate(heading.capturedStart());
    }
    for (const QRegularExpressionMatch& match : choice.globalMatch(lesson.texts[Lesson::Predict]))
        lesson.choices.append({match.captured(2).trimmed(), match.captured(1) != " "});
    lesson.texts[Lesson::Predict].remove(choice);
    if (!lesson.choices.isEmpty() && std::ranges::none_of(lesson.choices, &Lesson::Choice::isRight))
        return Error{"none of its choices is marked as right, with [x]"};
    return Done{};
}

Status fill(Lesson& lesson, const QString& text)
{
    const Result<Header> header = readHeader(text.section("\n#", 0, 0));
    if (!header)
        return header.error();
    lesson.title = header->value("title");
    lesson.summary = header->value("summary");
    lesson.focus = header->value("focus").toStdString();
    const qsizetype picture = QStringList{"warp", "occupancy"}.indexOf(header->value("picture", "warp").toLower());
    if (picture < 0)
        return Error{"its picture must be 'warp' or 'occupancy'"};
    lesson.picture = Lesson::Picture(picture);
    for (const QString& id : header->value("rewrites").split(',', Qt::SkipEmptyParts)) {
        if (const Result<const Rewrite*> rewrite =
                findRewrite(lesson.rewrites.emplace_back(id.trimmed().toStdString()));
            !rewrite)
            return rewrite.error();
    }

    if (Status steps = readSteps(lesson, text); !steps)
        return steps;
    if (Status program = readProgram(lesson, header->value("source")); !program)
        return program;
    if (!lesson.source.contains(lesson.focus))
        return Error{"its focus, '" + lesson.focus + "', is not in the source"};
    return applyChanges(lesson);
}

} // namespace

std::string Lesson::reportPath() const
{
    return path.substr(0, path.size() - lessonSuffix.size()).append(reportSuffix);
}

std::string withoutTestMarks(const std::string& sample)
{
    static const QRegularExpression marks(R"( // expect: [^\r\n]*|\n// args: .*\n)");
    // As Latin-1, all other bytes stay what they are.
    return QString::fromLatin1(QByteArray::fromStdString(sample)).remove(marks).toLatin1().toStdString();
}

Result<Lesson> readLesson(const std::string& path)
{
    const Result<QString> text = readText(path);
    if (!text)
        return text.error();
    Lesson lesson{.path = path};
    if (const Status filled = fill(lesson, *text); !filled)
        return Error{path + ": " + filled.error().message};
    return lesson;
}

QStringList lessonsIn(const QString& folder)
{
    QStringList paths;
    for (const QFileInfo& file : QDir(folder).entryInfoList({'*' + fromSource(lessonSuffix)}, QDir::Files, QDir::Name))
        paths << file.absoluteFilePath();
    return paths;
}

Result<SavedReport> readRecording(const Lesson& lesson)
{
    if (!QFileInfo::exists(QString::fromStdString(lesson.reportPath())))
        return Error{"This lesson has no recorded measurement."};
    Result<SavedReport> report = readReport(lesson.reportPath());
    if (!report)
        return report;
    const VariantResult* edit =
        report->tune.sites.empty() ? nullptr : findVariant(report->tune.sites.front(), std::string(editPlan));
    if (report->project.text != lesson.source || (edit && edit->kernelText != lesson.changedSource))
        return Error{"The recorded measurement is of other code than this lesson now has, so it is not shown."};
    return report;
}

} // namespace heddle
