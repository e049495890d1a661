#include "RandomProgram.h"

#include "RandomKernel.h"
#include "analysis/support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle::test {

namespace {

// It includes nothing, so that all programs share the parser's preamble.
constexpr std::string_view prelude = R"(#define RADIUS 3
#define BINS 12
#define AT(array, index) array[index]
#define MEAN(p, q) (((p) + (q)) / 2)
#define CLAMP(i, size) ((i) < 0 ? 0 : (i) > (size) - 1 ? (size) - 1 : (i))
#define POSITION(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)

extern "C" int printf(const char *, ...);

__constant__ float table[4] = {0.5f, -0.25f, 0.75f, 0.3f};

__device__ float mix(float p, float q) { return 0.75f * p + 0.25f * q; }
__device__ float larger(float p, float q) { if (p > q) return p; return q; }
__device__ int clamped(int i, int size) { if (i < 0) return 0; if (i >= size) i = size - 1; return i; }
__device__ int mirrored(int i, int size) { int up = i < 0 ? -i : i; return up < size ? up : max(2 * size - 2 - up, 0); }
__device__ void advance(int &count, int step) { count += step; }
__device__ int lane() { return threadIdx.x % 32; }
template <class T> __device__ T load(const T *array, int index) { return array[index]; }
template <class T> __device__ void blend(T *target, float value) { *target = *target / 2 + value; }

template <class T> void fill(T *array, int count, unsigned state)
{
    T *values = new T[count];
    for (int i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = T(0.5) ? T(state >> 8) / (1 << 23) - 1 : T(state >> 22);
    }
    cudaMemcpy(array, values, count * sizeof(T), cudaMemcpyHostToDevice);
    delete[] values;
}

template <class T> void show(const char *name, T *array, int count)
{
    T *values = new T[count];
    cudaMemcpy(values, array, count * sizeof(T), cudaMemcpyDeviceToHost);
    unsigned long long hash = 0;
    for (int i = 0; i < count; i++) {
        unsigned long long bits = 0;
        if (values[i] == values[i]) memcpy(&bits, &values[i], sizeof(T));
        hash = (hash ^ hash >> 29 ^ bits) * 1099511628211;
    }
    printf("%s %llx\n", name, hash);
    delete[] values;
    cudaFree(array);
}
)";

struct Parameter {
    std::string type;
    std::string name;
    std::string count; ///< of an array's elements, exact so that a stray access is caught
    std::string alias; ///< what may be passed in its place
};

const std::vector<Parameter> allParameters{{"REAL *", "out", "2 * cells + 2"},
                                           {"REAL *", "prev", "cells", "out"},
                                           {"REAL *", "rows", "cells * pitch"},
                                           {"const REAL *", "old", "cells * pitch", "rows"},
                                           {"const REAL *", "columns", "cells * pitch"},
                                           {"const REAL *", "a", "cells + 2", "out + cells"},
                                           {"REAL *", "b", "nx * m"},
                                           {"const REAL *", "c", "m * ny"},
                                           {"REAL *", "w", "pitch"},
                                           {"const int *", "keys", "cells"},
                                           {"int *", "bins", "BINS"},
                                           {"REAL ", "alpha"},
                                           {"int ", "nx"},
                                           {"int ", "ny"},
                                           {"int ", "nz"},
                                           {"int ", "m"},
                                           {"int ", "cells"},
                                           {"int ", "pitch"},
                                           {"int ", "binCount"}};

bool mentions(const std::string& text, const std::string& word)
{
    return std::ranges::contains(wordsIn(text), word);
}

std::string indentedByBraces(const std::string& code)
{
    std::string text;
    size_t depth = 0;
    for (const std::string_view line : split(code, '\n')) {
        depth -= line.starts_with('}') ? 1 : 0;
        text += std::string(line.empty() ? 0 : 4 * depth, ' ').append(line) + '\n';
        depth += line.ends_with('{') ? 1 : 0;
    }
    return text;
}

/// One kernel with the host function that runs it.
class CaseWriter {
public:
    explicit CaseWriter(int seed)
        : m_seed(seed)
        , m_dice(seed)
        , m_kernel(m_dice.chance(40)       ? patternedKernel(m_dice)
                       : m_dice.chance(28) ? cooperatingKernel(m_dice)
                                           : independentKernel(m_dice))
        , m_real(m_dice.chance(85) ? "float" : "double")
    {
        if (m_kernel.body.contains("NEXT$"))
            m_kernel.macros += "#define NEXT$ @a[cell + 1]\n";
        std::ranges::copy_if(allParameters, std::back_inserter(m_parameters), [&](const Parameter& parameter) {
            return mentions(m_kernel.macros + m_kernel.body, parameter.name);
        });
        if (m_dice.chance(20))
            std::ranges::copy_if(m_parameters, std::back_inserter(m_members), [&](auto&) { return m_dice.chance(60); });
    }

    std::string definitions()
    {
        std::string text = kernelDefinition();
        text += hostFunction();
        text = replacedAll(replacedAll(text, "REAL", m_real), "$", std::to_string(m_seed));
        return indentedByBraces(text);
    }

    /// First whole blocks, then odd sizes, then with aliases, then with loops that hardly run.
    std::string calls()
    {
        constexpr std::array<std::array<int, 3>, 3> largest{{{150, 1, 1}, {37, 21, 1}, {11, 7, 6}}};
        std::string text;
        for (int call = 0; call < 4; ++call) {
            std::array<int, 3> sizes{};
            for (int axis = 0; axis < 3; ++axis) {
                const int limit = largest[m_kernel.axisCount - 1][axis];
                const int unit = call == 0 || m_kernel.needsWholeBlocks ? m_kernel.blockSize[axis] : 1;
                sizes[axis] = (m_dice.between(call < 2 ? limit / 2 + 1 : 1, limit) + unit - 1) / unit * unit;
            }
            const int trips = call == 3 ? m_dice.below(2) : m_dice.between(2, 9);
            text += fmt::format("    run{}({}, {}, {});\n", m_seed, fmt::join(sizes, ", "), trips, call == 2);
        }
        return text;
    }

private:
    bool isMember(const Parameter& parameter) const
    {
        return std::ranges::contains(m_members, parameter.name, &Parameter::name);
    }

    std::string kernelDefinition()
    {
        std::string members;
        std::vector<std::string> list;
        std::string code = m_kernel.macros + "HEAD\n{\n" + m_kernel.body + "}\n\n";
        // Longer names go first, since `@a` begins `@alpha`.
        std::vector<Parameter> byLength = allParameters;
        std::ranges::stable_sort(byLength, std::greater(), [](const Parameter& one) { return one.name.size(); });
        for (const Parameter& parameter : byLength)
            code = replacedAll(code, "@" + parameter.name, (isMember(parameter) ? "p." : "") + parameter.name);
        for (const Parameter& parameter : m_parameters) {
            if (isMember(parameter))
                members += parameter.type + parameter.name + ";\n";
            else
                list.push_back(parameter.type + parameter.name);
        }
        if (!members.empty())
            list.emplace_back("Data$ p");
        code = replacedAll(code, "HEAD", fmt::format("__global__ void k$({})", fmt::join(list, ", ")));
        if (members.empty() && m_dice.chance(12)) {
            m_templateArguments = "<REAL>";
            return replacedAll(replacedAll(code, "REAL", "Real"), "__global__", "template <typename Real>\n__global__");
        }
        return members.empty() ? code : "struct Data$ {\n" + members + "};\n" + code;
    }

    std::string argumentFor(const Parameter& parameter)
    {
        const bool mayAlias = !parameter.alias.empty()
            && std::ranges::contains(m_parameters, wordsIn(parameter.alias).front(), &Parameter::name);
        if (!mayAlias || m_dice.chance(parameter.name == "a" ? 85 : 20))
            return parameter.name;
        return m_dice.chance(20) ? parameter.alias : fmt::format("aliases ? {} : {}", parameter.alias, parameter.name);
    }

    std::string hostFunction()
    {
        std::string before;
        std::string after;
        std::vector<std::string> arguments;
        std::vector<std::string> members;
        for (const Parameter& parameter : m_parameters) {
            (isMember(parameter) ? members : arguments).push_back(argumentFor(parameter));
            if (parameter.count.empty())
                continue;
            before += fmt::format("{0}{1}; cudaMalloc(&{1}, ({2}) * sizeof *{1}); fill({1}, {2}, {3});\n",
                                  replacedAll(parameter.type, "const ", ""), parameter.name, parameter.count,
                                  m_dice.below(1000));
            after += fmt::format("show(\"k$ {0}\", {0}, {1});\n", parameter.name, parameter.count);
        }
        if (!members.empty()) {
            before += fmt::format("Data$ p = {{{}}};\n", fmt::join(members, ", "));
            arguments.emplace_back("p");
        }
        return fmt::format("void run$(int nx, int ny, int nz, int m, bool aliases)\n{{\n"
                           "const int cells = nx * ny * nz, pitch = nx + m + 4, binCount = BINS - m;\n"
                           "const REAL alpha = 0.7;\n"
                           "{}dim3 block({}), grid({});\n"
                           "k${}<<<grid, block{}>>>({});\n"
                           "if (cudaGetLastError() != cudaSuccess) exit(1);\n{}}}\n",
                           before, m_kernel.block, m_kernel.grid, m_templateArguments,
                           m_kernel.sharedBytes.empty() ? "" : ", " + m_kernel.sharedBytes, fmt::join(arguments, ", "),
                           after);
    }

    int m_seed;
    Dice m_dice;
    RandomKernel m_kernel;
    std::string m_real;
    std::string m_templateArguments;
    std::vector<Parameter> m_parameters;
    std::vector<Parameter> m_members; ///< those of them that are passed in a struct
};

} // namespace

std::string randomProgram(const std::vector<int>& seeds)
{
    std::string definitions;
    std::string calls;
    for (const int seed : seeds) {
        CaseWriter writer(seed);
        definitions += writer.definitions();
        calls += writer.calls();
    }
    return fmt::format("{}\n{}int main()\n{{\n{}}}\n", prelude, definitions, calls);
}

} // namespace heddle::test
