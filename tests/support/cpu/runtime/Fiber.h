#pragma once

#include <boost/context/fiber.hpp>

namespace heddle::cpu {

// A stack of its own for one function that never returns. AddressSanitizer is told of every switch.
// Never destroy one: that would unwind a stack which the sanitizer does not take to be current.
class Fiber {
public:
    explicit Fiber(void (*function)());

    // From the main stack: runs the fiber until it suspends.
    void resume();

    // From inside the fiber.
    void suspend();

private:
    struct Stack {
        const void* bottom = nullptr;
        std::size_t bytes = 0;
    };

    boost::context::fiber m_own;
    boost::context::fiber m_main;
    Stack m_ownStack;
    Stack m_mainStack;
};

} // namespace heddle::cpu
