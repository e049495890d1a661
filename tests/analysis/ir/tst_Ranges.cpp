#include "analysis/ir/Build.h"
#include "analysis/ir/Independence.h"
#include "tests/support/Fixtures.h"

#include <QTest>

#include <algorithm>
#include <fmt/format.h>
#include <random>

using namespace heddle;

namespace {

using Values = std::map<std::string, int64_t>;

Polynomial symbol(const std::string& name)
{
    return Polynomial(std::make_shared<const Atom>(Atom{Atom::Kind::Parameter, name}));
}

int64_t valueAt(const Polynomial& value, const Values& values)
{
    return *value.evaluate([&](const Atom& atom) { return std::optional(values.at(atom.name)); });
}

bool allHold(const Conditions& conditions, const Values& values)
{
    return std::ranges::all_of(conditions, [&](const Polynomial& value) { return valueAt(value, values) >= 0; });
}

void forEachPoint(std::vector<std::string> names, Values values, const std::function<void(const Values&)>& visit)
{
    if (names.empty()) {
        visit(values);
        return;
    }
    const std::string name = names.back();
    names.pop_back();
    for (values[name] = -2; values[name] <= 4; ++values[name])
        forEachPoint(names, values, visit);
}

/// Picks from lists of terms, each as the source spells it and as it computes.
class Terms {
public:
    struct Term {
        std::string text;
        std::function<int(const Values&)> value;
    };

    /// Each word is a product of one-letter names and digits: `2jn` is `2*j*n`. A leading `-` negates it.
    Term sumOf(const std::vector<std::string>& words, int count)
    {
        std::vector<std::string> picked;
        std::string text = "0";
        for (int index = 0; index < count; ++index) {
            picked.push_back(words[m_random() % words.size()]);
            text += " + 1";
            for (const char factor : picked.back())
                text += factor == '-' ? "*-1" : std::string("*") + factor;
        }
        const auto value = [picked](const Values& values) {
            int sum = 0;
            for (const std::string& word : picked) {
                int product = 1;
                for (const char factor : word)
                    product *= factor == '-' ? -1 : factor <= '9' ? factor - '0' : int(values.at({factor}));
                sum += product;
            }
            return sum;
        };
        return {text, value};
    }

private:
    std::mt19937 m_random{7}; // NOLINT(bugprone-random-generator-seed): every run tests the same cases
};

} // namespace

class TestRanges : public QObject {
    Q_OBJECT

private slots:
    void provedInequalitiesHoldEverywhere()
    {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run tests the same cases
        const Polynomial n = symbol("n");
        const Polynomial m = symbol("m");
        const Polynomial i = symbol("i");
        const Polynomial j = symbol("j");
        const std::vector<Polynomial> terms{1, 1, n, m, i, j, i, j, i * n, j * m};
        const auto any = [&] {
            Polynomial sum;
            for (int count = 0; count < 3; ++count)
                sum = sum + terms[random() % terms.size()] * (int64_t(random() % 7) - 3);
            return sum;
        };
        int proved = 0;
        for (int round = 0; round < 400; ++round) {
            const Conditions facts{i, j, n - 1 - i, m - 1 - j, any()};
            Inequalities known({"n", "m"});
            for (const Polynomial& fact : facts)
                known.assume(fact);
            const Polynomial claim = any();
            const Proof proof = known.prove(claim, Latitude::Limits);
            const auto bound = known.upperBound(claim);
            const Conditions conditions = simplified(proof.value_or(Conditions()));
            proved += proof ? 1 : 0;
            bool isSound = true;
            forEachPoint({"n", "m", "i", "j"}, {}, [&](const Values& point) {
                if (!allHold(facts, point))
                    return;
                isSound = isSound && (!proof || !allHold(conditions, point) || valueAt(claim, point) >= 0)
                    && (!bound || !allHold(bound->second, point) || valueAt(bound->first - claim, point) >= 0);
            });
            QVERIFY2(isSound, (claim.toString() + " given " + facts.back().toString()).c_str());
        }
        QVERIFY(proved > 80);
    }

    void iterationsProvedApartNeverMeet()
    {
        struct Nest {
            Terms::Term start, end, innerEnd, store, load;
        };
        Terms terms;
        std::vector<Nest> nests;
        std::string source;
        for (int index = 0; index < 400; ++index) {
            const std::vector<std::string> parts{"j", "jn", "jm", "k", "kn", "tn", "t", "1", "2j", "-j", "n", "4j"};
            Nest nest{terms.sumOf({"0", "t", "1", "-1"}, 1), terms.sumOf({"n", "m", "3"}, 1),
                      terms.sumOf({"n", "m", "1", "2", "j"}, 1), terms.sumOf(parts, 2), terms.sumOf(parts, 2)};
            if (index % 2 == 0)
                nest.load = nest.store;
            source +=
                fmt::format("__global__ void k{}(int *a, int n, int m) {{ int t = threadIdx.x; if (t < n)"
                            " for (int j = {}; j < {}; j++) for (int k = 0; k < {}; k++) a[{}] = a[{}]; }}\n",
                            index, nest.start.text, nest.end.text, nest.innerEnd.text, nest.store.text, nest.load.text);
            nests.push_back(nest);
        }
        const ProgramPtr program = test::parse(source);
        QCOMPARE(program->kernels.size(), nests.size());

        int proved = 0;
        for (const Function* kernel : program->kernels) {
            const KernelFacts facts = deriveFacts(*kernel, kernel->body);
            const LaunchSymbols symbols{{{"n", build::use(kernel->parameters[1])},
                                         {"m", build::use(kernel->parameters[2])},
                                         {"blockDim.x", build::builtin("blockDim", 0)}}};
            const Proof proof = proveApartAcross(Ranges(facts, symbols), facts.loops[0], facts.accesses[0],
                                                 facts.accesses[1], Latitude::Relations);
            if (!proof)
                continue;
            ++proved;
            const Nest& nest = nests[std::stoul(kernel->name.substr(1))];
            bool meets = false;
            forEachPoint({"n", "m", "t"}, {{"blockDim.x", 5}}, [&](Values at) {
                if (at["t"] < 0 || at["t"] >= at["n"] || !allHold(simplified(*proof), at))
                    return;
                std::set<std::pair<int, int64_t>> stores;
                std::set<std::pair<int, int64_t>> loads;
                for (at["j"] = nest.start.value(at); at["j"] < nest.end.value(at); ++at["j"]) {
                    for (at["k"] = 0; at["k"] < nest.innerEnd.value(at); ++at["k"]) {
                        stores.emplace(nest.store.value(at), at["j"]);
                        loads.emplace(nest.load.value(at), at["j"]);
                    }
                }
                for (const auto& store : stores) {
                    for (const auto& load : loads)
                        meets = meets || (store.first == load.first && store.second != load.second);
                }
            });
            QVERIFY2(!meets, std::string(kernel->range.text()).c_str());
        }
        QVERIFY2(proved > 60, std::to_string(proved).c_str());
    }
};

QTEST_GUILESS_MAIN(TestRanges)
#include "tst_Ranges.moc"
