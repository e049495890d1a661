#include "DeviceSource.h"

#include "analysis/support/Directives.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

// What kernels commonly take from the C and C++ libraries, whose headers NVRTC cannot read.
constexpr std::string_view libraryStandIns = R"(
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;
typedef unsigned long uint64_t; typedef long intptr_t; typedef unsigned long uintptr_t; typedef long ssize_t;
typedef unsigned uint; typedef unsigned short ushort; typedef unsigned long ulong;
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::uint8_t; using ::uint16_t;
using ::uint32_t; using ::uint64_t; using ::intptr_t; using ::uintptr_t; using ::size_t; using ::ptrdiff_t;
using ::abs; using ::fabs; using ::sqrt; using ::cbrt; using ::exp; using ::exp2; using ::log; using ::log2;
using ::log10; using ::pow; using ::sin; using ::cos; using ::tan; using ::asin; using ::acos; using ::atan;
using ::atan2; using ::sinh; using ::cosh; using ::tanh; using ::floor; using ::ceil; using ::round;
using ::trunc; using ::fmod; using ::fmin; using ::fmax; using ::fma; using ::hypot; using ::erf;
using ::isnan; using ::isinf; using ::isfinite; using ::printf;
}
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LLONG_MAX 9223372036854775807LL
#define ULONG_MAX 18446744073709551615UL
#define ULLONG_MAX 18446744073709551615ULL
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define UINT32_C(value) value##U
#define UINT64_C(value) value##UL
#define RAND_MAX 2147483647
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL double(INFINITY)
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
)";

/// Toolkit headers that NVRTC reads, each with a part of the names that show it to be needed.
bool isNeededDeviceHeader(std::string_view header, const std::set<std::string_view>& words)
{
    static const std::multimap<std::string_view, std::string_view> marks{
        {"cuda_fp16.h", "half"}, {"cuda_bf16.h", "bfloat"},       {"cuda_fp8.h", "fp8"},
        {"cuComplex.h", "cu"},   {"cufft.h", "Complex"},          {"curand_kernel.h", "curand"},
        {"mma.h", "wmma"},       {"math_constants.h", "CUDART_"}, {"cuda_pipeline", "pipeline"},
        {"cub/", "cub"},         {"cooperative_groups", ""},      {"cuda/", ""}};
    return std::ranges::any_of(marks, [&](const auto& mark) {
        const auto shows = [&](std::string_view word) { return word.find(mark.second) != std::string_view::npos; };
        return header.starts_with(mark.first) && std::ranges::any_of(words, shows);
    });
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
            if (isNeededDeviceHeader(include.name, m_words))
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
};

} // namespace

std::string deviceSource(const Program& program, const Function& kernel, const FileEdits& edits)
{
    Slicer slicer(program, edits);
    slicer.keepWhatIsNamedBy(kernel.range);
    return std::string(libraryStandIns) + slicer.slice(program.mainFile());
}

} // namespace heddle
