#include "LibraryStandIns.h"

#include "analysis/support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// libcu++ declares these itself, and differently.
constexpr std::string_view sizedIntegers = R"(
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;
typedef unsigned long uint64_t; typedef long intptr_t; typedef unsigned long uintptr_t;
typedef long intmax_t; typedef unsigned long uintmax_t;
typedef int8_t int_least8_t; typedef int16_t int_least16_t; typedef int32_t int_least32_t;
typedef int64_t int_least64_t; typedef uint8_t uint_least8_t; typedef uint16_t uint_least16_t;
typedef uint32_t uint_least32_t; typedef uint64_t uint_least64_t;
typedef int8_t int_fast8_t; typedef long int_fast16_t, int_fast32_t, int_fast64_t;
typedef uint8_t uint_fast8_t; typedef unsigned long uint_fast16_t, uint_fast32_t, uint_fast64_t;
)";

constexpr std::string_view ccclBasics = R"(
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
namespace std { using cuda::std::numeric_limits; }
)";

constexpr std::string_view declarations = R"(
typedef long ssize_t; typedef unsigned uint; typedef unsigned short ushort; typedef unsigned long ulong;
namespace std {
template <class T> __device__ constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
}
)";

constexpr std::string_view namesInStd = R"(
int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t size_t ptrdiff_t
int_least8_t int_least16_t int_least32_t int_least64_t uint_least8_t uint_least16_t uint_least32_t uint_least64_t
int_fast8_t int_fast16_t int_fast32_t int_fast64_t uint_fast8_t uint_fast16_t uint_fast32_t uint_fast64_t
abs labs llabs isnan isinf isfinite signbit printf memcpy memset malloc free
)";

// Each has a twin that ends in f.
constexpr std::string_view mathFunctions = R"(
acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma fmax
fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint
nextafter pow remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trunc
)";

constexpr std::string_view macros = R"(CHAR_BIT 8
SCHAR_MIN (-128)
SCHAR_MAX 127
CHAR_MIN (char(-1) < 0 ? -128 : 0)
CHAR_MAX (char(-1) < 0 ? 127 : 255)
UCHAR_MAX 255
SHRT_MIN (-32768)
SHRT_MAX 32767
USHRT_MAX 65535
INT_MIN (-2147483647 - 1)
INT_MAX 2147483647
UINT_MAX 4294967295U
LONG_MIN (-9223372036854775807L - 1)
LONG_MAX 9223372036854775807L
ULONG_MAX 18446744073709551615UL
LLONG_MIN (-9223372036854775807LL - 1)
LLONG_MAX 9223372036854775807LL
ULLONG_MAX 18446744073709551615ULL
INT8_MIN SCHAR_MIN
INT8_MAX SCHAR_MAX
UINT8_MAX UCHAR_MAX
INT16_MIN SHRT_MIN
INT16_MAX SHRT_MAX
UINT16_MAX USHRT_MAX
INT32_MIN INT_MIN
INT32_MAX INT_MAX
UINT32_MAX UINT_MAX
INT64_MIN LONG_MIN
INT64_MAX LONG_MAX
UINT64_MAX ULONG_MAX
INTMAX_MIN LONG_MIN
INTMAX_MAX LONG_MAX
UINTMAX_MAX ULONG_MAX
INTPTR_MIN LONG_MIN
INTPTR_MAX LONG_MAX
UINTPTR_MAX ULONG_MAX
PTRDIFF_MIN LONG_MIN
PTRDIFF_MAX LONG_MAX
SIZE_MAX ULONG_MAX
INT8_C(value) value
INT16_C(value) value
INT32_C(value) value
INT64_C(value) value##L
UINT8_C(value) value
UINT16_C(value) value
UINT32_C(value) value##U
UINT64_C(value) value##UL
RAND_MAX 2147483647
FLT_RADIX 2
FLT_MAX 0x1.fffffep127F
FLT_MIN 0x1p-126F
FLT_TRUE_MIN 0x1p-149F
FLT_EPSILON 0x1p-23F
FLT_DIG 6
FLT_MANT_DIG 24
FLT_MIN_EXP (-125)
FLT_MAX_EXP 128
FLT_MIN_10_EXP (-37)
FLT_MAX_10_EXP 38
DBL_MAX 0x1.fffffffffffffp1023
DBL_MIN 0x1p-1022
DBL_TRUE_MIN 0x1p-1074
DBL_EPSILON 0x1p-52
DBL_DIG 15
DBL_MANT_DIG 53
DBL_MIN_EXP (-1021)
DBL_MAX_EXP 1024
DBL_MIN_10_EXP (-307)
DBL_MAX_10_EXP 308
INFINITY __int_as_float(0x7f800000)
NAN __int_as_float(0x7fc00000)
HUGE_VALF INFINITY
HUGE_VAL double(INFINITY)
MAXFLOAT FLT_MAX
M_E 2.7182818284590452354
M_LOG2E 1.4426950408889634074
M_LOG10E 0.43429448190325182765
M_LN2 0.69314718055994530942
M_LN10 2.30258509299404568402
M_PI 3.14159265358979323846
M_PI_2 1.57079632679489661923
M_PI_4 0.78539816339744830962
M_1_PI 0.31830988618379067154
M_2_PI 0.63661977236758134308
M_2_SQRTPI 1.12837916709551257390
M_SQRT2 1.41421356237309504880
M_SQRT1_2 0.70710678118654752440)";

} // namespace

std::string libraryStandIns(const std::set<std::string_view>& words, bool includesCccl)
{
    std::string text(includesCccl || words.contains("numeric_limits") ? ccclBasics : sizedIntegers);
    text += declarations;
    const auto declareInStd = [&](std::string_view name) {
        if (words.contains(name))
            text += fmt::format("namespace std {{ using ::{}; }}\n", name);
    };
    std::ranges::for_each(wordsIn(namesInStd), declareInStd);
    for (const std::string_view name : wordsIn(mathFunctions)) {
        declareInStd(name);
        declareInStd(std::string(name) + 'f');
    }
    for (const std::string_view macro : split(macros, '\n'))
        text += fmt::format("#ifndef {}\n#define {}\n#endif\n", wordsIn(macro).front(), macro);
    return text;
}

} // namespace heddle
