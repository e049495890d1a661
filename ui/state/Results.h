#pragma once

#include "core/report/SavedReport.h"

#include <QObject>
#include <QTimer>
#include <unordered_map>

namespace heddle::ui {

/// One document's latest measurement, as it arrives and once it is complete.
class Results : public QObject {
    Q_OBJECT

public:
    explicit Results(QObject* parent = nullptr);

    const SavedReport& report() const { return m_report; }
    bool isComplete() const { return m_isComplete; }
    /// Whether the report has an export that differs from its source.
    bool hasChange() const;
    /// Whether the report measured this source, or made it.
    bool areOf(const std::string& text) const;
    /// What became of a measurement that has no report.
    const QString& status() const { return m_status; }
    /// The site being searched, then the costliest, unless the user chose one. Null if there is none.
    const SiteReport* site() const;
    /// The counters that the user chose, or those of that site, or else of the costliest. Null if none were read.
    const SiteProfile* profiledSite() const;

    void begin(const QString& status);
    /// Takes constant time: changed() follows a few times a second.
    void add(const VariantResult& result);
    void setStatus(const QString& status);
    /// Ends without a report. If no variant arrived, the last report comes back.
    void giveUp(const QString& status);
    void complete(SavedReport report);
    void chooseSite(size_t index);
    /// Among the profile's sites. site() follows, if that launch was searched too.
    void chooseProfiledSite(size_t index);

signals:
    void changed();

private:
    SavedReport m_report;
    std::optional<SavedReport> m_earlier; ///< until a later one is complete
    std::map<int, std::unordered_map<std::string, size_t>> m_variantOfPlan; ///< by site
    QString m_status;
    size_t m_site = 0;
    std::optional<size_t> m_profiledSite; ///< the user's choice of one that was not searched
    bool m_hasUserChosenSite = false;
    bool m_isComplete = false;
    QTimer m_pause;
};

} // namespace heddle::ui
