#include "Initialisers.h"

#include "Clang.h"

#include <algorithm>

namespace heddle {

namespace {

CXType withoutExtents(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_ConstantArray ? withoutExtents(clang_getArrayElementType(type)) : type;
}

/// Whether code calls nothing and names only constants.
bool isSelfContained(CXCursor code)
{
    if (code.kind == CXCursor_CallExpr || code.kind == CXCursor_GCCAsmStmt || code.kind == CXCursor_ArraySubscriptExpr
        || clang_getCursorUnaryOperatorKind(code) == CXUnaryOperator_Deref)
        return false;
    if (code.kind == CXCursor_DeclRefExpr) {
        const CXCursor named = clang_getCursorReferenced(code);
        const bool isConstant = clang_isConstQualifiedType(clang_getCursorType(named)) && !isInSystemHeader(named);
        return named.kind != CXCursor_VarDecl || isConstant;
    }
    return std::ranges::all_of(operandsOf(code), isSelfContained);
}

/// An instantiation shows its members only through its template.
std::vector<CXCursor> membersOf(CXType record)
{
    const CXCursor declaration = clang_getTypeDeclaration(record);
    if (record.kind != CXType_Record || isInSystemHeader(declaration))
        return {};
    const std::vector<CXCursor> members = childrenOf(declaration);
    const bool isShown = std::ranges::any_of(members, [](CXCursor member) {
        return clang_isDeclaration(member.kind) || member.kind == CXCursor_CXXBaseSpecifier;
    });
    return isShown ? members : childrenOf(clang_getCursorDefinition(clang_getSpecializedCursorTemplate(declaration)));
}

bool runsCodeUnasked(CXType part)
{
    const auto runsCode = [](CXCursor member) {
        if (!clang_CXXConstructor_isDefaultConstructor(member) || clang_CXXMethod_isDefaulted(member))
            return false;
        const CXCursor definition = clang_getCursorDefinition(member);
        return clang_Cursor_isNull(definition) || !isSelfContained(definition)
            || !std::ranges::all_of(childrenOf(member), isSelfContained);
    };
    return hasHiddenInitialisers(part) || std::ranges::any_of(membersOf(withoutExtents(part)), runsCode);
}

} // namespace

bool hasHiddenInitialisers(CXType type)
{
    const CXType record = withoutExtents(type);
    const std::vector<CXCursor> members = membersOf(record);
    if (members.empty())
        return false;
    const auto hidesCode = [](CXCursor member) {
        if (member.kind != CXCursor_CXXBaseSpecifier)
            return member.kind == CXCursor_FieldDecl && !isSelfContained(member);
        const CXType base = clang_getCanonicalType(clang_getCursorType(member));
        return base.kind != CXType_Record || runsCodeUnasked(base);
    };
    return std::ranges::any_of(members, hidesCode) || std::ranges::any_of(fieldsOf(record), [](CXCursor field) {
               return runsCodeUnasked(clang_getCursorType(field));
           });
}

bool hidesCodeWhenListed(CXType type)
{
    return clang_getCanonicalType(type).kind == CXType_ConstantArray ? runsCodeUnasked(type)
                                                                     : hasHiddenInitialisers(type);
}

} // namespace heddle
