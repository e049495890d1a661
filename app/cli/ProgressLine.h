#pragma once

#include "core/report/TuneReport.h"

namespace heddle {

/// Shows a tune's progress on standard error: one changing line on a terminal, and else a line for each activity.
class ProgressLine {
public:
    ProgressLine();

    void show(const std::string& activity, double fraction);
    void note(const VariantResult& variant);
    void clear();

private:
    bool m_isTerminal;
    std::string m_activity;
    std::string m_shown;
    int m_variants = 0;
    double m_originalMs = 0;
    double m_bestMs = 0;
};

} // namespace heddle
