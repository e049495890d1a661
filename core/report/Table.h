#pragma once

#include <QStringList>
#include <QVariant>

namespace heddle {

/// Cells are text, numbers, or empty.
struct Table {
    QStringList headings;
    QList<QVariantList> rows;
};

/// RFC 4180, in UTF-8 with a byte order mark. Text that a spreadsheet would run as a formula gets a leading quote.
std::string toCsv(const Table& table);
QString toHtml(const Table& table);

} // namespace heddle
