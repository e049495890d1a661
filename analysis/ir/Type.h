#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle {

struct Type;

struct Field {
    std::string name;
    int64_t offset = 0;
    const Type* type = nullptr;
    bool isNameable = true; ///< code outside the class may spell it
};

/// A type with its typedefs resolved. Enumerations are integers.
struct Type {
    enum class Kind : uint8_t { Void, Bool, Integer, Floating, Pointer, Reference, Array, Record, Other };

    Kind kind = Kind::Other;
    int64_t bytes = 0; ///< 0 where the type is incomplete
    bool isSigned = false;
    bool isConst = false;
    bool isVolatile = false;
    bool isRestrict = false;
    bool runsCodeOnCopy = false; ///< a record with a copy constructor or destructor of its own
    const Type* element = nullptr; ///< of a pointer, reference or array
    std::vector<Field> fields;
    std::string spelling; ///< without top-level qualifiers
    int64_t alignment = 0; ///< of a complete record, in bytes

    bool isIntegral() const { return kind == Kind::Integer || kind == Kind::Bool; }
    bool isFloating() const { return kind == Kind::Floating; }
    bool isArithmetic() const { return isIntegral() || isFloating(); }
    bool isPointer() const { return kind == Kind::Pointer; }
    bool isScalar() const { return isArithmetic() || isPointer(); }
};

/// Every scalar inside `type`, with its path (`.a.b[1]`) and offset. Long arrays give their first elements only.
std::vector<Field> scalarsOf(const Type& type);

/// Types for nodes that rewrites make.
namespace types {
const Type* none();
const Type* boolean();
const Type* int32();
const Type* uint32();
const Type* int64();
const Type* uint64();
const Type* dim3();
} // namespace types

} // namespace heddle
