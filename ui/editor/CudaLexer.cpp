#include "CudaLexer.h"

#include "ui/widgets/Theme.h"

namespace heddle::ui {

namespace {

constexpr const char* cppWords =
    "alignas alignof asm auto bool break case catch char class concept const const_cast consteval constexpr constinit "
    "continue decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto if "
    "inline int long mutable namespace new noexcept nullptr operator private protected public register "
    "reinterpret_cast requires return short signed size_t sizeof static static_assert static_cast struct switch "
    "template this throw true try typedef typename union unsigned using virtual void volatile while";

constexpr const char* cudaWords =
    "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ __forceinline__ __noinline__ "
    "__launch_bounds__ __grid_constant__ __align__ threadIdx blockIdx blockDim gridDim warpSize dim3 half half2 "
    "char2 char4 uchar2 uchar3 uchar4 short2 short4 int2 int3 int4 uint2 uint3 uint4 float2 float3 float4 double2 "
    "double3 double4 __syncthreads __syncwarp __threadfence __threadfence_block __ldg __shfl_sync __shfl_up_sync "
    "__shfl_down_sync __shfl_xor_sync __ballot_sync __all_sync __any_sync __activemask __fmaf_rn __fmul_rn __fadd_rn "
    "__fma_rn __dmul_rn __dadd_rn atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS "
    "atomicAnd atomicOr atomicXor";

} // namespace

void CudaLexer::restyle()
{
    const QFont font = Theme::codeFont();
    const Theme& theme = Theme::current();
    setDefaultFont(font);
    setDefaultPaper(theme.paper);
    setDefaultColor(theme.ink);
    setFont(font);
    setPaper(theme.paper);
    setColor(theme.ink);

    // The lexer knows no -D flags or headers, so a branch that it takes for inactive looks like any other.
    const auto paint = [this](std::initializer_list<int> styles, const QColor& colour) {
        for (const int style : styles) {
            setColor(colour, style);
            setColor(colour, style + InactiveDefault);
        }
    };
    paint({Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword, CommentDocKeywordError,
           PreProcessorComment, PreProcessorCommentLineDoc},
          theme.dimInk);
    paint({Number, DoubleQuotedString, SingleQuotedString, RawString, UnclosedString}, theme.literal);
    paint({Keyword}, theme.keyword);
    paint({KeywordSet2}, theme.cudaWord);
    paint({PreProcessor}, theme.directive);
}

const char* CudaLexer::keywords(int set) const
{
    return set == 1 ? cppWords : set == 2 ? cudaWords : nullptr;
}

} // namespace heddle::ui
