#include "ReadOutline.h"

#include <algorithm>

namespace heddle {

namespace {

bool isFunctionOrTemplate(CXCursor cursor)
{
    return isFunction(cursor) || cursor.kind == CXCursor_FunctionTemplate;
}

bool hasDeviceAttribute(CXCursor cursor)
{
    return std::ranges::any_of(childrenOf(cursor), [](CXCursor child) {
        return child.kind == CXCursor_CUDADeviceAttr || child.kind == CXCursor_CUDAGlobalAttr
            || child.kind == CXCursor_CUDAConstantAttr || child.kind == CXCursor_CUDASharedAttr;
    });
}

class OutlineReader {
public:
    OutlineReader(SourceMap& sources, Program& program, HeaderOwners& owners)
        : m_sources(sources)
        , m_program(program)
        , m_owners(owners)
    {
    }

    std::vector<CXCursor> read(CXTranslationUnit unit)
    {
        std::vector<CXCursor> declarations;
        for (const CXCursor cursor : childrenOf(clang_getTranslationUnitCursor(unit))) {
            if (isInSystemHeader(cursor))
                continue;
            if (clang_isPreprocessing(cursor.kind))
                readDirective(cursor);
            else
                declarations.push_back(cursor);
        }
        for (const CXCursor cursor : declarations)
            readDeclaration(cursor);

        CXSourceRangeList* skipped = clang_getAllSkippedRanges(unit);
        for (unsigned index = 0; index < skipped->count; ++index) {
            if (!clang_Location_isInSystemHeader(clang_getRangeStart(skipped->ranges[index])))
                m_program.outline.inactive.push_back(m_sources.rangeOf(skipped->ranges[index]));
        }
        clang_disposeSourceRangeList(skipped);

        for (const SourceFile& file : m_program.files) {
            for (const std::string_view word : wordsIn(file.text()))
                m_program.names.emplace(word);
        }
        return std::move(m_definitions);
    }

private:
    void readDirective(CXCursor cursor)
    {
        const SourceRange range = m_sources.rangeOf(cursor);
        if (cursor.kind == CXCursor_MacroDefinition && !range) {
            m_program.names.insert(nameOf(cursor)); // from the command line
        } else if (cursor.kind == CXCursor_MacroDefinition) {
            m_program.outline.macros.emplace(nameOf(cursor), range);
        } else if (cursor.kind == CXCursor_MacroExpansion && range) {
            m_sources.addInvocation(range);
        } else if (cursor.kind == CXCursor_InclusionDirective && range) {
            CXFile file = clang_getIncludedFile(cursor);
            const bool isUsers = file && isUserHeader(clang_Cursor_getTranslationUnit(cursor), file);
            m_program.outline.includes.push_back({range, nameOf(cursor), isUsers ? m_sources.fileFor(file) : nullptr});
        }
    }

    bool isUserHeader(CXTranslationUnit unit, CXFile file)
    {
        const auto [owner, isNew] = m_owners.try_emplace(toString(clang_getFileName(file)));
        if (isNew)
            owner->second = !clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0));
        return owner->second;
    }

    void readDeclaration(CXCursor cursor)
    {
        const SourceRange range = m_sources.widened(m_sources.rangeOf(cursor));
        if (!range || !clang_isDeclaration(cursor.kind))
            return;
        if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec) {
            if (cursor.kind == CXCursor_Namespace)
                readNamespaceBraces(range);
            m_program.outline.scopes.push_back(range);
            for (const CXCursor child : childrenOf(cursor))
                readDeclaration(child);
            return;
        }
        Outline::Declaration declaration{.range = range, .names = {nameOf(cursor)}, .isForDevice = true};
        if (isFunctionOrTemplate(cursor)) {
            declaration.isForDevice = isDeviceFunction(cursor);
            declaration.isFoundWithoutName = declaration.names.front().starts_with("operator");
        } else if (cursor.kind == CXCursor_VarDecl) {
            const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
            const bool isLibraryObject = toString(clang_getTypeSpelling(type)).contains("std::");
            declaration.isForDevice =
                hasDeviceAttribute(cursor) || (clang_isConstQualifiedType(type) && !isLibraryObject);
        } else if (cursor.kind == CXCursor_UsingDirective) {
            declaration.isFoundWithoutName = true;
            declaration.isForDevice = !range.text().contains("chrono");
        }
        readMembers(cursor, declaration);
        m_program.outline.declarations.push_back(std::move(declaration));
    }

    void readNamespaceBraces(const SourceRange& range)
    {
        // The inner names of `namespace a::b {` have no keyword or braces of their own.
        const size_t brace = range.text().find('{');
        const bool hasKeyword = range.text().starts_with("namespace") || range.text().starts_with("inline");
        if (!hasKeyword || brace == std::string_view::npos)
            return;
        m_program.outline.namespaceBraces.push_back({range.file, range.begin, range.begin + int(brace) + 1});
        m_program.outline.namespaceBraces.push_back({range.file, range.end - 1, range.end});
    }

    bool isDeviceFunction(CXCursor cursor)
    {
        const SourceRange range = m_sources.rangeOf(cursor);
        const std::string_view head = range.text().substr(0, range.text().find('('));
        return hasDeviceAttribute(cursor) || head.contains("constexpr");
    }

    void readMembers(CXCursor cursor, Outline::Declaration& declaration)
    {
        if (isFunctionOrTemplate(cursor)) {
            if (isFunction(cursor) && clang_isCursorDefinition(cursor) && !isInTemplate(cursor))
                m_definitions.push_back(cursor);
            return;
        }
        for (const CXCursor member : childrenOf(cursor)) {
            if (member.kind == CXCursor_EnumConstantDecl)
                declaration.names.push_back(nameOf(member));
            if (isFunctionOrTemplate(member) && !isDeviceFunction(member) && !clang_CXXMethod_isVirtual(member)
                && !clang_CXXMethod_isDefaulted(member))
                declaration.hostOnlyMembers.push_back(m_sources.widened(m_sources.rangeOf(member)));
            if (clang_isDeclaration(member.kind) && cursor.kind != CXCursor_TypedefDecl
                && cursor.kind != CXCursor_VarDecl)
                readMembers(member, declaration);
        }
    }

    static bool isInTemplate(CXCursor cursor)
    {
        const CXCursor parent = clang_getCursorSemanticParent(cursor);
        return parent.kind == CXCursor_ClassTemplate || parent.kind == CXCursor_ClassTemplatePartialSpecialization
            || (isRecord(parent) && isInTemplate(parent));
    }

    SourceMap& m_sources;
    Program& m_program;
    HeaderOwners& m_owners;
    std::vector<CXCursor> m_definitions;
};

} // namespace

std::vector<CXCursor> readOutline(CXTranslationUnit unit, SourceMap& sources, Program& program, HeaderOwners& owners)
{
    return OutlineReader(sources, program, owners).read(unit);
}

} // namespace heddle
