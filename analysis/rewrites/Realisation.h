#pragma once

#include "Draft.h"

namespace heddle {

/// A draft's logical threads, put on the hardware.
struct Realisation {
    struct Definition {
        VariablePtr variable;
        NodePtr value;
    };

    std::string body; ///< with its braces, indented as if it began in column 1
    std::vector<Definition> launchValues; ///< computed on the host, in order
    std::vector<Definition> extraParameters; ///< the tuned kernel takes these before the original's
    std::vector<NodePtr> guards; ///< the draft's, and those of its mapping
    NodePtr grid; ///< null where the launch keeps its shape
    NodePtr block;
    std::vector<NodePtr> extents; ///< of the logical threads, for a mapping
    uint64_t maxThreads = 0; ///< in a block of the new shape
    std::set<std::string> helpers; ///< definitions that must stand before the kernel, once in a file
};

/// Spells a node, or gives nothing where it cannot.
using PrintNode = std::function<std::optional<std::string>(const NodePtr&)>;

Refusable<Realisation> realise(Draft draft, const PrintNode& printNode);

/// The draft with `real` set, spelled for people.
Refusable<Draft> realised(Draft draft);

/// What the kernel's author indents by.
std::string indentUnitOf(const Function& kernel);

} // namespace heddle
