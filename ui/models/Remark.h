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
    enum class Kind : uint8_t { AllRewrites, Rewrite, Error, Warning, Note, Refusal };

    Kind kind = Kind::Note;
    QString key; ///< finds the same remark in the next analysis, where its offsets may differ
    QString title;
    QString place;
    QString text;
    QString cost;
    QString remedy;
    int begin = -1; ///< bytes of the main file; negative for a place elsewhere
    int end = -1;
    TuneOptions tuneOptions;

    bool isInMainFile() const { return begin >= 0; }
    bool isFinding() const { return kind == Kind::Error || kind == Kind::Warning || kind == Kind::Note; }
    bool canBeBenchmarked() const { return kind == Kind::AllRewrites || kind == Kind::Rewrite; }
    /// The cause, cost and remedy, a line each.
    QString explanation() const;
};

/// The compile errors, or else: all rewrites together, each offered rewrite, the findings, the refusals.
QList<Remark> remarksOf(const Analysis& analysis);

} // namespace heddle::ui
