#pragma once

#include "core/report/TuneReport.h"

#include <QAbstractListModel>
#include <QHash>
#include <optional>

namespace heddle::ui {

struct Timing {
    QString plan; ///< empty for the original
    Verdict verdict = Verdict::Unclear;
    bool isRanked = false; ///< it was timed, and its results are right
    double medianMs = 0;
    double minMs = 0;
    double maxMs = 0;
};

struct SiteTimings {
    int site = 0;
    QString name;
    QHash<QString, Timing> byPlan;
    std::optional<SiteReport> outcome; ///< once the search has ended; its variants are in `byPlan`

    std::optional<Timing> original() const;
    /// The fastest first, without the original.
    QList<Timing> ranked() const;
};

/// The launch sites of one benchmark, a row each, with the latest timing of each plan.
class SiteTimingsModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    void clear();
    void add(const VariantResult& result);
    /// Rows that are there already stay in place.
    void complete(const TuneReport& report);
    const SiteTimings& at(int row) const { return m_sites[row]; }
    /// Of the searched sites, the one on which the program spent most time.
    int costliestRow() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    int findOrAppend(int site, const std::string& kernel);

    QList<SiteTimings> m_sites;
};

} // namespace heddle::ui
