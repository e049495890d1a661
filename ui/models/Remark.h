#pragma once

#include "core/search/Tune.h"

#include <QList>
#include <QString>

namespace heddle {
struct Analysis;
}

namespace heddle::ui {

/// One thing that the window says about the source. It holds plain text, and no pointer into the analysis.
struct Remark {
    enum class Kind : uint8_t {
        CompileError,
        Error,
        Warning,
        Note,
        AllRewrites,
        Rewrite,
        Advice, ///< a change that no rewrite makes here
        Stays, ///< advice to leave something as it is
        Refusal,
    };

    Kind kind = Kind::Note;
    QString key; ///< finds the same remark in the next analysis, where its offsets may differ
    QString title;
    QString place;
    QString text;
    QString cost;
    QString remedy;
    QString findingId; ///< names its help page
    double gain = 1; ///< predicted
    int begin = -1; ///< bytes of the main file; negative for a place elsewhere
    int end = -1;
    int kernel = -1; ///< index into Analysis::kernels
    int site = -1; ///< index into Program::sites
    std::string plan; ///< for a preview
    TuneOptions tuneOptions; ///< its rewrites and its kernel
    bool isStale = false; ///< it is about an earlier text

    bool isInMainFile() const { return begin >= 0; }
    bool isFinding() const { return kind <= Kind::Note; }
    bool canBeApplied() const { return !isStale && (kind == Kind::AllRewrites || kind == Kind::Rewrite); }
    /// The cause, cost and remedy, a line each.
    QString explanation() const;
};

/// The compile errors, or else: all rewrites together, changes with a predicted gain, the findings, other rewrites,
/// what stays, and the refusals.
QList<Remark> remarksOf(const Analysis& analysis, bool mayReorder);

/// A plan of the user's own, for every launch.
Result<Remark> remarkOfPlan(const std::string& plan, bool mayReorder);

} // namespace heddle::ui
