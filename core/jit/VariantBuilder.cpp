#include "VariantBuilder.h"

#include "analysis/rounding/Probe.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

constexpr int maxPinRounds = 4;
// With up to this many registers a thread, a block of the largest size still launches.
constexpr int registersThatAlwaysFit = 64;

/// What the binary fuses, provided that moving its arithmetic into probes changes none of it.
std::optional<Contractions> probe(Compiler& compiler, const Draft& draft, const Binary& binary)
{
    const std::optional<DeviceUnit> unit = probeUnit(draft);
    const Result<Binary> probed = unit ? compiler.compile(*unit, Compiler::Output::AnnotatedPtx) : Error{};
    if (!probed || arithmeticOf(probed->ptx) != arithmeticOf(binary.ptx))
        return std::nullopt;
    return readContractions(probed->ptx, sumOperandsOf(draft));
}

std::string textOf(const Draft& draft)
{
    return kernelDefinition(draft, "");
}

} // namespace

VariantBuilder::VariantBuilder(CompilePool& pool, const Draft& original)
    : m_pool(pool)
    , m_drafts(original)
{
    std::ranges::copy_if(original.facts().deviceVariables, std::back_inserter(m_variables),
                         [](const VariablePtr& variable) {
                             const Type* type = variable->type;
                             while (type->kind == Type::Kind::Array && !type->isConst)
                                 type = type->element;
                             return !variable->qualifiedName.empty() && !type->isConst;
                         });
}

VariantBuilder::~VariantBuilder()
{
    m_abandon.request_stop();
}

const VariantBuilder::Future& VariantBuilder::futureOf(const Plan& plan)
{
    if (!plan.empty() && !m_original.valid())
        m_original = futureOf({});
    const Draft& draft = *m_drafts.of(plan);
    Future*& known = m_buildOfPlan[toString(plan)];
    known = known ? known : &m_builds[textOf(draft)];
    Future& future = *known;
    if (future.valid())
        return future;
    std::vector<std::string> variableNames;
    std::ranges::transform(m_variables, std::back_inserter(variableNames), &Variable::qualifiedName);
    return future = m_pool.submit(
               [draft, variableNames, original = m_original, abandoned = m_abandon.get_token()](Compiler& compiler) {
                   return build(compiler, draft, variableNames, original, abandoned);
               });
}

void VariantBuilder::request(const Plan& plan)
{
    if (m_drafts.of(plan))
        futureOf(plan);
}

bool VariantBuilder::isReady(const Plan& plan, std::chrono::milliseconds patience)
{
    return !m_drafts.of(plan) || futureOf(plan).wait_for(patience) == std::future_status::ready;
}

Refusable<Variant> VariantBuilder::await(const Plan& plan)
{
    const Refusable<Draft>& draft = m_drafts.of(plan);
    if (!draft)
        return draft.error();
    const Refusable<Compiled>& compiled = futureOf(plan).get();
    if (!compiled)
        return compiled.error();

    Refusable<Draft> pinned = withPins(*draft, compiled->pins);
    if (!pinned)
        return pinned.error();
    return Variant{std::move(*pinned), compiled->binary};
}

// Tasks start in order, so the original's is under way before any task waits for it.
Refusable<VariantBuilder::Compiled> VariantBuilder::build(Compiler& compiler, const Draft& unpinned,
                                                          const std::vector<std::string>& variableNames,
                                                          const Future& original, const std::stop_token& abandoned)
{
    const SourceRange place = unpinned.kernel->nameRange;
    Pins pins;
    for (int round = 0; round < maxPinRounds && !abandoned.stop_requested(); ++round) {
        const Refusable<Draft> pinned = withPins(unpinned, pins);
        if (!pinned)
            return pinned.error();
        const Draft& draft = *pinned;
        Result<Binary> binary = compiler.compile(draftUnit(draft), Compiler::Output::Binary, variableNames);
        if (!binary)
            return Refusal{place, "the run-time compiler rejects it: " + binary.error().message};
        Compiled compiled{std::make_shared<const Binary>(std::move(*binary)), pins};
        const Binary& built = *compiled.binary;
        const bool mayFuse = hasProducts(built.ptx);
        if (mayFuse && !draft.isReordered && !abandoned.stop_requested())
            compiled.contractions = probe(compiler, draft, built);
        if (!original.valid())
            return compiled;

        const Refusable<Compiled>& baseline = original.get();
        if (!baseline)
            return baseline.error();
        const Binary& unchanged = *baseline->binary;
        if (!draft.real->block && !draft.kernel->launchBounds
            && built.report.registers > std::max(registersThatAlwaysFit, unchanged.report.registers))
            return Refusal{place,
                           fmt::format("with {} registers, a block that the original launches might not fit",
                                       built.report.registers)};
        if (draft.isReordered || (!mayFuse && !hasProducts(unchanged.ptx)))
            return compiled;
        if (!compiled.contractions || !baseline->contractions) {
            if (arithmeticOf(built.ptx) == arithmeticOf(unchanged.ptx))
                return compiled;
            return Refusal{place, "it cannot be shown to round as the original does"};
        }
        Refusable<Pins> more = findPins(draft, *baseline->contractions, *compiled.contractions);
        if (!more)
            return more.error();
        if (more->empty())
            return compiled;
        pins.merge(*more);
    }
    return Refusal{place, "its rounding keeps moving away from the original's"};
}

} // namespace heddle
