#pragma once

#include "analysis/ir/Program.h"
#include "analysis/support/Result.h"

namespace heddle {

struct ParseOptions {
    std::string cudaRoot;
    int architecture = 90; ///< the XX of sm_XX
    std::vector<std::string> flags; ///< -I, -isystem, -include, -D, -U and -std, as Clang spells them

    bool operator==(const ParseOptions&) const = default;
};

/// Reads CUDA source into the IR. It runs none of it. One thread may use a parser at a time.
class Parser {
public:
    enum class Use : uint8_t {
        Once,
        Repeatedly, ///< the first parse costs more, and later ones of the same file much less if it is on the disk
    };

    explicit Parser(Use use = Use::Once);
    ~Parser();
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;

    /// `text` stands for the file at `path`, which need not exist. Errors in the source come back in the program.
    Result<ProgramPtr> parse(const std::string& path, const std::string& text, const ParseOptions& options);

    static std::string version();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace heddle
