#pragma once

#include "SavedReport.h"

#include <QString>

namespace heddle {

struct Illustration {
    size_t site = 0; ///< index into TuneReport::sites
    QString title;
    QByteArray svg;
};

/// One page that holds everything it shows, and no script.
std::string toHtml(const SavedReport& report, const std::vector<Illustration>& illustrations);

} // namespace heddle
