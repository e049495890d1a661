#include "Clang.h"

#include <algorithm>

namespace heddle {

std::string toString(CXString string)
{
    const char* characters = clang_getCString(string);
    std::string result = characters ? characters : "";
    clang_disposeString(string);
    return result;
}

std::string nameOf(CXCursor cursor)
{
    return toString(clang_getCursorSpelling(cursor));
}

std::vector<CXCursor> childrenOf(CXCursor cursor)
{
    std::vector<CXCursor> children;
    const auto collect = [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
    };
    clang_visitChildren(cursor, collect, &children);
    return children;
}

std::vector<CXCursor> operandsOf(CXCursor cursor)
{
    std::vector<CXCursor> children = childrenOf(cursor);
    std::erase_if(children,
                  [](CXCursor child) { return !clang_isExpression(child.kind) && !clang_isStatement(child.kind); });
    return children;
}

std::vector<CXCursor> fieldsOf(CXType record)
{
    std::vector<CXCursor> fields;
    const auto collect = [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
    };
    clang_Type_visitFields(record, collect, &fields);
    return fields;
}

bool hasChild(CXCursor cursor, CXCursorKind kind)
{
    return std::ranges::contains(childrenOf(cursor), kind, &CXCursor::kind);
}

bool isFunction(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod
        || cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor
        || cursor.kind == CXCursor_ConversionFunction;
}

bool isRecord(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_UnionDecl;
}

bool isInSystemHeader(CXCursor cursor)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

std::string scopeOf(CXCursor declaration)
{
    const CXCursor parent = clang_getCursorSemanticParent(declaration);
    if (!clang_isDeclaration(parent.kind))
        return {};
    const bool isNamed = (parent.kind == CXCursor_Namespace || isRecord(parent)) && !clang_Cursor_isAnonymous(parent);
    return scopeOf(parent) + (isNamed ? nameOf(parent) + "::" : "");
}

} // namespace heddle
