#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <optional>
#include <sstream>

namespace heddle {

template <class Value>
std::string toBytes(const Value& value)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(value);
    return std::move(stream).str();
}

/// Gives nothing for bytes that are cut off or damaged.
template <class Value>
std::optional<Value> fromBytes(std::string bytes)
{
    std::istringstream stream(std::move(bytes));
    try {
        Value value;
        cereal::BinaryInputArchive{stream}(value);
        return value;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace heddle
