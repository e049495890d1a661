#include "Fixtures.h"

#include "analysis/frontend/Parser.h"

#include <QDir>
#include <QRegularExpression>

namespace heddle::test {

QString checkoutPath(const QString& relative)
{
    const QDir built(HEDDLE_SOURCE_DIR);
    return (built.exists("tests/programs") ? built : QDir::current()).absoluteFilePath(relative);
}

QStringList programsIn(const QString& relativeFolder)
{
    QStringList paths;
    for (const QFileInfo& file : QDir(checkoutPath(relativeFolder)).entryInfoList({"*.cu"}, QDir::Files, QDir::Name))
        paths << file.filePath();
    return paths;
}

std::string contentsOf(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("cannot read %s", qPrintable(path));
    return file.readAll().toStdString();
}

QList<QStringList> argumentSetsOf(const std::string& source)
{
    static const QRegularExpression line("^// args:(.*)$", QRegularExpression::MultilineOption);
    QList<QStringList> sets;
    for (const QString& set : line.match(QString::fromStdString(source)).captured(1).split('|'))
        sets << set.simplified().split(' ', Qt::SkipEmptyParts);
    return sets;
}

ProgramPtr parse(const std::string& source, const std::vector<std::string>& flags)
{
    // Snippets share their first lines, so one parser reads the CUDA headers only once.
    static Parser parser(Parser::Use::Repeatedly);
    const Result<ProgramPtr> program =
        parser.parse(QDir::temp().filePath("snippet.cu").toStdString(), source, {HEDDLE_BUILD_CUDA_ROOT, 90, flags});
    if (!program)
        qFatal("%s", program.error().message.c_str());
    return *program;
}

} // namespace heddle::test
