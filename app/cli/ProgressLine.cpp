#include "ProgressLine.h"

#include <algorithm>
#include <fmt/format.h>
#include <unistd.h>

namespace heddle {

namespace {
// A longer line would wrap in a plain terminal, and could not be redrawn.
constexpr size_t maxWidth = 79;
} // namespace

ProgressLine::ProgressLine()
    : m_isTerminal(isatty(STDERR_FILENO) != 0)
{
}

void ProgressLine::show(const std::string& activity, double fraction)
{
    if (activity != m_activity) {
        m_activity = activity;
        m_variants = 0;
        if (!m_isTerminal)
            fmt::print(stderr, "{}...\n", activity);
    }
    std::string line = fmt::format("[{:3.0f}%] {}", fraction * 100, activity);
    if (m_variants > 0)
        line += fmt::format(": {} tried, best {:.2f}x", m_variants, m_originalMs / m_bestMs);
    line.resize(std::min(line.size(), maxWidth));
    if (m_isTerminal && line != m_shown)
        fmt::print(stderr, "\r\33[K{}", m_shown = line);
}

void ProgressLine::note(const VariantResult& variant)
{
    if (variant.isFinalist)
        return;
    if (variant.verdict == Verdict::Original)
        m_originalMs = m_bestMs = variant.medianMs();
    else
        ++m_variants;
    if (!variant.samplesMs.empty())
        m_bestMs = std::min(m_bestMs, variant.medianMs());
}

void ProgressLine::clear()
{
    if (!m_shown.empty())
        fmt::print(stderr, "\r\33[K");
    m_shown.clear();
}

} // namespace heddle
