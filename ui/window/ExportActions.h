#pragma once

#include "Workbench.h"

#include <QObject>

namespace heddle::ui {

/// Writes what the current document's analysis and results hold to files of the user's choice.
class ExportActions : public QObject {
    Q_OBJECT

public:
    enum Kind : uint8_t { TunedSource, Patch, Report, Page, VariantTable, CounterTable, Analysis, KindCount };

    explicit ExportActions(const Workbench& bench);

    static QString titleOf(Kind kind);
    bool canExport(Kind kind) const;
    void chooseAndExport(Kind kind) const;
    void chooseAndExport(QWidget* figure) const;
    /// Where a kind has several formats, the path's ending chooses.
    bool exportTo(Kind kind, const QString& path) const;

private:
    /// Empty if the user cancels. A name with no ending gets that of the chosen filter.
    QString choosePath(const QString& title, const QString& ending, const QString& filters) const;
    std::string contentsOf(Kind kind, const QString& path) const;
    std::string page() const;
    bool write(const QString& path, const std::string& bytes, bool isSource) const;

    const Workbench& m_bench;
};

} // namespace heddle::ui
