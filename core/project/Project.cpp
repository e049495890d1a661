#include "Project.h"

#include <QFileInfo>
#include <QSaveFile>
#include <fmt/format.h>

namespace heddle {

Result<std::string> readSource(const std::string& path)
{
    QFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::ReadOnly))
        return Error{fmt::format("{}: cannot be read: {}", path, file.errorString().toStdString())};
    std::string text = file.read(qint64(maxSourceBytes) + 1).toStdString();
    if (text.size() > maxSourceBytes)
        return Error{fmt::format("{}: is larger than the limit of {} MiB", path, maxSourceBytes >> 20)};
    if (text.find('\0') != std::string::npos)
        return Error{fmt::format("{}: holds zero bytes, so it is binary or UTF-16; save it as UTF-8", path)};
    if (text.find('\r') != std::string::npos && text.find('\n') == std::string::npos)
        return Error{fmt::format("{}: its lines end with CR alone; save it with LF or CRLF", path)};
    return text;
}

Status writeAtomically(const std::string& path, const std::string& text)
{
    QSaveFile file(QFile::decodeName(path.c_str()));
    // Devices such as /dev/stdout cannot be replaced by renaming.
    const QFileInfo target(file.fileName());
    file.setDirectWriteFallback(target.exists() && !target.isFile());
    if (!file.open(QIODevice::WriteOnly) || file.write(text.data(), qint64(text.size())) < 0 || !file.commit())
        return Error{fmt::format("{}: cannot be written: {}", path, file.errorString().toStdString())};
    return Done{};
}

Status writeExport(const std::string& path, const std::string& text, const std::string& sourcePath,
                   const std::string& textOnDisk)
{
    const QFileInfo target(QFile::decodeName(path.c_str()));
    if (target.exists() && target == QFileInfo(QFile::decodeName(sourcePath.c_str()))) {
        const Result<std::string> present = readSource(sourcePath);
        if (!present || *present != textOnDisk)
            return Error{fmt::format("{}: changed since it was read, so it was not overwritten", path)};
    }
    return writeAtomically(path, text);
}

} // namespace heddle
