#include "ThreadPoint.h"

namespace heddle {

namespace {

std::optional<int64_t> resultOf(const Atom& operation, const ThreadPoint& point)
{
    static const Type wide{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true};
    std::vector<Scalar> operands;
    for (const Polynomial& operand : operation.operands) {
        const std::optional<int64_t> value = point.valueOf(operand);
        if (!value)
            return std::nullopt;
        operands.push_back({&wide, *value});
    }
    const std::string& name = operation.operation;
    if (name == "select")
        return operands[operands[0].isTrue() ? 1 : 2].integer;
    if (name == "bool")
        return operands[0].isTrue();
    const std::optional<Scalar> result = isIdentifierCharacter(name[0]) ? applyLibraryCall(name, operands, &wide)
        : operands.size() == 1 ? applyUnary(name, operands[0], &wide)
                               : applyBinary(name, operands[0], operands[1], &wide);
    return result ? std::optional(result->integer) : std::nullopt;
}

} // namespace

std::optional<int64_t> ThreadPoint::valueOf(const Polynomial& polynomial) const
{
    return polynomial.evaluate([this](const Atom& atom) -> std::optional<int64_t> {
        // In the order of Atom::Kind.
        const std::array builtins{&thread, &block, &launch.block.value, &launch.grid.value};
        if (size_t(atom.kind) < builtins.size())
            return (*builtins[size_t(atom.kind)])[atom.value];
        if (atom.kind == Atom::Kind::Constant)
            return atom.value;
        if (atom.kind == Atom::Kind::Operation)
            return resultOf(atom, *this);
        if (atom.kind == Atom::Kind::Iteration && iterations.contains(atom.name))
            return iterations.at(atom.name);
        const Argument* argument = atom.kind == Atom::Kind::Parameter ? launch.find(atom.name) : nullptr;
        return argument && argument->value.type->isIntegral() ? std::optional(argument->value.integer) : std::nullopt;
    });
}

} // namespace heddle
