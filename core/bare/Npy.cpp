#include "Npy.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <fmt/format.h>

namespace heddle {

Result<BufferContents> npyContentsOf(const std::string& path)
{
    constexpr qint64 maxHeaderBytes = 1 << 16;
    const auto failure = [&](std::string_view cause) { return Error{fmt::format("{}: {}", path, cause)}; };
    QFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::ReadOnly))
        return failure("cannot be read: " + file.errorString().toStdString());
    // In every version of the format, the numbers follow the line that holds the dictionary.
    const QByteArray start = file.read(maxHeaderBytes);
    const qsizetype end = start.indexOf('\n', std::max<qsizetype>(start.indexOf("{'"), 0));
    if (!start.startsWith("\x93NUMPY") || end < 0)
        return failure("is not a .npy file");

    const QString header = QLatin1String(start.left(end));
    static const QRegularExpression typed(R"('descr': *'[<|=]([fiub])([1248])')");
    static const QRegularExpression shaped(R"('shape': *\(([\d, ]*)\))");
    const QRegularExpressionMatch type = typed.match(header);
    const QRegularExpressionMatch shape = shaped.match(header);
    if (!type.hasMatch() || !shape.hasMatch())
        return failure("does not hold plain little-endian numbers");
    if (header.contains("True"))
        return failure("is in Fortran order; save numpy.ascontiguousarray of it");
    double count = 1;
    for (const QString& size : shape.captured(1).remove(' ').split(',', Qt::SkipEmptyParts))
        count *= size.toDouble();
    if (!(count * type.captured(2).toInt() <= double(file.size() - end - 1)))
        return failure("is cut off");
    return BufferContents{.path = QFile::encodeName(QFileInfo(file).absoluteFilePath()).toStdString(),
                          .offset = end + 1,
                          .count = int64_t(count),
                          .numberType = (type.captured(1) + type.captured(2)).toStdString()};
}

} // namespace heddle
