#include "tests/support/cpu/runtime/Fiber.h"

#include <boost/context/protected_fixedsize_stack.hpp>
#include <sanitizer/common_interface_defs.h>

namespace heddle::cpu {

namespace context = boost::context;

Fiber::Fiber(void (*function)())
{
    // As much local memory as a GPU thread may have. Only the pages that are touched cost anything.
    context::protected_fixedsize_stack allocator(std::size_t(512) * 1024);
    const context::stack_context stack = allocator.allocate();
    m_ownStack = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    m_own = context::fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack), allocator,
                           [this, function](context::fiber&& main) {
                               __sanitizer_finish_switch_fiber(nullptr, &m_mainStack.bottom, &m_mainStack.bytes);
                               m_main = std::move(main);
                               function();
                               return std::move(m_main);
                           });
}

void Fiber::resume()
{
    void* fakeStack = nullptr;
    __sanitizer_start_switch_fiber(&fakeStack, m_ownStack.bottom, m_ownStack.bytes);
    m_own = std::move(m_own).resume();
    __sanitizer_finish_switch_fiber(fakeStack, nullptr, nullptr);
}

void Fiber::suspend()
{
    void* fakeStack = nullptr;
    __sanitizer_start_switch_fiber(&fakeStack, m_mainStack.bottom, m_mainStack.bytes);
    m_main = std::move(m_main).resume();
    __sanitizer_finish_switch_fiber(fakeStack, &m_mainStack.bottom, &m_mainStack.bytes);
}

} // namespace heddle::cpu
