// Seeded property tests: the index algebra, and what is concluded from it, against brute force.
#include "analysis/model/IndexShape.h"
#include "analysis/model/KernelAnalysis.h"
#include "analysis/model/LinearEquation.h"
#include "analysis/model/warp/Lanes.h"
#include "tests/support/Fixtures.h"

#include <QTest>
#include <algorithm>
#include <fmt/format.h>
#include <random>

using namespace heddle;

namespace {

using Point = std::vector<int64_t>;

class Dice {
public:
    int64_t between(int64_t low, int64_t high) { return low + int64_t(m_engine() % uint64_t(high - low + 1)); }
    template <class Item>
    Item among(std::initializer_list<Item> items)
    {
        return items.begin()[between(0, int64_t(items.size()) - 1)];
    }

private:
    std::mt19937_64 m_engine{2024}; // NOLINT(bugprone-random-generator-seed): a failure must repeat
};

/// Calls `visit` with every point whose coordinates run from 0 to below their counts.
void forEachPoint(const Point& counts, const std::function<void(const Point&)>& visit)
{
    Point point(counts.size());
    for (size_t axis = 0; axis < counts.size();) {
        visit(point);
        for (axis = 0; axis < counts.size() && ++point[axis] == counts[axis]; ++axis)
            point[axis] = 0;
    }
}

/// One expression as a polynomial and as a plain function of three variables.
struct Expression {
    Polynomial polynomial;
    std::function<int64_t(const Point&)> function;
};

Expression randomExpression(Dice& dice, int depth)
{
    const int64_t choice = dice.between(0, depth == 0 ? 1 : 4);
    if (choice == 0) {
        const int64_t constant = dice.between(-5, 5);
        return {constant, [=](const Point&) { return constant; }};
    }
    if (choice == 1) {
        const int axis = int(dice.between(0, 2));
        return {builtinPolynomial("threadIdx", axis), [=](const Point& point) { return point[axis]; }};
    }
    const Expression a = randomExpression(dice, depth - 1);
    const Expression b = randomExpression(dice, depth - 1);
    if (choice == 2)
        return {a.polynomial + b.polynomial, [=](const Point& point) { return a.function(point) + b.function(point); }};
    if (choice == 3)
        return {a.polynomial - b.polynomial, [=](const Point& point) { return a.function(point) - b.function(point); }};
    return {a.polynomial * b.polynomial, [=](const Point& point) { return a.function(point) * b.function(point); }};
}

int64_t valueAt(const Polynomial& polynomial, const Point& point)
{
    return *polynomial.evaluate([&](const Atom& atom) { return point[atom.value]; });
}

/// An index as source text and as a plain function of x, y, the block and the loop's counter.
struct Index {
    std::string text;
    std::function<int64_t(const Point&)> function;
};

Index randomIndex(Dice& dice, int depth)
{
    if (depth == 0) {
        const int64_t axis = dice.between(0, 3);
        return {std::array{"x", "y", "block", "k"}[axis], [=](const Point& point) { return point[axis]; }};
    }
    const Index a = randomIndex(dice, depth - 1);
    const Index b = randomIndex(dice, int(dice.between(0, depth - 1)));
    const int64_t c = dice.among<int64_t>({1, 2, 3, 4, 7, 8, 32, 33});
    const auto made = [&](const char* pattern, auto operation) {
        return Index{fmt::format(fmt::runtime(pattern), a.text, b.text, c),
                     [=](const Point& point) { return operation(a.function(point), b.function(point)); }};
    };
    switch (dice.between(0, 7)) {
    case 0:
        return made("({0} / {2} + {1})", [=](int64_t p, int64_t q) { return p / c + q; });
    case 1:
        return made("({0} % {2} + {1})", [=](int64_t p, int64_t q) { return p % c + q; });
    case 2:
        return made("({0} ^ {1})", [](int64_t p, int64_t q) { return p ^ q; });
    case 3:
        return made("min({0}, {1} + {2})", [=](int64_t p, int64_t q) { return std::min(p, q + c); });
    case 4:
        return made("({0} > {2} ? {1} : {0} << 1)", [=](int64_t p, int64_t q) { return p > c ? q : p * 2; });
    case 5:
        return made("at({0}, {1}, {2})", [=](int64_t p, int64_t q) { return p * c + q; });
    default:
        return made("({0} * {2} + {1})", [=](int64_t p, int64_t q) { return p * c + q; });
    }
}

struct Traffic {
    double requests = 0;
    double sectors = 0;
    double wavefronts = 0;
};

/// A loop over `k` in a launch of `blocks` blocks of `width` by `height` threads.
struct Nest {
    int64_t width = 1;
    int64_t height = 1;
    int64_t blocks = 1;
    int64_t trips = 1;

    std::string source(int number, const std::string& body) const
    {
        return fmt::format("__global__ void kernel{0}(float* a, int n) {{\n"
                           "    __shared__ float s[8192];\n"
                           "    int x = threadIdx.x, y = threadIdx.y, block = blockIdx.x;\n"
                           "    for (int k = 0; k < n; k++) {{ {1} }}\n}}\n"
                           "void launch{0}(float* a) {{ kernel{0}<<<{2}, dim3({3}, {4})>>>(a, {5}); }}\n",
                           number, body, blocks, width, height, trips);
    }

    Traffic trafficOf(const Index& index, const std::function<bool(const Point&)>& isActive) const
    {
        Traffic traffic;
        forEachPoint({(width * height + 31) / 32, blocks, trips}, [&](const Point& request) {
            std::set<int64_t> sectors;
            std::map<int64_t, std::set<int64_t>> banks;
            for (int64_t thread = request[0] * 32; thread < std::min(request[0] * 32 + 32, width * height); ++thread) {
                const Point point{thread % width, thread / width, request[1], request[2]};
                if (isActive(point)) {
                    const int64_t element = index.function(point);
                    sectors.insert(element / 8);
                    banks[element % 32].insert(element);
                }
            }
            size_t ways = 0;
            for (const auto& [bank, words] : banks)
                ways = std::max(ways, words.size());
            traffic = {traffic.requests + !sectors.empty(), traffic.sectors + double(sectors.size()),
                       traffic.wavefronts + double(ways)};
        });
        return traffic;
    }
};

std::vector<KernelAnalysis> analyzeAll(const Program& program)
{
    std::vector<KernelAnalysis> analyses;
    const HostTrace trace = traceHostCode(program);
    analyses.reserve(program.kernels.size());
    for (const Function* kernel : program.kernels)
        analyses.push_back(analyzeKernel(program, *kernel, {defaultDevice()}, trace));
    return analyses;
}

Index linearIndex(const Point& strides, int64_t base)
{
    return {
        fmt::format("{} * x + {} * y + {} * block + {} * k + {}", strides[0], strides[1], strides[2], strides[3], base),
        [=](const Point& point) { return std::inner_product(point.begin(), point.end(), strides.begin(), base); }};
}

} // namespace

class TestPolynomial : public QObject {
    Q_OBJECT

private slots:
    void arithmeticKeepsValues()
    {
        Dice dice;
        for (int round = 0; round < 300; ++round) {
            const Expression expression = randomExpression(dice, 3);
            forEachPoint({3, 3, 3}, [&](const Point& point) {
                QCOMPARE(valueAt(expression.polynomial, point), expression.function(point));
            });
        }
    }

    void equalFunctionsHaveEqualForms()
    {
        Dice dice;
        for (int round = 0; round < 300; ++round) {
            const Polynomial a = randomExpression(dice, 2).polynomial;
            const Polynomial b = randomExpression(dice, 2).polynomial;
            const Polynomial c = randomExpression(dice, 2).polynomial;
            QVERIFY(a * (b + c) == c * a + a * b);
            QCOMPARE((a + b - a - b).constant(), std::optional<int64_t>(0));
            // No variable has a degree above 4, so five values of each tell polynomials apart.
            bool agree = true;
            forEachPoint({5, 5, 5},
                         [&](const Point& point) { agree = agree && valueAt(a, point) == valueAt(b, point); });
            QCOMPARE(a == b, agree);
        }
    }

    void aCoefficientIsTheSlope()
    {
        Dice dice;
        int linear = 0;
        for (int round = 0; round < 300; ++round) {
            const Expression expression = randomExpression(dice, 3);
            const std::optional<Polynomial> slope = expression.polynomial.coefficientOf("threadIdx.x");
            linear += slope.has_value();
            forEachPoint({3, 3, 3}, [&](const Point& point) {
                const int64_t step =
                    expression.function({point[0] + 1, point[1], point[2]}) - expression.function(point);
                QVERIFY(!slope || valueAt(*slope, point) == step);
            });
        }
        QVERIFY(linear > 100 && linear < 300);
    }

    void lanesFollowScalars()
    {
        Dice dice;
        const Type int64{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true};
        for (int round = 0; round < 3000; ++round) {
            const Type* type = dice.among({types::int32(), types::uint32(), types::uint64(), &int64});
            const std::string op =
                dice.among({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!="});
            std::array<Lanes, 2> sides;
            for (Lanes& side : sides) {
                side = {allLanes, dice.between(0, 1) == 0};
                const int64_t range = dice.among<int64_t>({3, 40, int64_t{1} << 40});
                for (int64_t& bits : side.bits)
                    bits = integerScalar(dice.between(-range, range), type).integer;
            }
            const Lanes result = applyBinary(op, sides[0], type, sides[1], type, type);
            for (int lane = 0; lane < lanesPerWarp; ++lane) {
                const auto expected =
                    applyBinary(op, Scalar{type, sides[0].at(lane)}, Scalar{type, sides[1].at(lane)}, type);
                QCOMPARE(hasLane(result.known, lane), expected.has_value());
                QVERIFY2(!expected || result.at(lane) == expected->integer, op.c_str());
            }
        }
    }

    void equationsAreSolvedExactly()
    {
        Dice dice;
        for (int round = 0; round < 1000; ++round) {
            std::vector<BoundedTerm> terms(dice.between(1, 3));
            Point counts;
            for (BoundedTerm& term : terms) {
                counts.push_back(dice.between(1, 6));
                term = {dice.between(-12, 12), dice.between(-4, 2)};
                term.high = term.low + counts.back() - 1;
            }
            const int64_t target = dice.between(-25, 25);
            bool exists = false;
            forEachPoint(counts, [&](const Point& point) {
                int64_t sum = 0;
                for (size_t index = 0; index < terms.size(); ++index)
                    sum += terms[index].coefficient * (terms[index].low + point[index]);
                exists = exists || sum == target;
            });
            const Solution solution = solve(terms, target);
            QCOMPARE(solution.status, exists ? Solution::Status::Found : Solution::Status::None);
            int64_t sum = 0;
            for (size_t index = 0; index < solution.values.size(); ++index)
                sum += terms[index].coefficient * solution.values[index];
            QVERIFY(!exists || sum == target);
        }
    }

    void footprintsBoundTheElements()
    {
        Dice dice;
        int exact = 0;
        for (int round = 0; round < 500; ++round) {
            std::vector<Dimension> dimensions(3);
            for (Dimension& dimension : dimensions)
                dimension = {.stride = 4 * dice.among<int64_t>({0, 1, -1, 2, 8, 64}), .count = dice.between(1, 8)};
            std::set<int64_t> offsets;
            forEachPoint({dimensions[0].count, dimensions[1].count, dimensions[2].count}, [&](const Point& at) {
                offsets.insert(at[0] * dimensions[0].stride + at[1] * dimensions[1].stride
                               + at[2] * dimensions[2].stride);
            });
            const double elements = footprintOf(dimensions, 4).bytes / 4;
            QVERIFY(elements >= double(offsets.size()));
            exact += elements == double(offsets.size());
        }
        QVERIFY2(exact > 400, qPrintable(QString::number(exact)));
    }

    void smallLaunchesAreCountedExactly()
    {
        Dice dice;
        std::string source = "__device__ int at(int row, int column, int pitch) { return row * pitch + column; }\n";
        std::vector<Traffic> expected;
        for (int number = 0; number < 150; ++number) {
            const Nest nest{dice.among<int64_t>({5, 8, 16, 32}), dice.between(1, 2), dice.between(1, 2),
                            dice.between(1, 8)};
            const Index index = randomIndex(dice, 3);
            const Index guard = randomIndex(dice, 1);
            source += nest.source(number,
                                  fmt::format("if ({0} % 3 == 1) continue; s[{1}] = a[{1}];", guard.text, index.text));
            expected.push_back(
                nest.trafficOf(index, [&](const Point& point) { return guard.function(point) % 3 != 1; }));
        }
        const ProgramPtr program = test::parse(source);
        const std::vector<KernelAnalysis> analyses = analyzeAll(*program);
        QCOMPARE(analyses.size(), expected.size());
        for (size_t number = 0; number < analyses.size(); ++number) {
            const AccessAnalysis& load = analyses[number].accesses.at(0);
            const AccessAnalysis& store = analyses[number].accesses.at(1);
            QCOMPARE(load.executions, expected[number].requests);
            QCOMPARE(load.sectorsPerRequest.value_or(0) * load.executions, expected[number].sectors);
            QCOMPARE(store.wavefrontsPerRequest.value_or(0) * store.executions, expected[number].wavefronts);
        }
    }

    void largeLaunchesAreSampledClosely()
    {
        Dice dice;
        std::string source;
        std::vector<Traffic> expected;
        for (int number = 0; number < 40; ++number) {
            const Nest nest{dice.among<int64_t>({8, 16, 32, 48}), dice.between(2, 4), dice.between(9, 20),
                            dice.between(20, 40)};
            const auto stride = [&] { return dice.among<int64_t>({0, 1, 2, 3, 16, 33, 100, 1001, 1024}); };
            const Index index = linearIndex({stride(), stride(), stride(), stride()}, dice.between(0, 9));
            source += nest.source(number, fmt::format("a[{}] = 0;", index.text));
            expected.push_back(nest.trafficOf(index, [](const Point&) { return true; }));
        }
        const ProgramPtr program = test::parse(source);
        const std::vector<KernelAnalysis> analyses = analyzeAll(*program);
        QCOMPARE(analyses.size(), expected.size());
        int close = 0;
        for (size_t number = 0; number < analyses.size(); ++number) {
            const AccessAnalysis& store = analyses[number].accesses.at(0);
            QCOMPARE(store.executions, expected[number].requests);
            const double error = std::abs(*store.sectorsPerRequest * store.executions / expected[number].sectors - 1);
            QVERIFY2(error < 0.1, store.text.c_str());
            close += error < 0.05;
        }
        QVERIFY2(close >= 38, qPrintable(QString::number(close)));
    }

    void dependencesMatchEnumeration()
    {
        Dice dice;
        std::string source;
        std::vector<std::pair<bool, bool>> expected; // between threads, between iterations
        for (int number = 0; number < 200; ++number) {
            const Nest nest{dice.between(1, 4), dice.between(1, 3), dice.between(1, 2), dice.between(1, 4)};
            const auto stride = [&] { return dice.among<int64_t>({0, 1, -1, 2, 4, 12, 24, 50, 200}); };
            const Point strides{stride(), stride(), stride(), stride()};
            const Index written = linearIndex(strides, 0);
            const Index read = linearIndex(strides, dice.among<int64_t>({0, 1, 3, -12, 50}));
            source += nest.source(number, fmt::format("a[{}] = a[{}];", written.text, read.text));
            auto& [threads, iterations] = expected.emplace_back();
            const Point counts{nest.width, nest.height, nest.blocks, nest.trips};
            forEachPoint(counts, [&, &threads = threads, &iterations = iterations](const Point& one) {
                forEachPoint(counts, [&](const Point& other) {
                    if (one != other && written.function(one) == read.function(other))
                        (std::equal(one.begin(), one.end() - 1, other.begin()) ? iterations : threads) = true;
                });
            });
        }
        const ProgramPtr program = test::parse(source);
        const std::vector<KernelAnalysis> analyses = analyzeAll(*program);
        QCOMPARE(analyses.size(), expected.size());
        for (size_t number = 0; number < analyses.size(); ++number) {
            std::pair<bool, bool> found;
            for (const Dependence& dependence : analyses[number].dependences) {
                QVERIFY(dependence.isFound);
                if (dependence.other != dependence.write)
                    (dependence.between == Dependence::Between::Threads ? found.first : found.second) = true;
            }
            QVERIFY2(found == expected[number], std::string(analyses[number].kernel->range.text()).c_str());
        }
    }
};

QTEST_APPLESS_MAIN(TestPolynomial)
#include "tst_Polynomial.moc"
