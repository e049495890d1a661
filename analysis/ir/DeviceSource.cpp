#include "DeviceSource.h"

#include "LibraryStandIns.h"
#include "analysis/support/Directives.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

/// Toolkit headers that NVRTC reads, each with a part of the names that show it to be needed.
bool isNeededDeviceHeader(std::string_view header, const std::set<std::string_view>& words)
{
    static const std::multimap<std::string_view, std::string_view> marks{{"cuda_fp16.h", "half"},
                                                                         {"cuda_bf16.h", "bfloat"},
                                                                         {"cuda_fp8.h", "fp8"},
                                                                         {"cuComplex.h", "cu"},
                                                                         {"cufft.h", "Complex"},
                                                                         {"curand_kernel.h", "curand"},
                                                                         {"mma.h", "wmma"},
                                                                         {"math_constants.h", "CUDART_"},
                                                                         {"cuda_pipeline", "pipeline"},
                                                                         {"cub/", "cub"},
                                                                         {"cooperative_groups", "cooperative_groups"}};
    if (header.starts_with("cuda/"))
        return words.contains("cuda");
    return std::ranges::any_of(marks, [&](const auto& mark) {
        const auto shows = [&](std::string_view word) { return word.contains(mark.second); };
        return header.starts_with(mark.first) && std::ranges::any_of(words, shows);
    });
}

bool isBuiltOnCccl(std::string_view header)
{
    return header.starts_with("cuda/") || header.starts_with("cub/") || header.starts_with("cooperative_groups")
        || header.starts_with("curand") || header.starts_with("cuda_pipeline");
}

class Slicer {
public:
    Slicer(const Program& program, const FileEdits& edits)
        : m_outline(program.outline)
        , m_edits(edits)
    {
    }

    /// Follows names, not references, so that it also finds what only some instantiation uses.
    void keepWhatIsNamedBy(const SourceRange& kernel)
    {
        std::multimap<std::string_view, const Outline::Declaration*> byName;
        std::vector<std::string_view> pending{kernel.text()};
        const auto keep = [&](const Outline::Declaration* declaration) {
            if (m_kept.insert(declaration).second)
                pending.push_back(declaration->range.text());
        };
        for (const Outline::Declaration& declaration : m_outline.declarations) {
            if (!declaration.isForDevice)
                continue;
            if (declaration.isFoundWithoutName || declaration.range.overlaps(kernel))
                keep(&declaration);
            for (const std::string& name : declaration.names)
                byName.emplace(name, &declaration);
        }
        for (size_t index = 0; index < pending.size(); ++index) {
            for (const std::string_view word : wordsIn(pending[index])) {
                if (!m_words.insert(word).second)
                    continue;
                for (auto [at, end] = byName.equal_range(word); at != end; ++at)
                    keep(at->second);
                for (auto [at, end] = m_outline.macros.equal_range(word); at != end; ++at)
                    pending.push_back(at->second.text());
            }
        }
    }

    std::string slice(const SourceFile& file)
    {
        std::string result;
        int done = 0;
        for (const Piece& piece : piecesOf(file)) {
            if (piece.range.begin < done)
                continue;
            done = piece.range.end;
            result += fmt::format("#line {} {:?}\n", piece.range.line(), file.path());
            result += piece.range.text().starts_with('#') ? directive(piece.range) : declaration(piece);
            result += '\n';
        }
        return result;
    }

    /// What must stand before the slices made so far.
    std::string standIns() const { return libraryStandIns(m_words, m_includesCccl); }

private:
    struct Piece {
        SourceRange range;
        const Outline::Declaration* declaration = nullptr;
    };

    std::vector<Piece> piecesOf(const SourceFile& file) const
    {
        std::vector<Piece> pieces;
        for (const Outline::Declaration& declaration : m_outline.declarations) {
            if (declaration.range.file == &file && m_kept.contains(&declaration))
                pieces.push_back({declaration.range, &declaration});
        }
        for (const SourceRange& brace : m_outline.namespaceBraces) {
            if (brace.file == &file)
                pieces.push_back({brace});
        }
        for (const SourceRange& directive : directivesIn(file)) {
            if (std::ranges::none_of(m_outline.inactive,
                                     [&](const SourceRange& off) { return off.overlaps(directive); }))
                pieces.push_back({directive});
        }
        // `typedef struct {} S` and `const int a = 1, b = 2` give ranges that begin together: the longest wins.
        std::ranges::sort(pieces, {},
                          [](const Piece& piece) { return std::pair(piece.range.begin, -piece.range.end); });
        return pieces;
    }

    /// Conditions are left out: the front end has decided them with the real headers.
    std::string directive(const SourceRange& range)
    {
        const std::vector<std::string_view> words = wordsIn(range.text());
        if (words.size() < 2)
            return {};
        if (words[0] == "define")
            return fmt::format("#undef {}\n{}", words[1], range.text());
        if (words[0] == "undef" || (words[0] == "pragma" && words[1] == "pack"))
            return std::string(range.text());
        for (const Outline::Include& include : m_outline.includes) {
            if (!include.range.overlaps(range))
                continue;
            if (include.userFile)
                return m_included.insert(include.userFile).second ? slice(*include.userFile) : "";
            if (!isNeededDeviceHeader(include.name, m_words))
                continue;
            m_includesCccl = m_includesCccl || isBuiltOnCccl(include.name);
            return fmt::format("#include <{}>", include.name == "cufft.h" ? "cuComplex.h" : include.name);
        }
        return {};
    }

    std::string declaration(const Piece& piece) const
    {
        if (!piece.declaration)
            return std::string(piece.range.text());
        std::vector<TextEdit> edits;
        for (const Outline::Declaration& inner : m_outline.declarations) {
            if (!piece.range.contains(inner.range))
                continue;
            for (const SourceRange& member : inner.hostOnlyMembers) {
                if (piece.range.contains(member))
                    edits.push_back({member.begin, member.end, ""});
            }
        }
        if (const auto own = m_edits.find(piece.range.file); own != m_edits.end()) {
            std::ranges::copy_if(own->second, std::back_inserter(edits), [&](const TextEdit& edit) {
                return edit.begin > piece.range.begin && edit.end <= piece.range.end;
            });
        }
        return applyEdits(piece.range.text(), edits, piece.range.begin) + ";";
    }

    const Outline& m_outline;
    const FileEdits& m_edits;
    std::set<const Outline::Declaration*> m_kept;
    std::set<std::string_view> m_words;
    std::set<const SourceFile*> m_included;
    bool m_includesCccl = false;
};

} // namespace

std::string deviceSource(const Program& program, const Function& kernel, const FileEdits& edits)
{
    Slicer slicer(program, edits);
    slicer.keepWhatIsNamedBy(kernel.range);
    const std::string slice = slicer.slice(program.mainFile());
    return slicer.standIns() + slice;
}

} // namespace heddle
