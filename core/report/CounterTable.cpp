#include "CounterTable.h"

#include "AnalysisWords.h"

#include <algorithm>

namespace heddle {

Table counterTable(const std::vector<VariantProfile>& variants)
{
    Table table{{"Figure"}};
    for (const VariantProfile& variant : variants) {
        const QString prefix = variant.plan.empty() ? "Original" : "Tuned";
        table.headings << (variants.size() > 1 ? QStringList{prefix + ", predicted", prefix + ", measured"}
                                               : QStringList{"Predicted", "Measured"});
    }
    for (size_t index = 0; index < variants.size(); ++index) {
        std::vector<FigureLine> lines = figureLinesOf(variants[index]);
        for (const Stall& stall : variants[index].stalls)
            lines.push_back({"stalls: " + stall.words, std::to_string(qRound(100 * stall.share)) + '%'});
        for (const FigureLine& line : lines) {
            const QVariant label = fromSource(line.label);
            auto row = std::ranges::find(table.rows, label, [](const QVariantList& cells) { return cells.first(); });
            QVariantList& cells = row != table.rows.end() ? *row : table.rows.emplace_back(table.headings.size());
            cells[0] = label;
            cells[2 * qsizetype(index) + 1] = fromSource(line.predicted);
            cells[2 * qsizetype(index) + 2] = fromSource(line.measured);
        }
    }
    return table;
}

} // namespace heddle
