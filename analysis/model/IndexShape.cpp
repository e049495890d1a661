#include "IndexShape.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heddle {

namespace {

/// A value for each dimension of a shape.
using Point = std::vector<int64_t>;

/// Beyond any memory, sums of offsets could overflow.
bool isAddressable(double bytes)
{
    return std::abs(bytes) < 0x1p50;
}

bool isVariable(const Atom& atom)
{
    return atom.kind == Atom::Kind::ThreadIdx || atom.kind == Atom::Kind::BlockIdx
        || atom.kind == Atom::Kind::Iteration;
}

bool varies(const Atom& atom)
{
    return isVariable(atom)
        || std::ranges::any_of(atom.operands, [](const Polynomial& operand) { return operand.mentions(isVariable); });
}

/// Whether the polynomial is linear in the variables, if each clamp is taken to pass its operand through.
bool isLinear(const Polynomial& polynomial, bool& hasClamp)
{
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        int degree = 0;
        for (const AtomPtr& atom : monomial.atoms) {
            degree += varies(*atom);
            if (isVariable(*atom) || !varies(*atom))
                continue;
            hasClamp = true;
            const bool selects = atom->operation == "select";
            if ((!selects && atom->operation != "min" && atom->operation != "max")
                || !std::all_of(atom->operands.begin() + selects, atom->operands.end(),
                                [&](const Polynomial& operand) { return isLinear(operand, hasClamp); }))
                return false;
        }
        if (degree > 1)
            return false;
    }
    return true;
}

class ShapeFinder {
public:
    ShapeFinder(const Access& access, const KernelFacts& facts, const LaunchSetting& launch)
        : m_access(access)
        , m_facts(facts)
        , m_launch(launch)
    {
    }

    std::optional<IndexShape> find(const std::vector<std::optional<int64_t>>& trips)
    {
        bool hasClamp = false;
        if (!isLinear(m_access.offset, hasClamp))
            return std::nullopt;
        IndexShape shape{.bytes = m_access.type->bytes, .isExact = !hasClamp};
        for (size_t axis = 0; axis < 3; ++axis)
            shape.dimensions.push_back({Dimension::Kind::Thread, axis, 0, m_launch.block.value[axis]});
        for (size_t axis = 0; axis < 3; ++axis)
            shape.dimensions.push_back({Dimension::Kind::Block, axis, 0, m_launch.grid.value[axis]});
        for (const size_t loop : m_access.loops) {
            if (!trips[loop])
                return std::nullopt;
            shape.dimensions.push_back({Dimension::Kind::Loop, loop, 0, std::max<int64_t>(*trips[loop], 1)});
        }

        // Clamps act at the edges, so slopes are taken in the middle.
        for (const Dimension& dimension : shape.dimensions)
            m_point.push_back(dimension.count / 2);
        const std::optional<int64_t> middle = valueOf(m_access.offset);
        if (!middle || !isAddressable(double(*middle)))
            return std::nullopt;
        shape.base = *middle;
        for (size_t index = 0; index < m_point.size(); ++index) {
            --m_point[index];
            const int64_t before = valueOf(m_access.offset).value_or(*middle);
            if (!isAddressable((double(*middle) - double(before)) * double(shape.dimensions[index].count)))
                return std::nullopt;
            shape.dimensions[index].stride = *middle - before;
            shape.base -= shape.dimensions[index].stride * ++m_point[index];
        }
        applyGuards(shape);
        return shape;
    }

private:
    std::optional<int64_t> valueOf(const Polynomial& polynomial) const
    {
        return polynomial.evaluate([this](const Atom& atom) { return valueOf(atom); });
    }

    std::optional<int64_t> valueOf(const Atom& atom) const
    {
        switch (atom.kind) {
        case Atom::Kind::ThreadIdx:
            return m_point[atom.value];
        case Atom::Kind::BlockIdx:
            return m_point[3 + atom.value];
        case Atom::Kind::BlockDim:
            return m_launch.block.value[atom.value];
        case Atom::Kind::GridDim:
            return m_launch.grid.value[atom.value];
        case Atom::Kind::Constant:
            return atom.value;
        case Atom::Kind::Parameter: {
            const Argument* argument = m_launch.find(atom.name);
            return argument && argument->value.type->isIntegral() ? std::optional(argument->value.integer)
                                                                  : std::nullopt;
        }
        case Atom::Kind::Iteration:
            for (size_t depth = 0; depth < m_access.loops.size(); ++depth) {
                if (m_facts.loops[m_access.loops[depth]].iteration == atom.name)
                    return m_point[6 + depth];
            }
            return std::nullopt;
        case Atom::Kind::Operation:
            return valueOfOperation(atom);
        default:
            return std::nullopt;
        }
    }

    std::optional<int64_t> valueOfOperation(const Atom& atom) const
    {
        static const Type wide{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true};
        std::array<Scalar, 3> operands;
        for (size_t index = 0; index < atom.operands.size(); ++index) {
            const std::optional<int64_t> value = index < operands.size() ? valueOf(atom.operands[index]) : std::nullopt;
            if (!value)
                return std::nullopt;
            operands[index] = {&wide, *value};
        }
        const std::string& name = atom.operation;
        if (name == "select")
            return operands[operands[0].isTrue() ? 1 : 2].integer;
        std::optional<Scalar> result;
        if (name == "bool")
            result = integerScalar(operands[0].isTrue(), &wide);
        else if (isIdentifierCharacter(name[0]))
            result = applyLibraryCall(name, {operands.begin(), operands.begin() + atom.operands.size()}, &wide);
        else if (atom.operands.size() == 1)
            result = applyUnary(name, operands[0], &wide);
        else
            result = applyBinary(name, operands[0], operands[1], &wide);
        return result ? std::optional(result->integer) : std::nullopt;
    }

    /// A guard that cannot be evaluated is taken to hold.
    bool passesGuards() const
    {
        return std::ranges::all_of(m_access.guards, [&](size_t index) {
            const Guard& guard = m_facts.guards[index];
            const std::optional<int64_t> value = valueOf(guard.condition);
            return !value || (*value != 0) == guard.holds;
        });
    }

    /// Cuts a dimension down to the values around `inside` that pass the guards.
    void narrow(Dimension& dimension, int64_t inside, const std::function<void(int64_t)>& moveTo)
    {
        const auto edgeTowards = [&](int64_t end) {
            int64_t passing = inside;
            moveTo(end);
            if (end == inside || passesGuards())
                return end;
            while (std::abs(end - passing) > 1) {
                const int64_t between = std::midpoint(passing, end);
                moveTo(between);
                (passesGuards() ? passing : end) = between;
            }
            return passing;
        };
        const int64_t last = edgeTowards(dimension.count - 1);
        dimension.first = edgeTowards(0);
        dimension.count = last - dimension.first + 1;
        moveTo(inside);
    }

    void applyGuards(IndexShape& shape)
    {
        const bool isGuarded = findPassingPoint(shape);
        shape.isExact = shape.isExact && isGuarded && std::ranges::none_of(m_access.guards, [&](size_t index) {
                            return m_facts.guards[index].condition.mentions([](const Atom& atom) {
                                return atom.kind == Atom::Kind::Data || atom.kind == Atom::Kind::Unknown
                                    || atom.operation == "%" || atom.operation == "&";
                            });
                        });
        for (size_t axis = 0; axis < 3; ++axis) {
            Dimension& thread = shape.dimensions[axis];
            Dimension& block = shape.dimensions[3 + axis];
            const int64_t threads = thread.count;
            Dimension& logical = shape.logical[axis];
            logical = {Dimension::Kind::Thread, axis, thread.stride, 0};
            if (thread.stride == 0 || block.stride != thread.stride * threads) {
                if (isGuarded) {
                    narrow(thread, m_point[axis], [&](int64_t value) { m_point[axis] = value; });
                    narrow(block, m_point[3 + axis], [&](int64_t value) { m_point[3 + axis] = value; });
                }
                continue;
            }
            logical.count = threads * block.count;
            if (isGuarded) {
                narrow(logical, m_point[3 + axis] * threads + m_point[axis], [&](int64_t value) {
                    m_point[axis] = value % threads;
                    m_point[3 + axis] = value / threads;
                });
                thread.count = std::min(threads, logical.count);
            }
        }
    }

    /// Tries the middle of the launch and its first corner, in the first iteration of each loop.
    bool findPassingPoint(const IndexShape& shape)
    {
        std::fill(m_point.begin() + 6, m_point.end(), 0);
        for (int64_t corner = 0; !passesGuards(); ++corner) {
            if (corner == 2)
                return false;
            for (size_t axis = 0; axis < 3; ++axis) {
                m_point[axis] = std::min(corner, shape.thread(axis).count - 1);
                m_point[3 + axis] = 0;
            }
        }
        return true;
    }

    const Access& m_access;
    const KernelFacts& m_facts;
    const LaunchSetting& m_launch;
    Point m_point;
};

} // namespace

std::vector<Dimension> IndexShape::overThread() const
{
    return {dimensions.begin() + 6, dimensions.end()};
}

std::vector<Dimension> IndexShape::overBlock() const
{
    std::vector<Dimension> all = overThread();
    all.insert(all.end(), dimensions.begin(), dimensions.begin() + 3);
    return all;
}

std::vector<Dimension> IndexShape::overGrid() const
{
    std::vector<Dimension> all = overThread();
    for (size_t axis = 0; axis < 3; ++axis) {
        all.push_back(logical[axis].count > 0 ? logical[axis] : thread(axis));
        if (logical[axis].count == 0)
            all.push_back(block(axis));
    }
    return all;
}

std::optional<IndexShape> shapeOf(const Access& access, const KernelFacts& facts, const LaunchSetting& launch,
                                  const std::vector<std::optional<int64_t>>& trips)
{
    return ShapeFinder(access, facts, launch).find(trips);
}

Footprint footprintOf(std::vector<Dimension> dimensions, int64_t bytes)
{
    std::ranges::sort(dimensions, {}, [](const Dimension& dimension) { return std::abs(dimension.stride); });
    double accesses = 1;
    double elements = 1;
    double span = 0; // from the first element to the last
    int64_t spacing = 0; // every element lies at a multiple of this
    for (const Dimension& dimension : dimensions) {
        accesses *= double(dimension.count);
        if (dimension.stride == 0 || dimension.count <= 1)
            continue;
        const auto stride = double(std::abs(dimension.stride));
        spacing = std::gcd(spacing, dimension.stride);
        span += stride * double(dimension.count - 1);
        elements = std::min(elements * double(dimension.count), span / double(spacing) + 1);
    }
    return {elements * double(bytes), accesses / elements};
}

AccessAnalysis::Uniformity uniformityOf(const Polynomial& offset, const LaunchSetting& launch)
{
    const auto variesWith = [&](Atom::Kind kind, const Dim3& extent) {
        return offset.mentions([&](const Atom& atom) { return atom.kind == kind && extent[atom.value] > 1; });
    };
    if (offset.mentions([](const Atom& atom) { return atom.kind == Atom::Kind::Unknown; }))
        return AccessAnalysis::Uniformity::Unknown;
    if (variesWith(Atom::Kind::ThreadIdx, launch.block.value))
        return AccessAnalysis::Uniformity::None;
    return variesWith(Atom::Kind::BlockIdx, launch.grid.value) ? AccessAnalysis::Uniformity::Block
                                                               : AccessAnalysis::Uniformity::Grid;
}

} // namespace heddle
