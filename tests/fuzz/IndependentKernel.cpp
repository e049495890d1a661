#include "RandomCode.h"
#include "RandomKernel.h"

#include <fmt/format.h>

namespace heddle::test {

namespace {

std::string positionOn(char axis, Dice& dice)
{
    const std::string form = dice.oneOf({"blockIdx.{0} * blockDim.{0} + threadIdx.{0}",
                                         "threadIdx.{0} + blockDim.{0} * blockIdx.{0}", "POSITION({0})"});
    return fmt::format(fmt::runtime(form), axis);
}

std::string workOfCell(Dice& dice, const std::string& cell = "(z * @ny + y) * @nx + x")
{
    RandomCode code(dice);
    std::string text = "int cell = " + cell + ";\n";
    if (dice.chance(15))
        return fmt::format("{}{}\n{}", text, exactSumsMark, code.exactSums());
    if (dice.chance(25)) {
        text += code.statements(dice.below(2));
        text += code.rowLoop();
        text += code.statements(dice.chance(25) ? 1 : 0);
    } else {
        text += code.statements(dice.between(1, 3));
    }
    for (const std::string& local : code.locals)
        text += "@out[cell] += " + local + ";\n";
    return !text.contains("@out") && !text.contains("@rows") && !text.contains("@bins")
        ? text + "@out[cell] = " + code.real() + ";\n"
        : text;
}

/// Two axes of data on one axis of threads.
RandomKernel flatKernel(Dice& dice)
{
    RandomKernel kernel{.axisCount = 2, .block = dice.oneOf({"32", "48", "128"})};
    const std::string position = positionOn('x', dice);
    const std::string work = "int x = t % @nx, y = t / @nx, z = 0;\n" + workOfCell(dice, "t");
    if (dice.chance(70)) {
        kernel.grid = dice.oneOf({"1", "3"});
        const std::string form =
            dice.oneOf({"for (int t = {0}; t < @cells; t += gridDim.x * blockDim.x) {{\n{1}}}\n",
                        "int first = {0};\nint stride = blockDim.x * gridDim.x;\n"
                        "for (int t = first + 1; t <= @cells - 1; t += stride) {{\n{1}}}\n",
                        "int t = {0};\nwhile (t < @cells) {{\n{1}t += gridDim.x * blockDim.x;\n}}\n"});
        kernel.body = fmt::format(fmt::runtime(form), position, work);
    } else {
        kernel.grid = "(cells + block.x - 1) / block.x";
        kernel.body = fmt::format("int t = {};\nif (t >= @cells) return;\n{}", position, work);
    }
    return kernel;
}

RandomKernel blockPerRowKernel(Dice& dice)
{
    return {.body = "int y = blockIdx.x, z = 0;\nfor (int x = threadIdx.x; x < @nx; x += blockDim.x) {\n"
                + workOfCell(dice) + "}\n",
            .axisCount = 2,
            .block = dice.oneOf({"8", "32"}),
            .grid = "ny"};
}

} // namespace

RandomKernel independentKernel(Dice& dice)
{
    if (dice.chance(24))
        return dice.chance(78) ? flatKernel(dice) : blockPerRowKernel(dice);

    RandomKernel kernel{.axisCount = dice.oneOf<int>({1, 1, 2, 2, 2, 3}), .needsWholeBlocks = dice.chance(12)};
    std::string hardware = std::string("xyz").substr(0, kernel.axisCount);
    std::swap(hardware[0], hardware[dice.below(hardware.size())]);
    const std::string type = dice.oneOf({"int", "int", "int", "const int", "unsigned", "size_t", "long long"});
    std::vector<std::string> sizes(kernel.axisCount);
    std::vector<std::string> counts(kernel.axisCount);
    std::vector<std::string> inside;
    std::vector<std::string> outside;
    for (int axis = 0; axis < kernel.axisCount; ++axis) {
        const char name = "xyz"[axis];
        const int size = kernel.axisCount == 1 ? dice.oneOf<int>({7, 32, 64, 96})
                                               : dice.oneOf<int>({1, 3, 4, kernel.axisCount == 2 ? 16 : 2});
        const int shift = kernel.needsWholeBlocks ? 0 : dice.oneOf<int>({0, 0, 0, 0, 1, -1});
        kernel.blockSize[axis] = size;
        sizes[hardware[axis] - 'x'] = std::to_string(size);
        // A grid that falls short leaves cells alone, which a rewrite must leave alone too.
        counts[hardware[axis] - 'x'] = dice.chance(12) ? fmt::format("n{} / {} / 2 + 1", name, size)
                                                       : fmt::format("(n{0} + {1} - 1) / {1}", name, size);
        kernel.body += fmt::format("{} {} = {}{};\n", type, name, positionOn(hardware[axis], dice),
                                   shift == 0 ? "" : fmt::format(" + {}", shift));
        inside.push_back(shift < 0 ? fmt::format("{0} >= 0 && {0} < @n{0}", name) : fmt::format("{0} < @n{0}", name));
        outside.push_back(shift < 0 ? fmt::format("{0} < 0 || {0} >= @n{0}", name) : fmt::format("{0} >= @n{0}", name));
    }
    if (kernel.axisCount < 3)
        kernel.body += kernel.axisCount == 1 ? "const int y = 0, z = 0;\n" : "const int z = 0;\n";
    kernel.block = fmt::format("{}", fmt::join(sizes, ", "));
    kernel.grid = fmt::format("{}", fmt::join(counts, ", "));

    const std::string work = workOfCell(dice);
    if (kernel.needsWholeBlocks)
        kernel.body += work;
    else if (dice.chance(50))
        kernel.body += fmt::format("if ({}) {{\n{}}}\n", fmt::join(inside, " && "), work);
    else
        kernel.body +=
            fmt::format("if ({}) return;\n{}", fmt::join(outside, dice.oneOf({" || ", ") return;\nif ("})), work);
    return kernel;
}

} // namespace heddle::test
