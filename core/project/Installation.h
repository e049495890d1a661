#pragma once

#include <QString>

/// The files that come with Heddle. A build tree links to them where an install tree holds them.
namespace heddle {

QString samplesFolder();
QString lessonsFolder();
QString manualFolder();

} // namespace heddle
