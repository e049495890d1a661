#pragma once

#include <Qsci/qscilexercpp.h>

namespace heddle::ui {

/// C++ with CUDA's qualifiers, built-in variables, vector types and intrinsics, in the theme's colours.
class CudaLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    void restyle();
    const char* keywords(int set) const override;
};

} // namespace heddle::ui
