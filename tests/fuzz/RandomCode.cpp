#include "RandomCode.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle::test {

namespace {
constexpr int maxDepth = 3;
constexpr size_t maxLoops = 2;
} // namespace

RandomCode::RandomCode(Dice& dice)
    : m_dice(dice)
    , m_cell(dice.oneOf({"@out[cell]", "@out[cell]", "AT(@out, cell)", "*(@out + cell)"}))
    , m_atomic(dice.oneOf(
          {"atomicAdd", "atomicAdd", "atomicAdd", "atomicSub", "atomicMax", "atomicMin", "atomicOr", "atomicXor"}))
    , m_areRowsInterleaved(dice.chance(50))
    , m_isPlain(dice.chance(50))
    , m_readsAliases(dice.chance(40))
{
}

std::string RandomCode::statements(int count)
{
    std::string text;
    while (count-- > 0)
        text += statement();
    return text;
}

std::string RandomCode::block(int count)
{
    const size_t outerLocals = locals.size();
    ++m_depth;
    const std::string text = statements(count);
    --m_depth;
    locals.resize(outerLocals);
    const bool needsBraces = std::ranges::count(text, '\n') > 1 || text.starts_with("REAL") || text.starts_with("if");
    return needsBraces || m_dice.chance(50) ? " {\n" + text + "}\n" : " " + text;
}

std::string RandomCode::statement()
{
    const bool mayNest = m_depth < maxDepth;
    const bool mayLoop = mayNest && m_counters.size() < maxLoops;
    const std::string assignment = m_dice.oneOf({" = ", " += ", " += ", " -= "});
    if (mayLoop && m_dice.chance(m_counters.empty() ? 45 : 20))
        return m_dice.chance(50) ? loop() : reduction();
    if (mayNest && m_dice.chance(15)) {
        std::string text = "if (" + condition() + ")";
        text += block(m_dice.between(1, 2));
        return m_dice.chance(30) ? text + "else" + block(1) : text;
    }
    if (!m_isPlain && m_dice.chance(12))
        return jump();
    if (m_dice.chance(m_isPlain ? 6 : 25))
        return idiom();
    if (m_dice.chance(16))
        return atomic();
    if (m_dice.chance(20)) {
        const std::string value = real();
        locals.push_back(fmt::format("v{}", ++m_names));
        return fmt::format("REAL {} = {};\n", locals.back(), value);
    }
    if (!m_isPlain && m_dice.chance(8))
        return fmt::format("blend(&{}, {});\n", m_cell, real(1));
    const std::string target = !locals.empty() && m_dice.chance(35) ? m_dice.oneOf(locals)
        : m_dice.chance(m_counters.empty() ? 15 : 55)               ? rowElement("@rows")
        : m_dice.chance(8)                                          ? "@prev[cell]"
                                                                    : m_cell;
    return target + assignment + real() + ";\n";
}

RandomCode::Counter RandomCode::newCounter(bool isUniform)
{
    using Range = Counter::Range;
    auto range = m_dice.oneOf<Range>({Range::BelowM, Range::BelowM, Range::BelowNx, Range::BelowFour});
    // Two long loops in one another would take too long.
    if (isUniform || (range == Range::BelowNx && std::ranges::contains(m_counters, range, &Counter::range)))
        range = Range::BelowM;
    return {fmt::format("k{}", ++m_names), range};
}

std::string RandomCode::beginUniformLoop()
{
    m_counters.push_back(newCounter(true));
    return fmt::format("for (int {0} = 0; {0} < @m; {0}{1})", m_counters.back().name, m_dice.oneOf({"++", " += 2"}));
}

std::string RandomCode::loopHeader(const Counter& counter)
{
    std::vector<std::string> forms;
    switch (counter.range) {
    case Counter::Range::BelowM:
        forms = {"{0} = 0; {0} < @m; {0}++",        "{0} = 0; {0} < @m; ++{0}",      "{0} = 0; {0} < @m; {0}++",
                 "{0} = 1; {0} <= @m - 1; {0}++",   "{0} = @m - 1; {0} >= 0; {0}--", "{0} = 0; {0} < @m; {0} += 3",
                 "{0} = x % 3; @m > {0}; {0} += 2", "{0} = 0; {0} != @m; {0}++"};
        break;
    case Counter::Range::BelowNx:
        forms = {"{0} = 0; {0} < @nx; {0}++", "{0} = x; {0} < @nx; {0}++", "{0} = x + 1; {0} < @nx; {0}++",
                 "{0} = 0; {0} < (int)x; {0}++", "{0} = 0; {0} <= (int)x; {0}++"};
        break;
    case Counter::Range::BelowFour:
        forms = {"{0} = 0; {0} < 4; {0}++", "{0} = 0; {0} < RADIUS; {0}++", "{0} = 0; {0} < @keys[cell] % 4; {0}++",
                 "{0} = 1; {0} < 4; {0} *= 2"};
        break;
    }
    return fmt::format(fmt::runtime(m_dice.oneOf(forms)), counter.name);
}

std::string RandomCode::loop()
{
    const Counter counter = newCounter(false);
    const std::string header = loopHeader(counter);
    m_counters.push_back(counter);
    ++m_loopDepth;
    const std::string body = block(m_dice.between(1, 3));
    --m_loopDepth;
    m_counters.pop_back();
    if (m_isPlain || m_dice.chance(75))
        return (m_dice.chance(8) ? "#pragma unroll 2\nfor (int " : "for (int ") + header + ")" + body;
    return fmt::format("int {0};\nfor ({1}){2}{3} += {0};\n", counter.name, header, body, m_cell);
}

std::string RandomCode::reduction()
{
    const bool usesLocal = m_dice.chance(50);
    const std::string result = m_counters.empty() || m_dice.chance(25) ? m_cell : rowElement("@rows");
    const std::string sum = usesLocal ? fmt::format("sum{}", ++m_names) : result;
    const Counter counter = newCounter(false);
    const std::string header = loopHeader(counter);
    m_counters.push_back(counter);
    const std::string term = input() + " * " + real(1);
    m_counters.pop_back();
    const std::string update =
        m_dice.chance(85) ? sum + " += " + term : fmt::format("{0} = larger({0}, {1})", sum, term);
    const std::string text = fmt::format("for (int {}) {};\n", header, update);
    if (usesLocal)
        return fmt::format("REAL {0} = 0;\n{1}{2} {3} {0};\n", sum, text, result, m_dice.oneOf({"=", "+="}));
    return m_dice.chance(50) ? sum + m_dice.oneOf({" = 0;\n", " *= @alpha;\n"}) + text : text;
}

std::string RandomCode::rowLoop()
{
    const Counter counter = newCounter(false);
    const std::string header = loopHeader(counter);
    m_counters.push_back(counter);
    const std::string element = rowElement("@rows");
    std::string body = element + m_dice.oneOf({" = ", " += "}) + input() + " * " + real(1) + ";\n";
    if (m_dice.chance(40))
        body += fmt::format("for (int j = 0; j < @m; j++) {} += @w[j] * {};\n", element, input());
    m_counters.pop_back();
    return fmt::format("for (int {}) {{\n{}}}\n", header, body);
}

// The inputs are multiples of 2^-23 below 1, so small multiples of 2^-20 add to them exactly.
std::string RandomCode::exactSums()
{
    const auto term = [&] { return "(REAL)(" + integer() + ") / (1 << 20)"; };
    std::string text = "REAL total = " + m_dice.oneOf({"0", "@a[cell]"}) + ";\n";
    for (int loops = m_dice.between(1, 2); loops > 0; --loops) {
        const Counter counter = newCounter(false);
        const std::string header = loopHeader(counter);
        const std::string test = m_dice.chance(30) ? "if (" + integer() + " != 1) " : "";
        m_counters.push_back(counter);
        const std::string update = m_dice.oneOf({"total += ", "total -= ", "total = total + "}) + term();
        text += fmt::format("{}for (int {}) {{\nif (@keys[(cell + {}) % @cells] > 99) {};\n}}\n", test, header,
                            counter.name, update);
        m_counters.pop_back();
    }
    text += m_cell + m_dice.oneOf({" = total;\n", " += total;\n"});
    if (m_dice.chance(50)) {
        const std::string entry = m_dice.oneOf({"@rows", "&@rows[@keys[cell] % 4]", "@rows + cell"});
        text += fmt::format("atomicAdd({}, {});\n", entry, term());
    }
    return text;
}

std::string RandomCode::idiom()
{
    // {0} is a new name, {1} a value, {2} the thread's element, {3} a condition and {4} a small integer.
    std::vector<std::string> forms{
        "REAL {0}[3];\nfor (int j = 0; j < 3; j++) {0}[j] = j * {1};\n{2} += {0}[cell % 3];\n",
        "REAL {0}[2] = {{0, 0}};\n{0}[x & 1] = {1};\n{2} += {0}[0] - {0}[1] / 2;\n",
        "REAL *{0} = &{2}, {0}b = {1};\n*{0} += {0}b;\n",
        "REAL &{0} = {2};\nfor (int j = 0; j < @m; j++) {0} += @w[j] * {1};\n",
        "const REAL *{0} = @b + x * @m;\nfor (int j = 0; j < @m; j++) {2} += *{0}++;\n",
        "REAL {0} = 1;\nif ({3}) {0} = {1};\nfor (int j = 0; j < @m; j++) {2} += {0} * @w[j];\n",
        "REAL {0} = 0;\nblend(&{0}, {1});\n{2} += {0};\n",
        "int {0} = 0;\nadvance({0}, {4});\nfor (int j = 0; j < {0}; j++) {2} += @w[j % 4];\n",
        "int {0} = 0;\nfor (int j = 0; j < @m; j++) if (@a[cell] < @w[j]) {0}++;\n{2} += {0};\n",
        "int {0} = 0;\nif ({3} && ++{0} > 0) {2} += 1;\n{2} += {0};\n",
        "int {0} = @m;\nwhile ({0}-- > 0) {2} += @w[{0}] * {1};\n{2} += {0};\n",
        "int {0} = 0;\ndo {{\n{2} += {1};\n}} while (++{0} < (int)({4}));\n",
        "for (int {0} = 0; {0} < @m; {0}++) {{\n{2} += @w[{0}];\nif ({3}) {0}++;\n}}\n",
        "for (int {0} = 0, j = @m; {0} < j; {0}++, j--) {2} += @w[{0}] * @w[j];\n",
        "switch ({4}) {{\ncase 0: {2} += 1;\ncase 1: {2} += {1}; break;\ndefault: {2} /= 2;\n}}\n",
        "float2 {0} = make_float2({1}, 1); // a pair\n{0}.y += x;\n{2} += {0}.x / {0}.y;\n",
        "unsigned char {0} = 250 + x;\nfor (int j = 0; j < @m; j++) {0} += 3;\n{2} += {0} / 64;\n",
        "{{\nREAL {0} = {1};\n{{\nint x = 2, i = 1;\n{0} += x + i;\n}}\n{2} += {0} * x;\n}}\n",
        "int {0} = @m;\nif ({3}) {0} /= 2;\nfor (int j = 0; j < {0}; j++) {2} += @w[j];\n",
        "@w[0] > 0 ? {2} += {1} : {2} -= 1;\n"};
    if (!m_isPlain)
        forms.insert(forms.end(), {"@alpha *= 0.9f;\n{2} += @alpha;\n", "if ({3}) @alpha = -@alpha;\n"});
    const std::string form = m_dice.oneOf(forms);
    const std::string value = real(1);
    const std::string test = condition();
    return fmt::format(fmt::runtime(form), fmt::format("t{}", ++m_names), value, m_cell, test, integer());
}

std::string RandomCode::atomic()
{
    const std::string bin =
        m_dice.oneOf({"@keys[cell] % BINS", "@keys[cell] & 7", "@keys[cell] % @binCount", "x % BINS", "3"});
    const std::string amount = m_dice.chance(50) ? "1" : "(int)(" + integer() + ") - 2";
    return fmt::format(fmt::runtime(m_dice.chance(70) ? "{}(&@bins[{}], {});\n" : "{}(@bins + ({}), {});\n"), m_atomic,
                       bin, amount);
}

std::string RandomCode::jump()
{
    std::vector<std::string> jumps{m_cell + " *= 0.5f"};
    if (mayReturn)
        jumps.emplace_back("return");
    if (m_loopDepth > 0)
        jumps.insert(jumps.end(), {"break", "break", "continue", "continue"});
    const std::string test = condition();
    return "if (" + test + ") " + m_dice.oneOf(jumps) + ";\n";
}

std::string RandomCode::rowElement(const std::string& array)
{
    std::string slot = m_dice.oneOf({"0", "1"});
    if (!m_counters.empty() && m_dice.chance(90))
        slot = m_dice.oneOf(m_counters).name + (m_dice.chance(15) ? " + 1" : "");
    return m_areRowsInterleaved ? fmt::format("{}[({}) * @cells + cell]", array, slot)
                                : fmt::format("{}[cell * @pitch + {}]", array, slot);
}

std::string RandomCode::input()
{
    if (!sharedReads.empty() && m_dice.chance(50))
        return m_dice.oneOf(sharedReads);
    if (m_counters.empty() || m_dice.chance(20)) {
        return m_dice.oneOf({"@a[cell]", "@a[cell + 2]", "AT(@a, cell + 1)", "@a[x * @ny + y]",
                             "@a[@keys[cell] % @cells]", "(x > 0 ? @a[cell - 1] : 0)", "@a[x]", "@w[2]", "@alpha",
                             "load(@a, cell)", "NEXT$"});
    }
    const Counter counter = m_dice.oneOf(m_counters);
    std::vector<std::string> forms{"@w[{}]", "table[{} % 4]"};
    if (counter.range == Counter::Range::BelowM)
        forms.insert(forms.end(), {"@b[x * @m + {}]", "@b[{} * @nx + x]", "@c[{} * @ny + y]", "@c[y * @m + {}]"});
    if (counter.range == Counter::Range::BelowNx)
        forms.insert(forms.end(), {"@a[y * @nx + {}]", "@a[{}]"});
    return fmt::format(fmt::runtime(m_dice.oneOf(forms)), counter.name);
}

std::string RandomCode::real(int depth)
{
    if (depth > 0 && m_dice.chance(65)) {
        const std::string left = real(depth - 1);
        const std::string right = real(depth - 1);
        // One factor is always an input, which is small, so that values seldom overflow.
        switch (m_dice.below(6)) {
        case 0:
            return fmt::format("({} ? {} : {})", condition(), left, right);
        case 1:
            return fmt::format("{}({}, {})", m_dice.oneOf({"mix", "MEAN"}), left, right);
        case 2:
        case 3:
            return fmt::format("({} {} {})", left, m_dice.oneOf({"+", "-"}), right);
        default:
            return input() + " * " + left;
        }
    }
    if (!locals.empty() && m_dice.chance(30))
        return "0.5f * " + m_dice.oneOf(locals);
    if (m_readsAliases && m_dice.chance(55))
        return "0.25f * " + (m_dice.chance(65) ? "@prev[cell]" : rowElement("@old"));
    if (m_dice.chance(12))
        return "0.25f * " + m_dice.oneOf({m_cell, "@prev[cell]", rowElement("@rows"), rowElement("@old")});
    return m_dice.chance(15) ? "(REAL)(" + integer() + ")" : input();
}

std::string RandomCode::integer()
{
    std::vector<std::string> values{"x", "y + z", "cell", "@keys[cell]", "@m", "(x - 2)", "RADIUS * y"};
    for (const Counter& counter : m_counters)
        values.insert(values.end(), {counter.name, counter.name + " * x"});
    if (!m_isPlain) {
        values.insert(values.end(),
                      {"threadIdx.x", "(threadIdx.x - 2)", "blockIdx.x", "blockDim.x", "gridDim.x",
                       "threadIdx.y * blockDim.x", "((int)threadIdx.x - 2)", "lane()"});
    }
    const std::string value = m_dice.oneOf(values);
    return fmt::format("{} % {}", value, m_dice.between(2, 7));
}

std::string RandomCode::condition()
{
    switch (m_dice.below(4)) {
    case 0:
        return input() + " > 0.25f";
    case 1:
        return m_dice.oneOf({"x + 1 < @nx", "x > 0 && y > 0", "@m > 3", "x >= y"});
    case 2:
        return real(0) + " < 0";
    default:
        return integer() + " == 1";
    }
}

} // namespace heddle::test
