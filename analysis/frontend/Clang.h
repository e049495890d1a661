#pragma once

#include <clang-c/Index.h>
#include <string>
#include <unordered_map>
#include <vector>

namespace heddle {

std::string toString(CXString string);
std::string nameOf(CXCursor cursor);
std::vector<CXCursor> childrenOf(CXCursor cursor);
/// The children that are expressions or statements, without type references and attributes.
std::vector<CXCursor> operandsOf(CXCursor cursor);
std::vector<CXCursor> fieldsOf(CXType record);
bool hasChild(CXCursor cursor, CXCursorKind kind);
bool isFunction(CXCursor cursor);
bool isRecord(CXCursor cursor);
bool isInSystemHeader(CXCursor cursor);
/// The named namespaces and classes around a declaration, as `a::b::`.
std::string scopeOf(CXCursor declaration);

struct CursorTraits {
    size_t operator()(const CXCursor& cursor) const { return clang_hashCursor(cursor); }
    bool operator()(const CXCursor& one, const CXCursor& other) const { return clang_equalCursors(one, other); }
};

template <class Value>
using CursorMap = std::unordered_map<CXCursor, Value, CursorTraits, CursorTraits>;

} // namespace heddle
