#pragma once

#include "analysis/support/Result.h"

#include <QProcessEnvironment>

namespace heddle {

/// The CUDA toolkit, and Heddle's own helpers.
struct Toolchain {
    QString cudaRoot;
    QString nvcc;
    QString worker;
    QString captureLibrary;

    /// The user's environment, with the toolkit's libraries within reach.
    QProcessEnvironment environment() const;
};

/// Looks in $CUDA_HOME, then where the toolkit was when Heddle was built, then on $PATH and in /usr/local/cuda.
Result<Toolchain> findToolchain();

} // namespace heddle
