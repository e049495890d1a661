#include "RandomCode.h"
#include "RandomKernel.h"

#include <fmt/format.h>

namespace heddle::test {

namespace {

/// Writes phases that each end with a barrier. In one phase a tile is either written, each thread its own element,
/// or read anywhere.
class PhaseWriter {
public:
    PhaseWriter(Dice& dice, RandomKernel& kernel)
        : m_dice(dice)
        , m_code(dice)
        , m_kernel(kernel)
        , m_isSquare(kernel.axisCount == 2)
        , m_readsThroughPointer(m_isSquare && dice.chance(15))
        , m_width(dice.oneOf({"TILE$", "TILE$", "blockDim.x", std::to_string(kernel.blockSize[0])}))
    {
        m_code.mayReturn = false;
    }

    std::string body()
    {
        std::string text = opening();
        m_code.locals = {"kept"};
        text += fill("first") + "__syncthreads();\n";
        for (int count = m_dice.between(1, 3); count > 0; --count)
            text += m_dice.chance(35) ? loopOfPhases() : phase();
        m_code.sharedReads = readsOf("first");
        const std::string writer = m_dice.oneOf({"inside", "inside", "inside && tx == 0"});
        return text + fmt::format("if ({}) @out[cell] += kept + {};\n", writer, m_dice.oneOf(m_code.sharedReads));
    }

private:
    std::string opening()
    {
        const std::string shape =
            m_isSquare ? m_dice.oneOf({"[TILE$][TILE$]", "[TILE$][TILE$]", "[TILE$][TILE$ + 1]"}) : "[TILE$]";
        std::string text = "__shared__ REAL second" + shape + ";\n";
        if (!m_isSquare && m_dice.chance(20)) {
            m_kernel.sharedBytes = "TILE$ * sizeof(REAL)";
            text += "extern __shared__ double dynamic[];\nREAL *first = (REAL *)dynamic;\n";
        } else {
            text += "__shared__ REAL first" + shape + ";\n";
        }
        if (m_dice.chance(15))
            text += fmt::format("if (blockIdx.x * {} >= @nx) return;\n", m_width);
        text += fmt::format("int tx = threadIdx.x;\nint x = blockIdx.x * {} + tx;\n", m_width);
        text += m_isSquare ? "int ty = threadIdx.y;\nint y = blockIdx.y * TILE$ + ty;\n" : "const int y = 0;\n";
        return text + "const int z = 0;\nint cell = y * @nx + x;\nbool inside = x < @nx && y < @ny;\nREAL kept = 0;\n";
    }

    std::string element(const std::string& tile, const std::string& column = "tx") const
    {
        return tile + (m_isSquare ? "[ty][" : "[") + column + "]";
    }

    std::vector<std::string> readsOf(const std::string& tile) const
    {
        std::vector<std::string> reads{element(tile), element(tile, "0"), element(tile, m_width + " - 1 - tx"),
                                       element(tile, "(tx + 1) % " + m_width)};
        if (m_isSquare)
            reads.insert(reads.end(), {tile + "[tx][ty]", tile + "[tx][ty]"});
        if (m_readsThroughPointer)
            reads.push_back("(&" + tile + "[1][0])[tx]");
        return reads;
    }

    std::string fill(const std::string& tile)
    {
        return fmt::format("{} = inside ? {} : 0;\n", element(tile), m_code.real());
    }

    /// `first` is whole before and after.
    std::string phase()
    {
        const std::string barrier = "__syncthreads();\n";
        m_code.sharedReads = readsOf("first");
        switch (m_dice.below(6)) {
        case 0:
            return fmt::format("for (int s = {} / 2; s > 0; s {}) {{\nif (tx < s) {} += {};\n{}}}\n", m_width,
                               m_dice.oneOf({">>= 1", "/= 2"}), element("first"), element("first", "tx + s"), barrier);
        case 1:
            return fmt::format(
                "for (int s = 1; s < {0}; s *= 2) {{\nREAL left = tx >= s ? {1} : 0;\n{3}{2} += left;\n{3}}}\n",
                m_width, element("first", "tx - s"), element("first"), barrier);
        case 2: {
            const std::string text = fill("second") + barrier;
            return text
                + fmt::format("for (int j = 0; j < {}; j++) kept += {} * second[j]{};\n{}", m_width,
                              element("first", "j"), m_isSquare ? "[tx]" : "", barrier);
        }
        case 3: {
            const std::string text = fill("second") + barrier;
            m_code.sharedReads = readsOf("second");
            return text + fill("first") + barrier;
        }
        case 4:
            if (!m_isSquare && m_kernel.blockSize[0] % 32 == 0 && m_dice.chance(40))
                return "kept += __shfl_xor_sync(0xffffffff, kept + first[tx], 1);\n" + barrier;
            [[fallthrough]];
        default: {
            const std::string text = "if (inside) {\n" + m_code.statements(m_dice.between(1, 2)) + "}\n" + barrier;
            m_code.locals.resize(1);
            return text;
        }
        }
    }

    std::string loopOfPhases()
    {
        std::string text = m_code.beginUniformLoop() + " {\n";
        m_code.sharedReads.clear();
        text += fill("first") + "__syncthreads();\n";
        text += phase();
        m_code.endLoop();
        return text + "}\n";
    }

    Dice& m_dice;
    RandomCode m_code;
    RandomKernel& m_kernel;
    bool m_isSquare;
    bool m_readsThroughPointer;
    std::string m_width; ///< how the kernel spells its block's width
};

} // namespace

RandomKernel cooperatingKernel(Dice& dice)
{
    const bool isSquare = dice.chance(60);
    const int width = isSquare ? dice.oneOf<int>({4, 6, 8, 16, 16, 16}) : dice.oneOf<int>({24, 32, 64, 128});
    const std::string size = dice.oneOf({"TILE$", std::to_string(width)});
    const std::string columns = dice.oneOf({"(nx + TILE$ - 1) / TILE$", "nx / TILE$ + 1"});
    RandomKernel kernel{.macros = fmt::format("#define TILE$ {}\n", width),
                        .axisCount = isSquare ? 2 : 1,
                        .blockSize = {width, isSquare ? width : 1, 1},
                        .block = isSquare ? size + ", " + size : size,
                        .grid = isSquare ? columns + ", (ny + TILE$ - 1) / TILE$" : columns};
    kernel.body = PhaseWriter(dice, kernel).body();
    return kernel;
}

} // namespace heddle::test
