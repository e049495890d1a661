#include "Installation.h"

#include <QDir>

namespace heddle {

namespace {

QString sharedFolder(const char* name)
{
    // Once an upgrade has replaced the program, the link leads nowhere.
    static const QString program = QFileInfo("/proc/self/exe").canonicalFilePath();
    return QDir::cleanPath(program + "/../../share/" + name);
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
