#include "Initialisers.h"
#include "Lowering.h"
#include "MacroLiterals.h"
#include "OtherDefinitions.h"
#include "Spelling.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

bool readValue(CXCursor cursor, Node& node)
{
    CXEvalResult result = node.type->isArithmetic() ? clang_Cursor_Evaluate(cursor) : nullptr;
    if (!result)
        return false;
    const CXEvalResultKind kind = clang_EvalResult_getKind(result);
    if (kind == CXEval_Int)
        node.integer = clang_EvalResult_getAsLongLong(result);
    else if (kind == CXEval_Float)
        node.real = clang_EvalResult_getAsDouble(result);
    clang_EvalResult_dispose(result);
    return kind == (node.type->isFloating() ? CXEval_Float : CXEval_Int);
}

NodePtr implicitThis()
{
    static const Type pointer{.kind = Type::Kind::Pointer, .bytes = sizeof(void*), .element = types::none()};
    return std::make_shared<const Node>(Node{.kind = Kind::This, .type = &pointer});
}

NodePtr asRead(const NodePtr& value)
{
    if (!unwrapped(value)->is(Kind::Variable))
        return value;
    auto read = std::make_shared<Node>(*value);
    if (value->is(Kind::Variable))
        read->isRead = true;
    else
        read->children = {asRead(value->child(0))};
    return read;
}

/// libclang shows what is computed from a parameter in array syntax as an array too.
const Type* trueTypeOf(const Node& node)
{
    const bool passesPointerOn = node.is(Kind::Paren) || node.is(Kind::Binary) || node.is(Kind::Assign)
        || node.is(Kind::Conditional) || assignedVariable(node);
    if (node.type->kind != Type::Kind::Array || !passesPointerOn)
        return node.type;
    const auto pointer = std::find_if(node.children.rbegin(), node.children.rend(),
                                      [](const NodePtr& child) { return child->type->isPointer(); });
    return pointer == node.children.rend() ? node.type : (*pointer)->type;
}

/// libclang leaves out the access to an anonymous struct or union, so its members count from the class around it.
int64_t offsetOf(CXCursor field)
{
    CXCursor owner = clang_getCursorSemanticParent(field);
    if (!clang_Cursor_isAnonymousRecordDecl(owner))
        return clang_Cursor_getOffsetOfField(field) / 8;
    while (clang_Cursor_isAnonymousRecordDecl(owner) && isRecord(clang_getCursorSemanticParent(owner)))
        owner = clang_getCursorSemanticParent(owner);
    return clang_Type_getOffsetOf(clang_getCursorType(owner), nameOf(field).c_str()) / 8;
}

bool isCopy(CXCursor method)
{
    return clang_CXXConstructor_isCopyConstructor(method) || clang_CXXConstructor_isMoveConstructor(method)
        || clang_CXXMethod_isCopyAssignmentOperator(method) || clang_CXXMethod_isMoveAssignmentOperator(method);
}

} // namespace

NodePtr Lowering::finish(Node node, CXCursor cursor)
{
    node.id = ++m_nodeCount;
    if (!node.range)
        node.range = m_sources.rangeOf(cursor);
    if (clang_isExpression(cursor.kind) && !node.isStatement() && node.type == types::none())
        node.type = typeOf(cursor);
    node.type = trueTypeOf(node);
    settleSpelling(node, m_sources, m_macros);
    return std::make_shared<const Node>(std::move(node));
}

NodePtr Lowering::opaque(CXCursor cursor, std::string what)
{
    Node node{.kind = Kind::Opaque, .text = std::move(what)};
    for (const CXCursor child : childrenOf(cursor)) {
        if (child.kind == CXCursor_VarDecl)
            node.children.push_back(declaration(child));
        else if (clang_isExpression(child.kind) || clang_isStatement(child.kind))
            node.children.push_back(clang_isExpression(child.kind) ? expression(child) : statement(child));
    }
    return clang_isStatement(cursor.kind) ? finishStatement(std::move(node), cursor) : finish(std::move(node), cursor);
}

NodePtr Lowering::operation(CXCursor cursor, Kind kind, std::string text)
{
    Node node{.kind = kind, .text = std::move(text)};
    for (const CXCursor operand : operandsOf(cursor))
        node.children.push_back(expression(operand));
    if (kind == Kind::Cast && node.children.size() > 1) // the others are sizes inside the type's name
        node.children.erase(node.children.begin(), node.children.end() - 1);
    if (kind == Kind::Index && !node.child(0)->type->isPointer())
        return opaque(cursor, "an index written before its array");
    return finish(std::move(node), cursor);
}

NodePtr Lowering::compileTimeValue(CXCursor cursor, Kind kind, std::string text)
{
    Node node{.kind = kind, .type = typeOf(cursor), .text = std::move(text)};
    return readValue(cursor, node) ? finish(std::move(node), cursor) : opaque(cursor, "this expression");
}

NodePtr Lowering::literal(CXCursor cursor)
{
    Node node{.kind = Kind::Literal, .type = typeOf(cursor), .text = m_sources.literalAt(cursor), .id = ++m_nodeCount};
    if (!readValue(cursor, node))
        return opaque(cursor, "this expression");
    keepMacroSymbolic(node, cursor, m_sources, m_macros);
    return finish(std::move(node), cursor);
}

NodePtr Lowering::lowerExpression(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
        return literal(cursor);
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
        return finish({.kind = Kind::Literal, .text = "nullptr"}, cursor);
    case CXCursor_StringLiteral:
        return finish({.kind = Kind::Literal, .text = nameOf(cursor)}, cursor);
    case CXCursor_UnaryExpr:
        return compileTimeValue(cursor, Kind::Constant, std::string(m_sources.rangeOf(cursor).text()));
    case CXCursor_DeclRefExpr:
        return reference(cursor);
    case CXCursor_MemberRefExpr:
        return member(cursor);
    case CXCursor_CXXThisExpr:
        return finish({.kind = Kind::This}, cursor);
    case CXCursor_ParenExpr:
        return operation(cursor, Kind::Paren, "");
    case CXCursor_ArraySubscriptExpr:
        return operation(cursor, Kind::Index, "");
    case CXCursor_ConditionalOperator:
        return operation(cursor, Kind::Conditional, "");
    case CXCursor_UnaryOperator: {
        const CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
        if (kind == CXUnaryOperator_Extension)
            return expression(operandsOf(cursor).front());
        const bool isPostfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
        return operation(cursor, isPostfix ? Kind::Postfix : Kind::Unary,
                         toString(clang_getUnaryOperatorKindSpelling(kind)));
    }
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: {
        const CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
        const bool assigns = kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign;
        return operation(cursor, assigns ? Kind::Assign : Kind::Binary,
                         toString(clang_getBinaryOperatorKindSpelling(kind)));
    }
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
        return operation(cursor, Kind::Cast, typeOf(cursor)->spelling);
    case CXCursor_InitListExpr:
    case CXCursor_CompoundLiteralExpr:
        if (hidesCodeWhenListed(clang_getCursorType(cursor)))
            return opaque(cursor, "the initialiser of a member");
        return operation(cursor, Kind::Aggregate, "");
    case CXCursor_CallExpr:
        return call(cursor);
    case CXCursor_UnexposedExpr:
        return implicitConversion(cursor);
    case CXCursor_LambdaExpr:
        return opaque(cursor, "a lambda");
    default:
        return opaque(cursor, "this expression");
    }
}

NodePtr Lowering::implicitConversion(CXCursor cursor)
{
    const std::vector<CXCursor> operands = operandsOf(cursor);
    if (operands.empty()) // a default argument, or a value-initialised number
        return compileTimeValue(cursor, Kind::Literal, "");
    if (operands.size() != 1 || !clang_isExpression(operands.front().kind))
        return opaque(cursor, "this expression");

    NodePtr value = asRead(expression(operands.front()));
    const Type* type = typeOf(cursor);
    if (type->spelling == value->type->spelling || (type->kind == Type::Kind::Array && value->type->isPointer()))
        return value;
    return finish({.kind = Kind::Cast, .type = type, .children = {value}}, cursor);
}

NodePtr Lowering::reference(CXCursor cursor)
{
    const CXCursor declaration = clang_getCursorReferenced(cursor);
    const SourceRange range = m_sources.rangeOf(cursor);
    const bool isSpelled = range && m_sources.invocationAt(range.file, range.begin).begin != range.begin;
    const std::string name = isSpelled ? std::string(range.text()) : nameOf(cursor);

    if (isFunction(declaration)) {
        const Function* function = functionFor(declaration);
        if (function->isKernel)
            m_program.kernelsUsedByAddress.insert(function);
        return finish({.kind = Kind::Opaque, .text = "a function's address"}, cursor);
    }
    if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl)
        return compileTimeValue(cursor, Kind::Constant, name); // an enumerator or a template parameter
    if (typeOf(cursor)->spelling.starts_with("__cuda_builtin_"))
        return finish({.kind = Kind::Builtin, .text = nameOf(cursor), .integer = -1}, cursor);

    Node constant{.kind = Kind::Constant, .type = typeOf(cursor), .text = name};
    const bool isFixed =
        clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 && constant.type->isConst && !constant.type->isVolatile;
    if (isFixed && readValue(cursor, constant))
        return finish(std::move(constant), cursor);
    const VariablePtr variable = variableFor(declaration);
    const bool isArrayParameter = variable->type->isPointer() && !constant.type->isPointer();
    return finish({.kind = Kind::Variable,
                   .type = isArrayParameter ? variable->type : constant.type,
                   .text = variable->name,
                   .variable = variable},
                  cursor);
}

NodePtr Lowering::member(CXCursor cursor)
{
    const CXCursor field = clang_getCursorReferenced(cursor);
    if (field.kind != CXCursor_FieldDecl)
        return compileTimeValue(cursor, Kind::Constant, std::string(m_sources.rangeOf(cursor).text()));

    if (clang_Cursor_isBitField(field))
        return opaque(cursor, "a bit-field");

    const std::vector<CXCursor> operands = operandsOf(cursor);
    const std::string name = nameOf(field);
    const NodePtr object = operands.empty() ? implicitThis() : expression(operands.front());
    if (unwrapped(object)->is(Kind::Builtin))
        return finish({.kind = Kind::Builtin, .text = unwrapped(object)->text, .integer = name[0] - 'x'}, cursor);
    const bool isReference = typeOf(field)->kind == Type::Kind::Reference;
    const int64_t offset = isReference ? -1 : std::max<int64_t>(offsetOf(field), 0);
    return finish({.kind = Kind::Member, .text = name, .children = {object}, .integer = offset}, cursor);
}

NodePtr Lowering::call(CXCursor cursor)
{
    const CXCursor declaration = clang_getCursorReferenced(cursor);
    if (!isFunction(declaration))
        return opaque(cursor, "a call through a pointer");
    const Function* callee = functionFor(declaration);
    const std::vector<CXCursor> operands = operandsOf(cursor);
    if (operands.size() > 1 && operands[1].kind == CXCursor_CallExpr
        && nameOf(operands[1]) == "__cudaPushCallConfiguration")
        return launch(cursor, operands[1], callee);

    Node node{.kind = Kind::Call, .text = callee->name, .callee = callee};
    if (callee->name.starts_with("__assert")) // Its arguments are the texts of a message.
        return finish(std::move(node), cursor);
    const int count = clang_Cursor_getNumArguments(cursor);
    if (callee->isMethod && !callee->isConstructor && size_t(count) == callee->parameters.size()) {
        const std::vector<CXCursor> object = operandsOf(operands.front());
        node.children.push_back(object.empty() ? implicitThis() : expression(object.front()));
    }
    for (int index = 0; index < count; ++index)
        node.children.push_back(argument(clang_Cursor_getArgument(cursor, index), *callee));

    if (callee->isConstructor && !isCopy(declaration) && callee->intrinsic == Intrinsic::None
        && (hasHiddenInitialisers(clang_getCursorType(cursor)) || otherDefinitionOfClass(callee->name, m_macros)))
        return finish({.kind = Kind::Opaque, .text = "the initialiser of a member", .children = node.children}, cursor);
    const bool isImplicit = clang_CXXMethod_isDefaulted(declaration) && !typeOf(cursor)->runsCodeOnCopy;
    if (isImplicit && isCopy(declaration) && callee->isConstructor)
        return node.child(0);
    if (isImplicit && isCopy(declaration) && node.children.size() == 2)
        node = {.kind = Kind::Assign, .text = "=", .children = node.children};
    else if (callee->isConstructor && (isImplicit || callee->name == "dim3"))
        node = {.kind = Kind::Aggregate, .children = node.children};
    return finish(std::move(node), cursor);
}

NodePtr Lowering::argument(CXCursor cursor, const Function& callee)
{
    NodePtr value = expression(cursor);
    if (callee.intrinsic != Intrinsic::None || !value->is(Kind::Literal) || value->range)
        return value;
    // A default argument shows only its value, which a macro may have given.
    auto constant = std::make_shared<Node>(*value);
    constant->kind = Kind::Constant;
    constant->identity = fmt::format("default#{}", value->id);
    return constant;
}

NodePtr Lowering::launch(CXCursor cursor, CXCursor configuration, const Function* kernel)
{
    Node node{.kind = Kind::Launch, .text = kernel->name, .callee = kernel};
    for (unsigned index = 0; index < 4; ++index) {
        const CXCursor setting = clang_Cursor_getArgument(configuration, index);
        node.children.push_back(m_sources.rangeOf(setting) ? expression(setting) : nullptr);
    }
    for (int index = 0; index < clang_Cursor_getNumArguments(cursor); ++index)
        node.children.push_back(expression(clang_Cursor_getArgument(cursor, index)));

    CXCursor name = operandsOf(cursor).front();
    while (name.kind == CXCursor_UnexposedExpr && !operandsOf(name).empty())
        name = operandsOf(name).front();
    LaunchSite site{finish(std::move(node), cursor), kernel, m_current};
    if (name.kind == CXCursor_DeclRefExpr && site.launch->hasText)
        site.nameRange = m_sources.nameRangeOf(name);
    if (!clang_isCursorDefinition(clang_getCursorDefinition(clang_getCursorReferenced(cursor))) || !kernel->isKernel)
        m_program.notes.push_back(
            {site.launch->range, "'" + kernel->name + "' is defined outside this file's sources"});
    else
        m_program.sites.push_back(site);
    return site.launch;
}

} // namespace heddle
