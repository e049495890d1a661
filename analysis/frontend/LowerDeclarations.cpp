#include "Intrinsics.h"
#include "LaunchBounds.h"
#include "Lowering.h"
#include "UnseenCode.h"

#include <algorithm>

namespace heddle {

namespace {

Type::Kind kindOf(CXType type)
{
    if (type.kind == CXType_Void || type.kind == CXType_Bool)
        return type.kind == CXType_Void ? Type::Kind::Void : Type::Kind::Bool;
    if (type.kind == CXType_Enum
        || (type.kind > CXType_Bool && type.kind < CXType_Int128 && type.kind != CXType_UInt128))
        return Type::Kind::Integer;
    switch (type.kind) {
    case CXType_Float:
    case CXType_Double:
        return Type::Kind::Floating;
    case CXType_Pointer:
    case CXType_NullPtr:
        return Type::Kind::Pointer;
    case CXType_LValueReference:
    case CXType_RValueReference:
        return Type::Kind::Reference;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return Type::Kind::Array;
    case CXType_Record:
        return Type::Kind::Record;
    default:
        return Type::Kind::Other;
    }
}

bool runsOnDevice(CXCursor function)
{
    return hasChild(function, CXCursor_CUDAGlobalAttr) || hasChild(function, CXCursor_CUDADeviceAttr);
}

bool isReadOnly(const Type& type)
{
    return !type.isVolatile && (type.isConst || (type.kind == Type::Kind::Array && isReadOnly(*type.element)));
}

/// libclang shows an array where a parameter is written as one, and where `auto` copies such a parameter.
bool isPointerInTruth(CXCursor declaration, const Type& type)
{
    if (type.kind != Type::Kind::Array)
        return false;
    const CXCursorKind initialiser = clang_Cursor_getVarDeclInitializer(declaration).kind;
    return declaration.kind == CXCursor_ParmDecl
        || (type.element->kind != Type::Kind::Record
            && (initialiser == CXCursor_UnexposedExpr || initialiser == CXCursor_BinaryOperator));
}

Variable::Storage storageOf(CXCursor declaration, const Type& type, bool isInDeviceCode)
{
    if (declaration.kind == CXCursor_ParmDecl)
        return Variable::Storage::Parameter;
    if (hasChild(declaration, CXCursor_CUDASharedAttr))
        return Variable::Storage::Shared;
    if (hasChild(declaration, CXCursor_CUDAConstantAttr))
        return Variable::Storage::Constant;
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1)
        return Variable::Storage::Local;
    if (isInDeviceCode && isReadOnly(type))
        return Variable::Storage::Constant;
    return isInDeviceCode || hasChild(declaration, CXCursor_CUDADeviceAttr) ? Variable::Storage::Global
                                                                            : Variable::Storage::Host;
}

std::string headerOf(CXCursor declaration)
{
    CXFile file = nullptr;
    clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, nullptr, nullptr, nullptr);
    return file ? toString(clang_getFileName(file)) : "";
}

CXCursor definitionOf(CXCursor declaration)
{
    const CXCursor definition = clang_getCursorDefinition(declaration);
    return clang_Cursor_isNull(definition) ? declaration : definition;
}

} // namespace

Lowering::Lowering(SourceMap& sources, const Macros& macros, Program& program)
    : m_sources(sources)
    , m_macros(macros)
    , m_program(program)
{
}

void Lowering::lowerFunctions(const std::vector<CXCursor>& definitions)
{
    for (const CXCursor definition : definitions)
        functionFor(definition);
    for (; !m_pendingBodies.empty(); m_pendingBodies.pop_front())
        lowerBody(m_pendingBodies.front().first, *m_pendingBodies.front().second);

    const auto position = [&](const SourceRange& range) {
        return std::pair(range.file == &m_program.mainFile(), range.begin);
    };
    std::ranges::stable_sort(m_program.kernels, {}, [&](const Function* kernel) { return position(kernel->range); });
    std::ranges::stable_sort(m_program.sites, {}, [&](const LaunchSite& site) { return position(site.launch->range); });
    noteUnusedTemplates();
}

void Lowering::noteUnusedTemplates()
{
    for (const Outline::Declaration& declaration : m_program.outline.declarations) {
        const std::string_view head = declaration.range.text().substr(0, declaration.range.text().find('{'));
        const std::string& name = declaration.names.front();
        if (head.starts_with("template") && head.contains("__global__") && declaration.range.text().ends_with('}')
            && !std::ranges::contains(m_program.kernels, name, &Function::name))
            m_program.notes.push_back(
                {declaration.range, "'" + name + "' is a template that this file never launches"});
    }
}

const Type* Lowering::typeFor(CXType written)
{
    const CXType canonical = clang_getCanonicalType(written);
    const Type*& known = m_types[canonical.data[0]];
    if (known)
        return known;
    Type& type = m_program.types.emplace_back();
    known = &type;
    type.kind = kindOf(canonical);
    type.bytes = type.kind == Type::Kind::Other ? 0 : std::max<int64_t>(clang_Type_getSizeOf(canonical), 0);
    type.isConst = clang_isConstQualifiedType(canonical);
    type.isVolatile = clang_isVolatileQualifiedType(canonical);
    type.isRestrict = clang_isRestrictQualifiedType(canonical);
    type.spelling =
        canonical.kind == CXType_Invalid ? "" : toString(clang_getTypeSpelling(clang_getUnqualifiedType(canonical)));
    const CXType underlying = canonical.kind == CXType_Enum
        ? clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(canonical)))
        : canonical;
    type.isSigned = underlying.kind >= CXType_Char_S && underlying.kind <= CXType_Double;

    if (type.kind == Type::Kind::Array)
        type.element = typeFor(clang_getArrayElementType(canonical));
    else if (type.isPointer() || type.kind == Type::Kind::Reference)
        type.element = canonical.kind == CXType_NullPtr ? types::none() : typeFor(clang_getPointeeType(canonical));
    else if (type.kind == Type::Kind::Record)
        describeRecord(canonical, type);
    return &type;
}

void Lowering::describeRecord(CXType clangType, Type& type)
{
    if (type.bytes == 0)
        return;
    type.alignment = clang_Type_getAlignOf(clangType);
    for (const CXCursor field : fieldsOf(clangType)) {
        const Type* fieldType = typeOf(field);
        type.runsCodeOnCopy = type.runsCodeOnCopy || fieldType->runsCodeOnCopy;
        if (clang_Cursor_isBitField(field))
            continue;
        const bool isAnonymous =
            clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(clang_getCursorType(field)));
        type.fields.push_back({isAnonymous ? "" : nameOf(field), clang_Cursor_getOffsetOfField(field) / 8, fieldType,
                               clang_getCXXAccessSpecifier(field) == CX_CXXPublic});
    }
    // An instantiation shows its members only through its template.
    const CXCursor record = clang_getTypeDeclaration(clangType);
    for (const CXCursor owner : {record, clang_getSpecializedCursorTemplate(record)}) {
        for (const CXCursor member : childrenOf(owner)) {
            const bool isSpecial = member.kind == CXCursor_Destructor || clang_CXXConstructor_isCopyConstructor(member);
            const bool inherits = member.kind == CXCursor_CXXBaseSpecifier && typeOf(member)->runsCodeOnCopy;
            if (inherits || (isSpecial && !clang_CXXMethod_isDefaulted(member)))
                type.runsCodeOnCopy = true;
        }
    }
}

const Type* Lowering::decayed(const Type& array)
{
    // A canonical array carries the qualifiers of its elements.
    Type& element = m_program.types.emplace_back(*array.element);
    element.isConst = element.isConst || array.isConst;
    element.isVolatile = element.isVolatile || array.isVolatile;
    std::string spelling = (element.isConst ? "const " : "") + element.spelling;
    if (element.kind == Type::Kind::Array)
        spelling.insert(std::min(spelling.find('['), spelling.size()), " (*)");
    else
        spelling += " *";
    return &m_program.types.emplace_back(
        Type{.kind = Type::Kind::Pointer, .bytes = sizeof(void*), .element = &element, .spelling = spelling});
}

VariablePtr Lowering::variableFor(CXCursor declaration, CXCursor written)
{
    VariablePtr& known = m_variables[clang_getCanonicalCursor(declaration)];
    if (known)
        return known;
    const CXCursor owner = clang_getCursorSemanticParent(declaration);
    const bool isInDeviceCode = isFunction(owner) && runsOnDevice(owner);
    Variable variable{.name = nameOf(declaration), .type = typeOf(declaration)};
    variable.storage = storageOf(declaration, *variable.type, isInDeviceCode);
    if (isPointerInTruth(declaration, *variable.type))
        variable.type = decayed(*variable.type);
    if (!isInSystemHeader(declaration)) {
        variable.declaration = m_sources.widened(m_sources.rangeOf(written));
        variable.nameRange = m_sources.nameRangeOf(written);
    }
    if (variable.storage >= Variable::Storage::Constant && !isFunction(owner)) {
        variable.symbol = toString(clang_Cursor_getMangling(declaration));
        variable.qualifiedName = scopeOf(declaration) + variable.name;
    }
    return known = std::make_shared<const Variable>(std::move(variable));
}

const Function* Lowering::functionFor(CXCursor declaration)
{
    const Function*& known = m_functions[clang_getCanonicalCursor(declaration)];
    if (known)
        return known;
    Function& function = m_program.functions.emplace_back();
    known = &function;

    const CXCursor definition = definitionOf(declaration);
    function.name = nameOf(definition);
    function.scope = scopeOf(definition);
    function.returnType = typeFor(clang_getCursorResultType(definition));
    function.isConstructor = definition.kind == CXCursor_Constructor;
    function.isMethod = definition.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(definition);
    describeParameters(definition, function);

    // The compiler declares its built-in functions at their first use.
    const bool isBuiltIn = function.name.starts_with("__") && !clang_isCursorDefinition(definition);
    if (isInSystemHeader(definition) || isBuiltIn) {
        function.intrinsic = classifyIntrinsic(function.name, isInSystemHeader(definition) ? headerOf(definition) : "");
        return &function;
    }
    function.isKernel = hasChild(definition, CXCursor_CUDAGlobalAttr);
    if (function.isKernel)
        function.symbol = toString(clang_Cursor_getMangling(definition));
    m_program.hasMain = m_program.hasMain || function.qualifiedName() == "main";
    describeText(definition, function);
    if (clang_isCursorDefinition(definition) && !clang_CXXMethod_isVirtual(definition))
        m_pendingBodies.emplace_back(definition, &function);
    return &function;
}

void Lowering::describeParameters(CXCursor definition, Function& function)
{
    // An instantiation that was asked for before its template's definition has the prototype's parameters.
    const CXCursor pattern = definitionOf(clang_getSpecializedCursorTemplate(definition));
    std::vector<CXCursor> written;
    if (!isInSystemHeader(definition)
        && clang_equalLocations(clang_getCursorLocation(pattern), clang_getCursorLocation(definition))) {
        std::ranges::copy_if(childrenOf(pattern), std::back_inserter(written),
                             [](CXCursor child) { return child.kind == CXCursor_ParmDecl; });
    }
    const int count = clang_Cursor_getNumArguments(definition);
    for (int index = 0; index < count; ++index) {
        const CXCursor parameter = clang_Cursor_getArgument(definition, index);
        function.parameters.push_back(
            variableFor(parameter, std::ssize(written) == count ? written[index] : parameter));
    }
}

void Lowering::describeText(CXCursor definition, Function& function)
{
    function.range = m_sources.widened(m_sources.rangeOf(definition));
    function.nameRange = m_sources.nameRangeOf(definition);
    function.firstDeclaration = m_sources.widened(m_sources.rangeOf(clang_getCanonicalCursor(definition)));
    describeTemplate(definition, function);
}

void Lowering::describeTemplate(CXCursor definition, Function& function)
{
    const CXCursor pattern = clang_getSpecializedCursorTemplate(definition);
    if (pattern.kind != CXCursor_FunctionTemplate)
        return;
    function.isTemplate = true;
    function.isSpecialization = function.range.text().starts_with("template");
    if (!function.isSpecialization) {
        const SourceRange whole = m_sources.widened(m_sources.rangeOf(definitionOf(pattern)));
        function.templateHead = {whole.file, whole.begin, function.range.begin};
        function.range = whole;
        function.firstDeclaration = m_sources.widened(m_sources.rangeOf(clang_getCanonicalCursor(pattern)));
    }
    for (const CXCursor parameter : childrenOf(definitionOf(pattern))) {
        if (parameter.kind < CXCursor_TemplateTypeParameter || parameter.kind > CXCursor_TemplateTemplateParameter)
            continue;
        const auto index = unsigned(function.templateArguments.size());
        TemplateArgument argument{.parameter = nameOf(parameter)};
        const CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(definition, index);
        argument.isType = kind == CXTemplateArgumentKind_Type;
        if (argument.isType) {
            const CXType type = clang_getCanonicalType(clang_Cursor_getTemplateArgumentType(definition, index));
            argument.spelling = replacedAll(toString(clang_getTypeSpelling(type)), "(anonymous namespace)::", "");
        } else if (kind == CXTemplateArgumentKind_Integral) {
            const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
            argument.spelling = std::to_string(clang_Cursor_getTemplateArgumentValue(definition, index));
            if (type.kind == CXType_Bool)
                argument.spelling = argument.spelling == "0" ? "false" : "true";
            else if (type.kind == CXType_Enum)
                argument.spelling = typeFor(type)->spelling + "(" + argument.spelling + ")";
        }
        function.templateArguments.push_back(std::move(argument));
    }
}

void Lowering::lowerBody(CXCursor definition, Function& function)
{
    m_current = &function;
    std::vector<NodePtr> statements;
    for (const CXCursor part : operandsOf(definition)) {
        // A constructor's member initialisers run first. What they store is not tracked.
        if (clang_isStatement(part.kind) || function.isConstructor)
            statements.push_back(clang_isStatement(part.kind) ? statement(part) : expression(part));
    }
    if (function.isConstructor)
        function.body = std::make_shared<const Node>(Node{.kind = Node::Kind::Sequence, .children = statements});
    else if (!statements.empty())
        function.body = statements.back();
    function.unseenCode = unseenCodeOf(function, runsOnDevice(definition), m_sources, m_macros, m_program.outline);
    if (function.isKernel && function.body)
        describeKernel(function);
}

void Lowering::describeKernel(Function& kernel)
{
    m_program.kernels.push_back(&kernel);
    const LaunchBounds bounds = launchBoundsOf(kernel, m_sources, m_macros, m_program.outline);
    kernel.launchBounds = bounds.range;
    if (!kernel.unseenCode && !bounds.isRemovable)
        kernel.unseenCode = bounds.range;
    for (const VariablePtr& parameter : kernel.parameters) {
        if (!kernel.unseenCode && !kernel.range.contains(parameter->declaration))
            kernel.unseenCode = parameter->declaration;
    }
}

} // namespace heddle
