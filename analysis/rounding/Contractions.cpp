#include "Contractions.h"

#include "analysis/support/Text.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace heddle {

namespace {

struct Instruction {
    std::string_view opcode;
    std::vector<std::string_view> operands;
    int id = 0;
    int block = 0;
    int function = 0;

    bool isFloating() const { return opcode.ends_with(".f32") || opcode.ends_with(".f64"); }
    bool is(std::string_view operation) const
    {
        return isFloating() && opcode.substr(0, opcode.find('.')) == operation;
    }
    bool isSum() const { return is("add") || is("sub") || is("fma"); }
    bool isArithmetic() const { return isSum() || is("mul"); }
    /// An instruction that names its rounding is never fused.
    bool mayFuse() const { return !opcode.contains(".r"); }
};

std::vector<Instruction> readInstructions(std::string_view ptx)
{
    const std::vector<std::string_view> lines = split(ptx, '\n');
    std::string_view probeFile = "none";
    for (const std::string_view line : lines) {
        if (trimmed(line).starts_with(".file") && line.contains(probeFileName))
            probeFile = wordsIn(line)[1];
    }

    std::vector<Instruction> instructions;
    Instruction next;
    for (const std::string_view whole : lines) {
        std::string_view line = trimmed(whole.substr(0, whole.find("//")));
        if (line.starts_with(".loc")) {
            const std::vector<std::string_view> words = wordsIn(line);
            if (words.front() == "loc")
                next.id = words[1] == probeFile ? std::stoi(std::string(words[2])) : 0;
        } else if (whole.starts_with('{')) {
            ++next.function;
        } else if (line.starts_with("$L__BB") || line.contains("bra")) {
            ++next.block;
        } else if (line.ends_with(';') && !line.starts_with('.')) {
            line.remove_suffix(1);
            const size_t gap = std::min(line.find_first_of(" \t"), line.size());
            Instruction& instruction = instructions.emplace_back(next);
            instruction.opcode = line.substr(0, gap);
            for (const std::string_view operand : split(line.substr(gap), ','))
                instruction.operands.push_back(trimmed(operand));
        }
    }
    return instructions;
}

/// Where each register of one function is set and how often it is read.
class DataFlow {
public:
    void add(const Instruction& instruction)
    {
        const bool hasResult = !instruction.opcode.starts_with("st.") && !instruction.opcode.starts_with("red.");
        for (size_t index = 0; index < instruction.operands.size(); ++index) {
            for (const std::string_view name : wordsIn(instruction.operands[index])) {
                if (index == 0 && hasResult)
                    m_registers[name].definitions.push_back(&instruction);
                else
                    ++m_registers[name].uses;
            }
        }
    }

    /// The id of the one instruction that sets an operand, or 0.
    int idBehind(std::string_view operand) const
    {
        const auto found = operand.starts_with('%') ? m_registers.find(operand.substr(1)) : m_registers.end();
        if (found == m_registers.end() || found->second.definitions.size() != 1)
            return 0;
        const Instruction& definition = *found->second.definitions.front();
        return definition.is("neg") || definition.is("mov") ? idBehind(definition.operands[1])
            : definition.isArithmetic()                     ? definition.id
                                                            : 0;
    }

    /// The multiplication behind an operand. A register that is set twice merges branches, and hides it.
    std::optional<Contraction::Product> productBehind(std::string_view operand, const Instruction& user) const
    {
        const auto found = operand.starts_with('%') ? m_registers.find(operand.substr(1)) : m_registers.end();
        if (found == m_registers.end() || found->second.definitions.size() != 1)
            return std::nullopt;
        const Instruction& definition = *found->second.definitions.front();
        std::optional<Contraction::Product> product;
        if (definition.is("neg") || definition.is("mov"))
            product = productBehind(definition.operands[1], user);
        else if (definition.is("mul") && definition.mayFuse())
            product = {.id = definition.id};
        if (product)
            product->isAlone = product->isAlone && found->second.uses == 1 && definition.block == user.block;
        return product;
    }

private:
    struct Register {
        std::vector<const Instruction*> definitions;
        int uses = 0;
    };
    std::unordered_map<std::string_view, Register> m_registers;
};

/// An instruction without a label shows that of whatever came before it.
void restoreLabels(std::vector<Instruction>& instructions, std::map<int, DataFlow>& flows, const SumOperands& sums)
{
    std::set<int> labelled;
    for (const Instruction& instruction : instructions) {
        if (instruction.isSum())
            labelled.insert(instruction.id);
    }
    std::map<int, int> unlabelledUserOf;
    for (const auto& [sum, operands] : sums) {
        for (const int operand : labelled.contains(sum) ? std::vector<int>() : operands)
            unlabelledUserOf[operand] = sum;
    }
    for (Instruction& instruction : instructions) {
        for (size_t index = instruction.is("fma") ? 3 : 1; instruction.isSum() && index < instruction.operands.size();
             ++index) {
            const int operand = flows[instruction.function].idBehind(instruction.operands[index]);
            if (!unlabelledUserOf.contains(operand))
                continue;
            instruction.id = unlabelledUserOf.at(operand);
            break;
        }
    }
}

} // namespace

Contractions readContractions(std::string_view ptx, const SumOperands& sums)
{
    std::vector<Instruction> instructions = readInstructions(ptx);
    std::map<int, DataFlow> flows;
    for (const Instruction& instruction : instructions)
        flows[instruction.function].add(instruction);

    restoreLabels(instructions, flows, sums);

    Contractions contractions;
    for (const Instruction& instruction : instructions) {
        const bool isFused = instruction.is("fma");
        if (!instruction.isSum())
            continue;
        Contraction contraction;
        for (size_t index = isFused ? 3 : 1; index < instruction.operands.size() && (isFused || instruction.mayFuse());
             ++index) {
            if (auto product = flows[instruction.function].productBehind(instruction.operands[index], instruction))
                contraction.products.push_back({product->id, isFused || product->isAlone});
        }
        if (isFused || !contraction.products.empty())
            contraction.kind = isFused ? Contraction::Kind::Fused : Contraction::Kind::Open;
        contractions[sums.empty() || sums.contains(instruction.id) ? instruction.id : 0].insert(std::move(contraction));
    }
    return contractions;
}

std::string arithmeticOf(std::string_view ptx)
{
    std::string text;
    std::map<std::pair<int, std::string_view>, size_t> numbers;
    for (const Instruction& instruction : readInstructions(ptx)) {
        if (!instruction.isArithmetic() && !instruction.is("ld"))
            continue;
        text += instruction.is("ld") ? "ld" : instruction.opcode;
        for (const std::string_view operand : instruction.operands) {
            if (operand.starts_with('%'))
                text += " %"
                    + std::to_string(
                            numbers.try_emplace({instruction.function, operand}, numbers.size()).first->second);
            else if (!operand.starts_with('['))
                text.append(" ").append(operand);
        }
        text += '\n';
    }
    return text;
}

bool hasProducts(std::string_view ptx)
{
    return std::ranges::any_of(readInstructions(ptx), [](const Instruction& instruction) {
        return instruction.is("fma") || instruction.is("mul");
    });
}

} // namespace heddle
