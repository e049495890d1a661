#include "AnalysisWords.h"

#include <QStringDecoder>

namespace heddle {

QString fromSource(std::string_view bytes)
{
    const QByteArrayView view(bytes.data(), qsizetype(bytes.size()));
    QStringDecoder utf8(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const QString text = utf8(view);
    return utf8.hasError() ? QString::fromLatin1(view) : text;
}

const char* wordFor(Basis basis)
{
    constexpr const char* words[] = {"compiler", "source", "given", "assumed", "assumed"};
    return words[size_t(basis)];
}

const char* wordFor(Finding::Severity severity)
{
    constexpr const char* words[] = {"note", "warning", "error"};
    return words[size_t(severity)];
}

} // namespace heddle
