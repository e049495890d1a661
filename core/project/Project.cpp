#include "Project.h"

#include <QFileInfo>
#include <QSaveFile>
#include <fmt/format.h>

namespace heddle {

Result<std::string> readFile(const std::string& path, size_t maxBytes)
{
    QFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::ReadOnly))
        return Error{fmt::format("{}: cannot be read: {}", path, file.errorString().toStdString())};
    // Qt sets aside all that it is asked for, and a pipe has no size to go by.
    constexpr qint64 pieceBytes = 1 << 20;
    std::string bytes;
    for (QByteArray piece; !(piece = file.read(pieceBytes)).isEmpty();) {
        bytes.append(piece.begin(), piece.end());
        if (bytes.size() > maxBytes)
            return Error{fmt::format("{}: is larger than the limit of {} MiB", path, maxBytes >> 20)};
    }
    return bytes;
}

Status checkSource(std::string_view text)
{
    if (text.contains('\0'))
        return Error{"holds zero bytes, so it is binary or UTF-16; save it as UTF-8"};
    if (text.contains('\r') && !text.contains('\n'))
        return Error{"its lines end with CR alone; save it with LF or CRLF"};
    return Done{};
}

Result<std::string> readSource(const std::string& path)
{
    Result<std::string> text = readFile(path, maxSourceBytes);
    if (const Status source = text ? checkSource(*text) : Done{}; !source)
        return Error{path + ": " + source.error().message};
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
