#include "Type.h"

#include <algorithm>

namespace heddle {

namespace {

constexpr int64_t maxListedElements = 256;

void listScalars(const Type& type, const std::string& path, int64_t offset, std::vector<Field>& scalars)
{
    if (type.isScalar()) {
        scalars.push_back({path, offset, &type});
    } else if (type.kind == Type::Kind::Array && type.element->bytes > 0) {
        const int64_t stride = type.element->bytes;
        for (int64_t index = 0; index < std::min(type.bytes / stride, maxListedElements); ++index)
            listScalars(*type.element, path + "[" + std::to_string(index) + "]", offset + index * stride, scalars);
    }
    for (const Field& field : type.fields)
        listScalars(*field.type, field.name.empty() ? path : path + "." + field.name, offset + field.offset, scalars);
}

} // namespace

std::vector<Field> scalarsOf(const Type& type)
{
    std::vector<Field> scalars;
    listScalars(type, "", 0, scalars);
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
