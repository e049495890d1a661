#include "Document.h"

#include "SourceEditor.h"

#include <QFileInfo>

namespace heddle::ui {

namespace {

std::string nativePath(const QString& path)
{
    return QFile::encodeName(path).toStdString();
}

} // namespace

Document::Document(SourceEditor* editor, Project settings)
    : QObject(editor)
    , m_editor(editor)
    , m_settings(std::move(settings))
{
    connect(editor, &QsciScintilla::textChanged, this, &Document::edited);
}

Status Document::open(const QString& path)
{
    Result<std::string> text = readSource(nativePath(path));
    if (!text)
        return text.error();
    m_path = QFileInfo(path).absoluteFilePath();
    m_textOnDisk = std::move(*text);
    m_editor->loadSource(m_textOnDisk);
    emit opened();
    return Done{};
}

Status Document::saveAs(const QString& path)
{
    std::string text = m_editor->source();
    if (Status status = writeAtomically(nativePath(path), text); !status)
        return status;
    m_textOnDisk = std::move(text);
    if (path != m_path) {
        m_path = QFileInfo(path).absoluteFilePath();
        emit edited();
    }
    emit written();
    return Done{};
}

Status Document::exportTo(const QString& path, const std::string& text)
{
    if (Status status = writeExport(nativePath(path), text, nativePath(m_path), m_textOnDisk); !status)
        return status;
    if (QFileInfo(path) == QFileInfo(m_path)) {
        m_textOnDisk = text;
        emit written();
    }
    return Done{};
}

QString Document::name() const
{
    return QFileInfo(m_path).fileName();
}

Project Document::project() const
{
    Project project = m_settings;
    project.path = nativePath(m_path);
    project.text = m_editor->source();
    return project;
}

bool Document::isModified() const
{
    return m_editor->source() != m_textOnDisk;
}

bool Document::hasChangedOnDisk() const
{
    const Result<std::string> text = readSource(nativePath(m_path));
    return text ? *text != m_textOnDisk : QFileInfo::exists(m_path);
}

} // namespace heddle::ui
