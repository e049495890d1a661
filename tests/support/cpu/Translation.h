#pragma once

#include <QByteArray>

namespace heddle::test {

// Respells the parts of CUDA that macros cannot, in terms of heddle_cpu/Launch.h. Every line keeps its number.
// What it does not understand it leaves for the compiler to report.
QByteArray translateToCpp(const QByteArray& cuda);

} // namespace heddle::test
