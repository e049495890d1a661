#include "Document.h"

#include "ui/editor/RemarkOverlay.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Theme.h"

#include <QFileInfo>

namespace heddle::ui {

namespace {
// Other programs save in several steps.
constexpr int settlingMs = 200;
} // namespace

Document::Document(RunSetup setup, Origin origin)
    : m_editor(new SourceEditor)
    , m_overlay(new RemarkOverlay(m_editor))
    , m_setup(std::move(setup))
    , m_origin(origin)
    , m_originalText(textOnDisk())
{
    setParent(m_editor);
    m_editor->setAccessibleName(tr("Source"));
    m_editor->loadSource(textOnDisk());
    // In large type, few lines would fit.
    m_editor->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    Theme::follow(this, [this] {
        m_editor->setWrapMode(Theme::scale() > 1 ? QsciScintilla::WrapWhitespace : QsciScintilla::WrapNone);
    });
    connect(m_editor, &QsciScintilla::textChanged, this, &Document::edited);

    m_settling.setSingleShot(true);
    m_settling.setInterval(settlingMs);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settling, qOverload<>(&QTimer::start));
    // The watch on a file ends when it is removed, and only its folder tells of a new one.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (m_watcher.files().isEmpty())
            m_settling.start();
    });
    m_settling.callOnTimeout(this, [this] {
        watch();
        if (const bool isRemoved = !isCopy() && !QFileInfo::exists(path()); isRemoved != m_isRemoved) {
            m_isRemoved = isRemoved;
            emit written();
            if (isRemoved)
                emit removedFromDisk();
        }
        if (hasChangedOnDisk())
            emit changedOnDisk();
    });
    watch();
}

QString Document::path() const
{
    return QString::fromStdString(m_setup.project.path);
}

QString Document::name() const
{
    return QFileInfo(path()).fileName();
}

RunSetup Document::setup() const
{
    RunSetup setup = m_setup;
    setup.project.text = m_editor->source();
    return setup;
}

void Document::setSetup(RunSetup setup)
{
    setup.project.path = m_setup.project.path;
    setup.project.text = textOnDisk();
    m_setup = std::move(setup);
    originalAnalysis = nullptr;
    emit edited();
}

void Document::makeOriginal()
{
    m_originalText = m_editor->source();
    originalAnalysis = nullptr;
    emit edited();
}

bool Document::isModified() const
{
    return m_isRemoved || m_editor->source() != textOnDisk();
}

bool Document::hasChangedOnDisk() const
{
    if (isCopy())
        return false;
    const Result<std::string> text = readSource(m_setup.project.path);
    return text ? *text != textOnDisk() : QFileInfo::exists(path());
}

Status Document::saveAs(const QString& newPath)
{
    std::string text = m_editor->source();
    if (Status status = writeAtomically(newPath.toStdString(), text); !status)
        return status;
    const bool hasMoved = newPath != path();
    m_setup.project.path = QFileInfo(newPath).absoluteFilePath().toStdString();
    m_origin = Origin::File;
    setTextOnDisk(std::move(text));
    if (hasMoved)
        emit edited();
    return Done{};
}

Status Document::exportTo(const QString& target, const std::string& text)
{
    if (Status status = writeExport(target.toStdString(), text, m_setup.project.path, textOnDisk()); !status)
        return status;
    if (QFileInfo(target) == QFileInfo(path()))
        setTextOnDisk(text);
    return Done{};
}

Status Document::reload()
{
    Result<std::string> text = readSource(m_setup.project.path);
    if (!text)
        return text.error();
    m_editor->replaceSource(*text);
    setTextOnDisk(std::move(*text));
    return Done{};
}

void Document::markUnmodified()
{
    if (isCopy())
        setTextOnDisk(m_editor->source());
}

void Document::setTextOnDisk(std::string text)
{
    m_setup.project.text = std::move(text);
    m_isRemoved = false;
    watch();
    emit written();
}

void Document::watch()
{
    for (const QString& watched : m_watcher.files() + m_watcher.directories())
        m_watcher.removePath(watched);
    for (const QString& place : {path(), QFileInfo(path()).path()}) {
        if (!isCopy() && QFileInfo::exists(place))
            m_watcher.addPath(place);
    }
}

} // namespace heddle::ui
