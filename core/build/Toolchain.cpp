#include "Toolchain.h"

#include <QDir>
#include <QStandardPaths>

namespace heddle {

QProcessEnvironment Toolchain::environment() const
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    QStringList folders = variables.value("LD_LIBRARY_PATH").split(':', Qt::SkipEmptyParts);
    folders << cudaRoot + "/lib64" << cudaRoot + "/lib" << cudaRoot + "/extras/CUPTI/lib64";
    variables.insert("LD_LIBRARY_PATH", folders.join(':'));
    return variables;
}

Result<Toolchain> findToolchain()
{
    const QStringList candidates{qEnvironmentVariable("CUDA_HOME") + "/bin/nvcc", HEDDLE_BUILD_CUDA_ROOT "/bin/nvcc",
                                 QStandardPaths::findExecutable("nvcc"), "/usr/local/cuda/bin/nvcc"};
    const QDir helpers(QFileInfo("/proc/self/exe").canonicalFilePath() + "/../../" HEDDLE_HELPER_DIR);
    for (const QString& candidate : candidates) {
        const QString nvcc = QFileInfo(candidate).canonicalFilePath();
        const QString root = QDir::cleanPath(nvcc + "/../..");
        if (!nvcc.isEmpty() && QFileInfo::exists(root + "/include/cuda_runtime.h")) {
            return Toolchain{root, nvcc, QDir::cleanPath(helpers.filePath("heddle-worker")),
                             QDir::cleanPath(helpers.filePath("libheddle-capture.so"))};
        }
    }
    return Error{"no CUDA toolkit was found; install CUDA 13, or set CUDA_HOME to the folder that holds bin/nvcc"};
}

} // namespace heddle
