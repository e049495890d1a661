#pragma once

#include "core/report/SavedReport.h"

#include <QStringList>
#include <array>

namespace heddle {

/// A `.lesson` file, which docs/lessons.md describes.
struct Lesson {
    enum Step : uint8_t { Predict, Reveal, Change, Measure, StepCount };
    enum class Picture : uint8_t { Warp, Occupancy };

    struct Choice {
        QString text;
        bool isRight = false;
    };

    std::string path;
    QString title;
    QString summary;
    std::string sourcePath;
    std::string source; ///< without the comments that would give the answer away
    std::string changedSource;
    std::string focus; ///< text of the source: the access to draw, or the place to show
    Picture picture = Picture::Warp;
    std::vector<std::string> rewrites; ///< to search when measuring; with none, the change is measured
    std::array<QString, StepCount> texts; ///< Markdown
    QList<Choice> choices;

    /// Beside the lesson, under its name.
    std::string reportPath() const;
};

constexpr std::string_view lessonSuffix = ".lesson";

/// A sample without its `// expect:` and `// args:` comments.
std::string withoutTestMarks(const std::string& sample);

Result<Lesson> readLesson(const std::string& path);
/// The paths of a folder's lessons, in the order of their names.
QStringList lessonsIn(const QString& folder);
/// Fails where there is none, or it was made of other code than the lesson now has.
Result<SavedReport> readRecording(const Lesson& lesson);

} // namespace heddle
