// Kernels with the regular accesses that tiles, vectors and interior paths look for, and near misses of them.

#include "RandomKernel.h"

#include <fmt/format.h>

namespace heddle::test {

namespace {

/// The same variables as guarded() gives, from a launch on one axis.
RandomKernel flattened(Dice& dice, const std::string& type, const std::string& work)
{
    const std::string coordinates = dice.oneOf({
        "{0} x = cell % @nx, y = cell / @nx;\n",
        "{0} y = cell / @nx;\n{0} x = cell - y * @nx;\n",
        "int y = cell;\n{0} x = y % @nx;\ny /= @nx;\n",
        "{0} x = cell % @nx, y = cell / @nx % 3 + cell / (@nx * 3) * 3;\n",
        "{0} pair = cell / (2 * @nx), rest = cell % (2 * @nx);\n{0} x = rest % @nx, y = 2 * pair + rest / @nx;\n",
        "{0} half = (@nx + 1) / 2;\n{0} x = (cell / half * half + cell % half) % @nx, y = cell / @nx;\n",
        "{0} x = (cell + @nx) % @nx, y = (cell + 1 - (x + 1 == @nx)) / @nx + threadIdx.x / 128;\n",
    });
    const std::string rest = fmt::format(fmt::runtime(coordinates), type) + work;
    // Some launches stop short of the last element, in the middle of a row.
    return {
        .body = type + " cell = blockIdx.x * blockDim.x + threadIdx.x;\n"
            + (dice.chance(50) ? "if (cell >= @nx * @ny) return;\n" + rest : "if (cell < @cells) {\n" + rest + "}\n"),
        .axisCount = 2,
        .block = dice.oneOf({"32", "48", "128"}),
        .grid = dice.oneOf({"(cells + block.x - 1) / block.x", "cells / block.x / 2 + 1"})};
}

/// `x`, `y` and `cell` for each thread of a guarded launch on one or two axes.
RandomKernel guarded(Dice& dice, int axisCount, const std::string& work)
{
    const std::string type = dice.oneOf({"int", "int", "const int", "long"});
    if (axisCount == 2 && dice.chance(30))
        return flattened(dice, type, work);
    std::string body = type + " x = blockIdx.x * blockDim.x + threadIdx.x;\n"
        + (axisCount == 2 ? type + " y = blockIdx.y * blockDim.y + threadIdx.y;\n" : "const int y = 0;\n")
        + "int cell = y * @nx + x;\n";
    body +=
        dice.chance(50) ? "if (x >= @nx || y >= @ny) return;\n" + work : "if (x < @nx && y < @ny) {\n" + work + "}\n";
    return {.body = body,
            .axisCount = axisCount,
            .block = axisCount == 2 ? dice.oneOf({"8, 4", "16, 16", "5, 3"}) : dice.oneOf({"32", "48", "128"}),
            .grid = "(nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y"};
}

/// An index below `size` near `position + offset`, where the offset lies between -3 and 3.
std::string neighbour(Dice& dice, const std::string& position, const std::string& offset, const std::string& size)
{
    const std::string form = dice.oneOf({
        "min(max((int){0} + {1}, 0), {2} - 1)",
        "clamped({0} + {1}, {2})",
        "mirrored({0} + {1}, {2})",
        "CLAMP({0} + {1}, {2})",
        "({0} + {1} < 0 ? 0 : {0} + {1} >= {2} ? {2} - 1 : {0} + {1})",
        "({0} + {1} + 3 * {2}) % {2}",
        "({0} + {1} + {2} < 0 ? 0 : ({0} + {1} + {2}) % {2})",
        "((unsigned)({0} + {1}) < (unsigned){2} ? {0} + {1} : {0})",
        "({0} == 0 || {0} + 1 == {2} ? {0} : {0} - 1)",
    });
    return fmt::format(fmt::runtime(form), position, offset, size);
}

std::string offsetLoop(Dice& dice, const std::string& counter)
{
    const std::string form =
        dice.oneOf({"for (int {0} = -RADIUS; {0} <= RADIUS; {0}++)", "for (int {0} = -1; {0} < 2; ++{0})",
                    "for (int {0} = 2; {0} >= -2; {0} -= 2)", "for (int {0} = -(@m / 3); {0} <= @m / 3; {0}++)"});
    return fmt::format(fmt::runtime(form), counter);
}

RandomKernel stencilKernel(Dice& dice)
{
    const int axisCount = dice.between(1, 2);
    const std::string sign = dice.oneOf({"", "", "-"});
    std::string work = "REAL sum = 0;\n";
    if (dice.chance(40)) {
        work += fmt::format("int left = {};\n", neighbour(dice, "x", "-1", "@nx"));
        work += "sum = @a[y * @nx + left];\nif (x + 2 < @nx) sum -= @a[cell + 2];\nif (y > 0) sum += @a[cell - @nx];\n";
    }
    const std::string loop = offsetLoop(dice, "dy");
    work += loop + " {\n" + offsetLoop(dice, "dx") + " {\n";
    if (dice.chance(30)) {
        work += fmt::format("int sx = x + {}dx, sy = y + dy;\n", sign)
            + dice.oneOf({"if (sx < 0 || sx >= @nx || sy < 0 || sy > @ny - 1) continue;\n",
                          "if (sx >= 0 && @nx > sx && sy > -1 && sy < @ny)\n"});
    } else {
        work += fmt::format("int sx = {};\n", neighbour(dice, "x", sign + "dx", "@nx"));
        work += fmt::format("int sy = {};\n", neighbour(dice, "y", "dy", "@ny"));
    }
    return guarded(dice, axisCount,
                   work + "sum = sum / 2 + @a[sy * @nx + sx] * @w[(dx + 4) / 2];\n}\n}\n@out[cell] += sum;\n");
}

/// Threads near an edge do nothing.
RandomKernel insetKernel(Dice& dice)
{
    const int axisCount = dice.between(1, 2);
    const std::string rows = axisCount == 2 ? "@nx" : "0";
    std::string work = fmt::format("if (x < 2 || x >= @nx - 2{}) return;\nREAL sum = 0;\n",
                                   axisCount == 2 ? " || y < 1 || y + 1 >= @ny" : "");
    for (int count = dice.between(1, 2); count > 0; --count) {
        const std::string form = dice.oneOf({
            "sum += @old[cell - 2] - @old[cell + 1] + @old[cell] * @old[cell - {0}] - @old[cell + {0}];\n",
            "for (int j = -1; j <= 1; j++)\nfor (int i = 0; i < RADIUS + 2; i++)\nsum = sum / 2 + @old[cell + j * {0} "
            "+ 2 - i];\n",
            "for (int i = -1; i < 2; i++)\nsum += @old[cell + i * {0} + i] * @old[cell - i];\n",
            "for (int i = 0; i < @m; i++)\nif (i < 5) sum -= @old[cell + i - 2];\n",
        });
        work += fmt::format(fmt::runtime(form), rows);
    }
    return guarded(dice, axisCount, work + "@out[cell] = sum;\n");
}

std::string walk(Dice& dice)
{
    const std::string bound = dice.oneOf({"@nx", "@nx", "@nx + @m", "x", "@keys[cell] % @pitch", "@m"});
    const std::string start = dice.oneOf({"1", "1", "2", "x / 2 + 1", "@keys[cell] % 5 + 1"});
    const std::string counter = dice.oneOf({"int j", "int j", "long j", "k"});
    const std::string header =
        dice.oneOf({"for ({0} = {1}; {3} < {2}; {3}++)", "for ({0} = {1}; {3} < {2}; ++{3})",
                    "for ({0} = {1}; {3} <= {2} - 1; {3} += 2)", "for ({0} = {2} - 1; {3} >= {1}; {3}--)"});
    const std::string statement = dice.oneOf({
        "sum += @old[cell * @pitch + {0}] * @w[{0}];",
        "sum = sum / 2 + @columns[{0} * @cells + cell] - @w[{0} - 1];",
        "@rows[cell * @pitch + {0}] = @old[cell * @pitch + {0}] * sum;",
        "@rows[cell * @pitch + {0}] *= @w[{0}];",
        "{{ REAL v = @rows[cell * @pitch + {0}]; if (v > sum) @rows[cell * @pitch + {0}] = sum; sum += v / 4; }}",
        "if (@w[{0}] > 0) @rows[cell * @pitch + {0}] = sum;",
        "@rows[cell * @pitch + {0}] += @rows[cell * @pitch + {0} - 1] / 2;",
        "@rows[cell * @pitch + {0}] = @old[cell * @pitch + {0}] - @rows[cell * @pitch + {0} - 1] / 2;",
        ("{{ @rows[cell * @pitch + {0}] = @w[{0}] + @rows[cell * @pitch + {0} + 1] / 2; "
         "sum += @rows[cell * @pitch + {0} + 1]; }}"),
        "{{ common += @w[{0}]; sum += common * @old[cell * @pitch + {0}]; }}",
        "sum += @old[cell * @pitch + {0}] * @a[@keys[{0} % @cells] % @cells];",
    });
    const std::string name = counter == "k" ? "k" : "j";
    return fmt::format(fmt::runtime(header), counter, start, bound, name) + "\n"
        + fmt::format(fmt::runtime(statement), name) + "\n";
}

RandomKernel walkingKernel(Dice& dice)
{
    const int axisCount = dice.chance(75) ? 1 : 2;
    std::string work = "REAL sum = @alpha, common = 0;\nint k = 0;\n";
    for (int count = dice.between(1, 2); count > 0; --count) {
        const std::string around =
            dice.oneOf({"", "", "", "for (int pass = 0; pass < 2; pass++)\n", "if (common <= 0)\n", "if (k < 9)\n"});
        work += around + walk(dice);
    }
    return guarded(dice, axisCount, work + "@out[cell] = sum + common + k;\n");
}

RandomKernel productKernel(Dice& dice)
{
    const std::string loop = dice.oneOf({"for (int k = 0; k < @m; k++)", "for (int k = @m - 1; k >= 0; k--)"});
    const std::string store = dice.oneOf({"@out[cell] += sum;", "@out[x * @ny + y] = sum;"});
    return guarded(dice, 2,
                   fmt::format("REAL sum = 0;\n{}\nsum += @b[x * @m + k] * @c[k * @ny + y];\n{}\n", loop, store));
}

RandomKernel transposingKernel(Dice& dice)
{
    const std::string store =
        dice.oneOf({"@out[x * @ny + y] = @a[cell] * @alpha;\n", "if (@a[cell] > 0) @out[x * @ny + y] = @a[cell + 1];\n",
                    "@out[x * @ny + y] = @alpha;\n@prev[x * @ny + y] = @a[cell];\n"});
    return guarded(dice, 2, store);
}

/// One tile depends only on the block's row and one only on its column, unless a variation spoils that.
RandomKernel tiledProductKernel(Dice& dice)
{
    const int width = dice.oneOf<int>({4, 8, 8});
    const std::string fill = dice.oneOf({
        "across[ty][tx] = y < @ny && t + tx < @m ? @c[(t + tx) * @ny + y] : 0;\n",
        "if (y < @ny && t + tx < @m) across[ty][tx] = @c[(t + tx) * @ny + y];\nelse across[ty][tx] = 0;\n",
        "across[ty][tx] = 1;\nif (x < @nx) across[ty][tx] = 2;\n",
        "across[ty][tx] = ty;\nsum += across[ty][tx];\nacross[ty][tx] = tx;\n",
        "across[ty][tx] = t;\nacross[ty][tx] += y;\n",
        "across[ty][tx] = sum / 8;\n",
    });
    return {.body =
                "__shared__ REAL across[TILE$][TILE$], down[TILE$][TILE$];\nint tx = threadIdx.x, ty = threadIdx.y;\n"
                "int x = blockIdx.x * TILE$ + tx, y = blockIdx.y * TILE$ + ty;\nREAL sum = 0;\n"
                "for (int t = 0; t < @m; t += TILE$) {\n"
                + fill
                + "down[ty][tx] = x < @nx && t + ty < @m ? @b[x * @m + t + ty] : 0;\n__syncthreads();\n"
                  "for (int k = 0; k < TILE$; k++) sum += across[ty][k] * down[k][tx];\n__syncthreads();\n}\n"
                  "if (x < @nx && y < @ny) @out[y * @nx + x] = sum;\n",
            .macros = fmt::format("#define TILE$ {}\n", width),
            .axisCount = 2,
            .blockSize = {width, width, 1},
            .block = "TILE$, TILE$",
            .grid = "(nx + TILE$ - 1) / TILE$, (ny + TILE$ - 1) / TILE$"};
}

} // namespace

RandomKernel patternedKernel(Dice& dice)
{
    using Writer = RandomKernel (*)(Dice&);
    return dice.oneOf<Writer>({stencilKernel, stencilKernel, insetKernel, walkingKernel, walkingKernel, walkingKernel,
                               productKernel, transposingKernel, tiledProductKernel})(dice);
}

} // namespace heddle::test
