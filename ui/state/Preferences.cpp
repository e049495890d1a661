#include "Preferences.h"

#include "core/lessons/Lesson.h"
#include "core/project/Installation.h"

#include <QCryptographicHash>

namespace heddle::ui {

namespace {

constexpr int formatVersion = 1;
constexpr int maxRecentFiles = 8;

QString groupOf(const std::string& path)
{
    return "setup-" + QCryptographicHash::hash(path, QCryptographicHash::Sha1).toHex() + '/';
}

} // namespace

Preferences::Preferences(const QString& folder, QObject* parent)
    : QSettings(folder + QString("/settings-%1.ini").arg(formatVersion), IniFormat, parent)
    , m_folder(folder)
{
}

QStringList Preferences::lessonPaths() const
{
    return lessonsIn(lessonsFolder()) + lessonsIn(m_folder + "/lessons");
}

QStringList Preferences::recentFiles() const
{
    return value("recentFiles").toStringList();
}

void Preferences::addRecentFile(const QString& path)
{
    QStringList paths = QStringList{path} + recentFiles();
    paths.removeDuplicates();
    setValue("recentFiles", paths.mid(0, maxRecentFiles));
    emit recentFilesChanged();
}

RunSetup Preferences::setupFor(const QString& path, const Project& given) const
{
    RunSetup setup{given};
    Project& project = setup.project;
    project.path = path.toStdString();
    const auto stored = [&](const char* key) { return value(groupOf(project.path) + key); };
    if (stored("budget").isNull())
        return setup;
    if (given.programArguments.empty())
        project.programArguments = splitWords(stored("arguments").toString());
    if (given.compilerFlags.empty())
        project.compilerFlags = splitWords(stored("compilerFlags").toString());
    if (given.nvccFlags == Project().nvccFlags)
        project.nvccFlags = stored("nvccFlags").toString().toStdString();
    project.workingFolder = stored("workingFolder").toString().toStdString();
    if (const std::string device = stored("device").toString().toStdString(); !device.empty() && findDevice(device))
        setup.analysis.device = device;
    if (stored("budget").toDouble() > 0 && stored("kernelTimeout").toDouble() > 0) {
        setup.tuning.budgetSeconds = stored("budget").toDouble();
        setup.tuning.kernelTimeoutSeconds = stored("kernelTimeout").toDouble();
    }
    return setup;
}

void Preferences::rememberSetup(const RunSetup& setup)
{
    const Project& project = setup.project;
    const auto store = [&](const char* key, const QVariant& stored) { setValue(groupOf(project.path) + key, stored); };
    store("arguments", joinWords(project.programArguments));
    store("compilerFlags", joinWords(project.compilerFlags));
    store("nvccFlags", QString::fromStdString(project.nvccFlags));
    store("workingFolder", QString::fromStdString(project.workingFolder));
    store("device", QString::fromStdString(setup.analysis.device));
    store("budget", setup.tuning.budgetSeconds);
    store("kernelTimeout", setup.tuning.kernelTimeoutSeconds);
}

} // namespace heddle::ui
