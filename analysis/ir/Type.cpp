#include "Type.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr int64_t maxListedElements = 256;

void listScalars(const Field& part, std::vector<Field>& scalars)
{
    const Type& type = *part.type;
    if (type.isScalar()) {
        scalars.push_back(part);
    } else if (type.kind == Type::Kind::Array && type.element->bytes > 0) {
        const int64_t stride = type.element->bytes;
        for (int64_t index = 0; index < std::min(type.bytes / stride, maxListedElements); ++index) {
            const std::string path = part.name + "[" + std::to_string(index) + "]";
            listScalars({path, part.offset + index * stride, type.element, part.isNameable}, scalars);
        }
    }
    for (const Field& field : type.fields) {
        const std::string path = field.name.empty() ? part.name : part.name + "." + field.name;
        listScalars({path, part.offset + field.offset, field.type, part.isNameable && field.isNameable}, scalars);
    }
}

} // namespace

std::vector<Field> scalarsOf(const Type& type)
{
    std::vector<Field> scalars;
    listScalars({.type = &type}, scalars);
    return scalars;
}

const Type* types::none()
{
    static const Type type{.kind = Type::Kind::Void, .spelling = "void"};
    return &type;
}

const Type* types::boolean()
{
    static const Type type{.kind = Type::Kind::Bool, .bytes = 1, .spelling = "bool"};
    return &type;
}

const Type* types::int32()
{
    static const Type type{.kind = Type::Kind::Integer, .bytes = 4, .isSigned = true, .spelling = "int"};
    return &type;
}

const Type* types::uint32()
{
    static const Type type{.kind = Type::Kind::Integer, .bytes = 4, .spelling = "unsigned"};
    return &type;
}

const Type* types::int64()
{
    static const Type type{.kind = Type::Kind::Integer, .bytes = 8, .isSigned = true, .spelling = "long long"};
    return &type;
}

const Type* types::uint64()
{
    static const Type type{.kind = Type::Kind::Integer, .bytes = 8, .spelling = "size_t"};
    return &type;
}

const Type* types::dim3()
{
    static const Type type{.kind = Type::Kind::Record,
                           .bytes = 12,
                           .fields = {{"x", 0, uint32()}, {"y", 4, uint32()}, {"z", 8, uint32()}},
                           .spelling = "dim3"};
    return &type;
}

} // namespace heddle
