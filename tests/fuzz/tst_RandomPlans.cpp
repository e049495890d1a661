// Applies random plans to random kernels, and compares the exports with their originals on the CPU.
//
//   HEDDLE_FUZZ_SEED=5000 HEDDLE_FUZZ_COUNT=10000 tst_RandomPlans    a long run, over the kernels from that seed on

#include "Dice.h"
#include "RandomKernel.h"
#include "RandomProgram.h"
#include "analysis/rewrites/Export.h"
#include "analysis/rewrites/Plan.h"
#include "tests/support/Fixtures.h"
#include "tests/support/cpu/CpuProgram.h"

#include <QDir>
#include <QTest>
#include <numeric>

using namespace heddle;
using namespace heddle::test;

namespace {

constexpr int defaultKernelCount = 144;
constexpr int kernelsPerProgram = 12;
constexpr int plansPerKernel = 3;

int fromEnvironment(const char* variable, int otherwise)
{
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : otherwise;
}

/// Later rounds take more of what is offered.
Plan randomPlan(const Program& program, const LaunchSite& site, int seed, int round)
{
    Dice dice(~uint64_t(seed * plansPerKernel + round));
    Plan plan;
    Draft draft(program, site);
    const bool mayReorder = site.kernel->range.text().contains(exactSumsMark);
    for (const Rewrite* rewrite : allRewrites()) {
        if (rewrite->reorders ? !mayReorder || !dice.chance(70) : !dice.chance(35 + 25 * round))
            continue;
        const Refusable<Offer> offer = offerOf(*rewrite, draft);
        if (!offer)
            continue;
        const Step step{rewrite, dice.oneOf(offer->settings)};
        if (Refusable<Draft> next = applyStep(draft, step)) {
            draft = std::move(*next);
            plan.push_back(step);
        }
    }
    return plan;
}

/// A random program, and what it prints.
class Original {
public:
    explicit Original(const std::vector<int>& seeds)
        : source(randomProgram(seeds))
        , program(parse(source))
    {
        const CpuProgram built(QByteArray::fromStdString(source));
        const CpuRun ascending = built.run({}, ThreadOrder::Ascending);
        m_output = ascending.output;
        if (!program->errors.empty())
            problem = (program->errors.front().range.place() + ": " + program->errors.front().message).c_str();
        else if (ascending.exitCode != 0 || m_output.isEmpty())
            problem = "it fails: " + ascending.errors;
        else if (built.run({}, ThreadOrder::Descending).output != m_output)
            problem = "it has a race";
    }

    struct Comparison {
        std::string text;
        QString difference; ///< empty if there is none
        std::vector<Plan> plansThatRan; ///< and did not always fall back
    };

    /// `plans` has one for each site. Those that are refused count as empty.
    Comparison compare(const std::vector<Plan>& plans) const
    {
        std::vector<Draft> drafts;
        std::vector<Plan> applied;
        for (size_t index = 0; index < plans.size(); ++index) {
            if (const Refusable<Draft> draft = applyPlan(*program, program->sites[index], plans[index]);
                draft && !plans[index].empty()) {
                drafts.push_back(*draft);
                applied.push_back(plans[index]);
            }
        }
        const Export exported = exportDrafts(*program, drafts);
        const CpuProgram built(QByteArray::fromStdString(exported.text));
        CpuRun run{};
        for (const ThreadOrder order : {ThreadOrder::Ascending, ThreadOrder::Descending}) {
            run = built.run({}, order);
            if (run.exitCode != 0)
                return {exported.text, "the export fails: " + run.errors.left(600)};
            if (run.output != m_output)
                return {exported.text, "the export gives other results"};
        }
        Comparison comparison{exported.text};
        for (size_t index = 0; index < applied.size(); ++index) {
            if (run.kernels.contains(exported.kernelNames[index].c_str()))
                comparison.plansThatRan.push_back(applied[index]);
        }
        return comparison;
    }

    std::string source;
    ProgramPtr program;
    QString problem; ///< a fault of the generator

private:
    QByteArray m_output;
};

QString save(const QString& name, const std::string& text)
{
    return writeFile(QDir::current().absoluteFilePath(name), QByteArray::fromStdString(text));
}

/// Tries one kernel alone. If it fails, drops the steps that the failure does not need, and saves both sources.
QString isolate(int seed, Plan plan)
{
    const Original original({seed});
    Original::Comparison failure = original.compare({plan});
    if (failure.difference.isEmpty())
        return {};
    for (size_t index = plan.size(); index-- > 0;) {
        Plan shorter = plan;
        shorter.erase(shorter.begin() + ptrdiff_t(index));
        if (Original::Comparison still = original.compare({shorter}); !still.difference.isEmpty()) {
            plan = std::move(shorter);
            failure = std::move(still);
        }
    }
    return QString("seed %1, plan %2: saved %3 and %4: %5")
        .arg(QString::number(seed), toString(plan).c_str(), save(QString("fuzz-%1.cu").arg(seed), original.source),
             save(QString("fuzz-%1-export.cu").arg(seed), failure.text), failure.difference);
}

} // namespace

class RandomPlansTest : public QObject {
    Q_OBJECT

private slots:
    void keepTheResults_data()
    {
        QTest::addColumn<std::vector<int>>("seeds");
        const int first = fromEnvironment("HEDDLE_FUZZ_SEED", 1);
        const int end = first + fromEnvironment("HEDDLE_FUZZ_COUNT", defaultKernelCount);
        for (int seed = first; seed < end; seed += kernelsPerProgram) {
            std::vector<int> seeds(std::min(kernelsPerProgram, end - seed));
            std::iota(seeds.begin(), seeds.end(), seed);
            QTest::addRow("seeds %d to %d", seeds.front(), seeds.back()) << seeds;
        }
    }

    void keepTheResults()
    {
        QFETCH(std::vector<int>, seeds);
        const Original original(seeds);
        const QString name = QString("fuzz-%1-to-%2").arg(seeds.front()).arg(seeds.back());
        if (!original.problem.isEmpty())
            QFAIL(
                qPrintable("the generator wrote " + save(name + ".cu", original.source) + ", but " + original.problem));
        QCOMPARE(original.program->sites.size(), seeds.size());

        for (int round = 0; round < plansPerKernel; ++round) {
            std::vector<Plan> plans(seeds.size());
            for (size_t index = 0; index < seeds.size(); ++index)
                plans[index] = randomPlan(*original.program, original.program->sites[index], seeds[index], round);
            const Original::Comparison comparison = original.compare(plans);
            if (comparison.difference.isEmpty()) {
                count(plans.size(), comparison.plansThatRan);
                continue;
            }
            for (size_t index = 0; index < seeds.size(); ++index) {
                if (const QString report = isolate(seeds[index], plans[index]); !report.isEmpty())
                    QFAIL(qPrintable(report));
            }
            QFAIL(qPrintable("only together, in " + save(name + ".cu", original.source) + " and "
                             + save(name + "-export.cu", comparison.text) + ": " + comparison.difference));
        }
    }

    /// An export that refuses everything, or always falls back, agrees with its original too.
    void reachTheTunedKernels()
    {
        qInfo("%zu of %zu plans ran a tuned kernel", m_ranCount, m_planCount);
        for (const Rewrite* rewrite : allRewrites())
            qInfo("%6d with %s", m_runsOf[rewrite], std::string(rewrite->id).c_str());
        if (m_planCount < defaultKernelCount * plansPerKernel / 2)
            QSKIP("too few plans were compared to judge their reach");
        QVERIFY(m_ranCount > m_planCount / 2);
        for (const Rewrite* rewrite : allRewrites())
            QVERIFY2(m_runsOf[rewrite] > 0, ("no random kernel suits " + std::string(rewrite->id)).c_str());
    }

private:
    void count(size_t planCount, const std::vector<Plan>& plansThatRan)
    {
        m_planCount += planCount;
        m_ranCount += plansThatRan.size();
        for (const Plan& plan : plansThatRan) {
            for (const Step& step : plan)
                ++m_runsOf[step.rewrite];
        }
    }

    size_t m_planCount = 0;
    size_t m_ranCount = 0;
    std::map<const Rewrite*, int> m_runsOf;
};

QTEST_GUILESS_MAIN(RandomPlansTest)
#include "tst_RandomPlans.moc"
