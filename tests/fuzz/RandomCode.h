#pragma once

#include "Dice.h"

namespace heddle::test {

/// Random statements for the thread that owns `cell`, at `x`, `y` and `z`. They stay in bounds and never race, since
/// each array, spelled with `@` before its name, has one use:
///
///   out, prev    one element for each cell, touched only by its owner; they may be one array
///   rows, old    `pitch` elements for each cell, likewise
///   a, keys      read anywhere; `a` has two more elements than there are cells
///   b, c, w      read anywhere: nx by m, m by ny, and `pitch` elements
///   bins         a small table, changed only by one kind of integer atomic
///
/// `REAL` stands for the floating-point type, and `$` for the kernel's number.
class RandomCode {
public:
    explicit RandomCode(Dice& dice);

    /// Each line ends with a newline, and is not indented.
    std::string statements(int count);
    /// A loop along the thread's row, whose iterations are often independent.
    std::string rowLoop();
    /// Sums and floating-point atomics that are never rounded, so that their order does not matter.
    std::string exactSums();
    std::string real(int depth = 2);
    /// A `for` header that runs equally often in all threads. Its counter is in use until endLoop().
    std::string beginUniformLoop();
    void endLoop() { m_counters.pop_back(); }

    std::vector<std::string> locals; ///< the variables of type REAL that may be read and set
    std::vector<std::string> sharedReads; ///< elements of shared memory that no thread is writing
    bool mayReturn = true;

private:
    struct Counter {
        enum class Range : uint8_t { BelowM, BelowNx, BelowFour };
        std::string name;
        Range range = Range::BelowM;
    };

    std::string statement();
    std::string block(int count);
    std::string loop();
    std::string loopHeader(const Counter& counter);
    std::string reduction();
    /// A few lines in one of the many other ways that people write.
    std::string idiom();
    std::string atomic();
    std::string jump();
    std::string rowElement(const std::string& array);
    std::string input();
    std::string integer();
    std::string condition();
    Counter newCounter(bool isUniform);

    Dice& m_dice;
    std::vector<Counter> m_counters;
    std::string m_cell; ///< how `out`'s element is spelled
    std::string m_atomic;
    bool m_areRowsInterleaved;
    bool m_isPlain; ///< without jumps and bare builtins, which would make most rewrites refuse most kernels
    bool m_readsAliases; ///< often, so that a missing test for overlap shows
    int m_depth = 0;
    int m_loopDepth = 0; ///< of loops that a thread may leave on its own
    int m_names = 0;
};

} // namespace heddle::test
