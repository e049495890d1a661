#include "Table.h"

#include <QRegularExpression>

namespace heddle {

namespace {

bool isText(const QVariant& cell)
{
    return cell.typeId() == QMetaType::QString;
}

QString csvCell(const QVariant& cell)
{
    static const QRegularExpression formula(R"(^\s*[=+\-@]|^[\t\r])");
    QString text = cell.toString();
    if (!isText(cell))
        return text;
    return (text.contains(formula) ? "\"'" : "\"") + text.replace('"', "\"\"") + '"';
}

QString htmlCell(const QVariant& cell)
{
    if (cell.typeId() == QMetaType::Double)
        return "<td class=number>" + QString::number(cell.toDouble(), 'g', 4) + "</td>";
    return (isText(cell) ? "<td>" : "<td class=number>") + cell.toString().toHtmlEscaped() + "</td>";
}

} // namespace

std::string toCsv(const Table& table)
{
    QString text;
    for (const QVariantList& row : QList<QVariantList>(1, QVariant(table.headings).toList()) + table.rows) {
        QStringList cells;
        for (const QVariant& cell : row)
            cells << csvCell(cell);
        text += cells.join(',') + "\r\n";
    }
    return "\xEF\xBB\xBF" + text.toStdString();
}

QString toHtml(const Table& table)
{
    QString html = "<table>\n<tr>";
    for (const QString& heading : table.headings)
        html += "<th>" + heading.toHtmlEscaped() + "</th>";
    for (const QVariantList& row : table.rows) {
        html += "</tr>\n<tr>";
        for (const QVariant& cell : row)
            html += htmlCell(cell);
    }
    return html + "</tr>\n</table>\n";
}

} // namespace heddle
