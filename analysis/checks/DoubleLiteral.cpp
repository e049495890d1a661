// y = x * 0.1 + z, for floats: a literal without an f turns the arithmetic around it into double precision.
#include "CheckSupport.h"
#include "Checks.h"

#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

constexpr int slowDoubleRatio = 8;

bool hasWidth(const Type& type, size_t bytes)
{
    return type.isFloating() && type.bytes == int64_t(bytes);
}

/// The double literal in an operand that is constant, or null.
NodePtr literalIn(const NodePtr& operand)
{
    if (!evaluate(operand))
        return nullptr;
    return findNode(
        operand, [](const NodePtr& node) { return node->is(Kind::Literal) && hasWidth(*node->type, sizeof(double)); });
}

bool isFloatValue(const NodePtr& operand)
{
    const NodePtr& node = unwrapped(operand);
    const bool isWidened = node->is(Kind::Cast) && node->text.empty();
    return hasWidth(*(isWidened ? node->child(0) : node)->type, sizeof(float)) && !evaluate(node);
}

/// Finds operations on a float and a double literal whose result ends up as a float again.
class LiteralFinder {
public:
    std::vector<NodePtr> literals;

    /// `roundings` counts the double operations between this node and a conversion to float, if there is one.
    void visit(const NodePtr& node, std::optional<int> roundings = {})
    {
        if (!node)
            return;
        const bool updatesFloat = node->is(Kind::Assign) && node->text != "=" && hasWidth(*node->type, sizeof(float));
        if (updatesFloat || (node->is(Kind::Cast) && hasWidth(*node->type, sizeof(float))))
            roundings = 0;
        else if (!hasWidth(*node->type, sizeof(double)) || node->is(Kind::Assign))
            roundings.reset();

        if (roundings && (updatesFloat || node->is(Kind::Binary))) {
            for (size_t side = 0; side < 2; ++side)
                consider(node->child(side), node->child(1 - side), *roundings);
            *roundings += !updatesFloat || hasWidth(*node->child(1)->type, sizeof(double));
        }
        for (const NodePtr& child : node->children)
            visit(child, roundings);
    }

private:
    void consider(const NodePtr& constant, const NodePtr& other, int roundings)
    {
        const NodePtr literal =
            hasWidth(*constant->type, sizeof(double)) && isFloatValue(other) ? literalIn(constant) : nullptr;
        if (!literal)
            return;
        // The compiler does a single operation in float if that gives the same bits.
        const double value = evaluate(constant)->real;
        if (roundings > 0 || double(float(value)) != value)
            literals.push_back(literal);
    }
};

} // namespace

std::vector<Finding> findDoubleLiterals(const KernelModel& model)
{
    LiteralFinder finder;
    finder.visit(model.analysis.kernel->body);
    for (const Function* callee : model.facts.callees)
        finder.visit(callee->body);

    const Device& device = model.device;
    std::vector<Finding> findings;
    for (const NodePtr& literal : finder.literals) {
        if (!literal->range || (!findings.empty() && findings.back().range.line() == literal->range.line()))
            continue;
        findings.push_back(
            {.severity =
                 device.floatsPerDouble >= slowDoubleRatio ? Finding::Severity::Warning : Finding::Severity::Note,
             .range = literal->range,
             .message =
                 fmt::format("'{}' is a double, so this float arithmetic is done in double precision", literal->text),
             .cost = fmt::format("conversions both ways, and operations that take {} times as long on {}",
                                 device.floatsPerDouble, device.name),
             .remedy = fmt::format("write '{}f'; the result may change in its last bits", literal->text)});
    }
    return findings;
}

} // namespace heddle
