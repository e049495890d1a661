#include "Fixtures.h"

#include "analysis/frontend/Parser.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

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

QString writeFile(const QString& path, const QByteArray& bytes)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("cannot write %s", qPrintable(path));
    return path;
}

QList<QStringList> argumentSetsOf(const std::string& source)
{
    static const QRegularExpression line("^// args:(.*)$", QRegularExpression::MultilineOption);
    QList<QStringList> sets;
    for (const QString& set : line.match(QString::fromStdString(source)).captured(1).split('|'))
        sets << set.simplified().split(' ', Qt::SkipEmptyParts);
    return sets;
}

std::string cudaRoot()
{
    return HEDDLE_BUILD_CUDA_ROOT;
}

ProgramPtr parse(const std::string& source, const std::vector<std::string>& flags)
{
    // Snippets without includes share one precompiled preamble, which Clang builds only for a file that exists.
    static const QTemporaryDir folder;
    static const QString path = folder.filePath("snippet.cu");
    static Parser snippetParser(Parser::Use::Repeatedly);
    if (!QFile(path).open(QIODevice::Append))
        qFatal("cannot create %s", qPrintable(path));
    Parser programParser;
    Parser& parser = flags.empty() && !source.contains("#include") ? snippetParser : programParser;
    const Result<ProgramPtr> program = parser.parse(path.toStdString(), source, {cudaRoot(), 90, flags});
    if (!program)
        qFatal("%s", program.error().message.c_str());
    return *program;
}

} // namespace heddle::test
