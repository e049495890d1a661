#include "Installation.h"

#include <QDir>

namespace heddle {

namespace {

QString sharedFolder(const char* name)
{
    return QDir::cleanPath(QFileInfo("/proc/self/exe").canonicalFilePath() + "/../../share/" + name);
}

} // namespace

QString samplesFolder()
{
    return sharedFolder("heddle/sample_kernels");
}

QString lessonsFolder()
{
    return sharedFolder("heddle/lessons");
}

QString manualFolder()
{
    return sharedFolder("doc/heddle");
}

} // namespace heddle
