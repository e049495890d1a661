#include "IssuedRequests.h"

#include "Request.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace heddle {

namespace {

// Pairs of accesses are compared only this far apart, which keeps long inlined kernels linear.
constexpr size_t window = 128;

/// Puts the values of named constants in their place, as the compiler does.
Polynomial withConstantsFolded(const Polynomial& polynomial)
{
    Polynomial sum;
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        Polynomial product = coefficient;
        for (const AtomPtr& atom : monomial.atoms)
            product = product * (atom->kind == Atom::Kind::Constant ? Polynomial(atom->value) : Polynomial(atom));
        sum = sum + product;
    }
    return sum;
}

/// The largest power of two, up to the widest access, that divides every value of the polynomial.
int alignmentOf(const Polynomial& polynomial)
{
    uint64_t bits = maxLaneBytes;
    for (const auto& [monomial, coefficient] : polynomial.terms())
        bits |= uint64_t(coefficient);
    return 1 << std::countr_zero(bits);
}

bool startsWith(const std::vector<size_t>& whole, const std::vector<size_t>& prefix)
{
    return prefix.size() <= whole.size() && std::equal(prefix.begin(), prefix.end(), whole.begin());
}

class IssuePredictor {
public:
    IssuePredictor(const KernelFacts& facts, const std::set<const Variable*>& restricted)
        : m_facts(facts)
        , m_restricted(restricted)
        , m_accesses(facts.accesses)
        , m_issues(facts.accesses.size())
    {
        std::map<std::string, size_t> families;
        for (const Access& access : m_accesses) {
            const Polynomial offset = withConstantsFolded(access.offset);
            const int64_t constant = *offset.evaluate([](const Atom&) { return 0; });
            const Polynomial varying = offset - constant;
            const size_t family = families.try_emplace(varying.toString(), families.size()).first->second;
            m_addresses.push_back({varying, family, constant});
        }
        for (const Cooperation& cooperation : facts.cooperation) {
            if (cooperation.kind == Cooperation::Kind::Barrier || cooperation.kind == Cooperation::Kind::Fence
                || cooperation.node->is(Node::Kind::Call, "__syncwarp"))
                m_barriers.push_back(&cooperation);
        }
    }

    std::vector<Issue> run()
    {
        for (size_t index = 0; index < m_accesses.size(); ++index) {
            if (!isOptimisable(index))
                continue;
            if (m_accesses[index].writes() ? isOverwritten(index) : isAvailable(index))
                m_issues[index].share = 0;
            hoist(index);
        }
        for (size_t index = 0; index < m_accesses.size(); ++index) {
            if (isOptimisable(index) && m_issues[index].share > 0 && !mergeAcrossIterations(index))
                mergeWithNeighbours(index);
        }
        return std::move(m_issues);
    }

private:
    /// An offset as `varying + constant`. Accesses with the same varying part are of one family.
    struct Address {
        Polynomial varying;
        size_t family = 0;
        int64_t constant = 0;
    };

    bool isRestricted(const Root& root) const
    {
        return root.kind == Root::Kind::Argument
            && (root.variable->type->isRestrict || m_restricted.contains(root.variable.get()));
    }

    bool isOptimisable(size_t index) const
    {
        const Access& access = m_accesses[index];
        return access.kind != Access::Kind::Atomic && !access.type->isVolatile && access.type->bytes > 0
            && access.root.kind != Root::Kind::Unknown && access.root.kind != Root::Kind::Private;
    }

    bool areRelated(size_t one, size_t other) const
    {
        return m_addresses[one].family == m_addresses[other].family && m_accesses[one].root == m_accesses[other].root;
    }

    bool areSame(size_t one, size_t other) const
    {
        return areRelated(one, other) && m_addresses[one].constant == m_addresses[other].constant
            && m_accesses[one].type->bytes == m_accesses[other].type->bytes && isOptimisable(one)
            && isOptimisable(other);
    }

    bool mayOverlap(size_t one, size_t other) const
    {
        const Root& a = m_accesses[one].root;
        const Root& b = m_accesses[other].root;
        if (areRelated(one, other)) {
            const int64_t distance = m_addresses[other].constant - m_addresses[one].constant;
            return distance < m_accesses[one].type->bytes && -distance < m_accesses[other].type->bytes;
        }
        const auto isApart = [this](const Root& root) {
            return isRestricted(root) || root.kind == Root::Kind::Private || root.kind == Root::Kind::Constant;
        };
        if (a == b || isApart(a) || isApart(b))
            return a == b;
        if (a.kind == Root::Kind::Unknown || b.kind == Root::Kind::Unknown)
            return true;
        return a.kind != Root::Kind::Shared && b.kind != Root::Kind::Shared
            && (a.kind == Root::Kind::Argument || b.kind == Root::Kind::Argument);
    }

    /// Whether memory may have changed under an access when a barrier has been passed.
    bool heedsBarriers(size_t index) const
    {
        const Root& root = m_accesses[index].root;
        return root.kind != Root::Kind::Constant && (!isRestricted(root) || m_facts.isWritten(root));
    }

    bool hasBarrierBetween(size_t earlier, size_t later) const
    {
        return heedsBarriers(later) && std::ranges::any_of(m_barriers, [&](const Cooperation* barrier) {
                   return barrier->accessesBefore > earlier && barrier->accessesBefore <= later;
               });
    }

    bool runsWhenever(size_t one, size_t other) const
    {
        return startsWith(m_accesses[other].guards, m_accesses[one].guards)
            && startsWith(m_accesses[other].loops, m_accesses[one].loops);
    }

    auto around(size_t index) const
    {
        return std::views::iota(index - std::min(index, window), std::min(index + window, m_accesses.size()));
    }

    /// Whether something else in a loop makes an access go to memory in every iteration.
    bool isDisturbedIn(size_t index, size_t loop) const
    {
        const auto isInside = [&](const std::vector<size_t>& loops) { return std::ranges::contains(loops, loop); };
        const bool hasBarrier =
            std::ranges::any_of(m_barriers, [&](const Cooperation* barrier) { return isInside(barrier->loops); });
        return (hasBarrier && heedsBarriers(index)) || std::ranges::any_of(around(index), [&](size_t other) {
                   return (m_accesses[other].writes() || m_accesses[index].writes())
                       && isInside(m_accesses[other].loops) && !areSame(index, other) && mayOverlap(index, other);
               });
    }

    bool isAvailable(size_t load) const
    {
        for (size_t earlier = load; earlier-- > load - std::min(load, window);) {
            if (areSame(earlier, load) && runsWhenever(earlier, load)) {
                const std::vector<size_t>& loops = m_accesses[load].loops;
                const size_t depth = m_accesses[earlier].loops.size();
                return !hasBarrierBetween(earlier, load)
                    && (loops.size() == depth || !isDisturbedIn(load, loops[depth]));
            }
            if (m_accesses[earlier].writes() && !areSame(earlier, load) && mayOverlap(earlier, load))
                return false;
        }
        return false;
    }

    bool isOverwritten(size_t store) const
    {
        for (size_t later = store + 1; later < std::min(store + window, m_accesses.size()); ++later) {
            if (!areSame(store, later) && mayOverlap(store, later))
                return false;
            if (areSame(store, later) && m_accesses[later].writes())
                return runsWhenever(later, store) && runsWhenever(store, later) && !hasBarrierBetween(store, later);
        }
        return false;
    }

    /// Whether an access runs in every iteration of a loop around it.
    bool isUnconditionalIn(const Access& access, const Loop& loop) const
    {
        for (const size_t index : access.guards | std::views::reverse) {
            const Guard& guard = m_facts.guards[index];
            if (guard.kind != Guard::Kind::Loop)
                return false;
            if (std::ranges::contains(loop.node->children, guard.node))
                return true;
        }
        return false;
    }

    void hoist(size_t index)
    {
        const Access& access = m_accesses[index];
        Issue& issue = m_issues[index];
        for (const size_t loop : access.loops | std::views::reverse) {
            if (!isInvariantIn(access.offset, m_facts.loops[loop]) || !isUnconditionalIn(access, m_facts.loops[loop])
                || isDisturbedIn(index, loop))
                break;
            ++issue.hoistedLoops;
        }
        issue.waitsForStore =
            !access.writes() && !access.loops.empty() && std::ranges::any_of(around(index), [&](size_t other) {
                const Access& store = m_accesses[other];
                return store.writes() && store.root != access.root && startsWith(store.loops, access.loops)
                    && mayOverlap(index, other);
            });
    }

    static bool forbidsUnrolling(const Access& access, const Loop& loop)
    {
        return std::ranges::any_of(access.statements, [&](const Node* statement) {
            return statement->is(Node::Kind::Pragma) && statement->child(0) == loop.node
                && withoutSpaces(statement->text) == "#pragmaunroll1";
        });
    }

    /// Unrolling turns a walk along shared memory into adjacent accesses.
    bool mergeAcrossIterations(size_t index)
    {
        const Access& access = m_accesses[index];
        if (access.root.kind != Root::Kind::Shared)
            return false;
        const Address& address = m_addresses[index];
        for (const size_t position : access.loops | std::views::reverse) {
            const Loop& loop = m_facts.loops[position];
            const std::optional<int64_t> trips = compileTimeTrips(loop);
            if (!loop.counter || forbidsUnrolling(access, loop) || !isUnconditionalIn(access, loop)
                || isDisturbedIn(index, position))
                return false;
            if (address.varying.coefficientOf(loop.iteration) == Polynomial(access.type->bytes)) {
                const Polynomial iteration(std::make_shared<const Atom>(Atom{Atom::Kind::Iteration, loop.iteration}));
                const int64_t width = std::min<int64_t>(
                    alignmentOf(address.varying - iteration * access.type->bytes),
                    int64_t(std::bit_floor(uint64_t(trips.value_or(maxLaneBytes) * access.type->bytes))));
                widen(index, int(width), width / access.type->bytes);
                return true;
            }
            if (!trips) // Only a loop that is unrolled whole lets the one around it be unrolled.
                return false;
        }
        return false;
    }

    void mergeWithNeighbours(size_t index)
    {
        const Access& access = m_accesses[index];
        // ptxas lays out shared memory itself. Of global memory it knows only what the pointer's type promises.
        const Type* element = access.root.element;
        const int64_t baseAlignment =
            access.root.kind == Root::Kind::Shared ? maxLaneBytes : (element ? element->alignment : 0);
        const int64_t bytes = access.type->bytes;
        for (int64_t width = std::min<int64_t>(baseAlignment, alignmentOf(m_addresses[index].varying)); width > bytes;
             width /= 2) {
            const int64_t members = std::ranges::count_if(around(index), [&](size_t other) {
                return areRelated(index, other) && m_accesses[other].kind == access.kind && m_issues[other].share > 0
                    && m_accesses[other].type->bytes == bytes
                    && (m_addresses[other].constant & -width) == (m_addresses[index].constant & -width)
                    && runsWhenever(index, other) && runsWhenever(other, index)
                    && !hasBarrierBetween(std::min(index, other), std::max(index, other));
            });
            // A load may fetch a little more than it needs.
            if (access.writes() ? members * bytes >= width : members * bytes > width / 2) {
                widen(index, int(width), members);
                return;
            }
        }
    }

    void widen(size_t index, int bytes, int64_t members)
    {
        if (members > 1) {
            m_issues[index].bytes = bytes;
            m_issues[index].share = 1 / double(members);
        }
    }

    const KernelFacts& m_facts;
    const std::set<const Variable*>& m_restricted;
    const std::vector<Access>& m_accesses;
    std::vector<Address> m_addresses;
    std::vector<const Cooperation*> m_barriers;
    std::vector<Issue> m_issues;
};

} // namespace

std::vector<Issue> predictIssues(const KernelFacts& facts, const std::set<const Variable*>& restricted)
{
    return IssuePredictor(facts, restricted).run();
}

int pieceBytesOf(const Type& type)
{
    const uint64_t sizes = uint64_t(type.bytes) | uint64_t(type.alignment) | maxLaneBytes;
    return 1 << std::countr_zero(sizes);
}

bool isInvariantIn(const Polynomial& offset, const Loop& loop)
{
    return !offset.mentions([&](const Atom& atom) {
        return atom.kind == Atom::Kind::Unknown || atom.kind == Atom::Kind::Data || atom.name == loop.iteration;
    });
}

std::optional<int64_t> compileTimeTrips(const Loop& loop)
{
    const std::optional<int64_t> span = withConstantsFolded(loop.bound - loop.start).constant();
    const std::optional<int64_t> step = withConstantsFolded(loop.step).constant();
    if (loop.comparison.empty() || !span || !step || *step == 0)
        return std::nullopt;
    const int64_t direction = *step > 0 ? 1 : -1;
    const bool includesBound = loop.comparison == "<=" || loop.comparison == ">=";
    return std::max<int64_t>((*span + *step - (includesBound ? 0 : direction)) / *step, 0);
}

} // namespace heddle
