#pragma once

#include <string>
#include <utility>
#include <variant>

namespace heddle {

/// Why something could not be done, in words for the user.
struct Error {
    std::string message;
};

/// A value, or the expected failure that took its place.
template <class Value, class Failure = Error>
class [[nodiscard]] Result {
public:
    Result(Value value)
        : m_state(std::in_place_index<0>, std::move(value))
    {
    }
    Result(Failure failure)
        : m_state(std::in_place_index<1>, std::move(failure))
    {
    }

    explicit operator bool() const { return m_state.index() == 0; }
    Value& operator*() { return std::get<0>(m_state); }
    const Value& operator*() const { return std::get<0>(m_state); }
    Value* operator->() { return &**this; }
    const Value* operator->() const { return &**this; }
    const Failure& error() const { return std::get<1>(m_state); }

private:
    std::variant<Value, Failure> m_state;
};

/// The value of an action that gives nothing back.
struct Done { };
using Status = Result<Done>;

} // namespace heddle
