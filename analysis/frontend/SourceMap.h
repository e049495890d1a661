#pragma once

#include "Clang.h"
#include "analysis/ir/Program.h"

namespace heddle {

/// Turns libclang's locations into ranges of the program's files, and knows where macros are invoked.
class SourceMap {
public:
    /// Clang has read the main file with `addedBytes` put before it.
    SourceMap(CXTranslationUnit unit, Program& program, int addedBytes);

    const SourceFile* fileFor(CXFile file);
    SourceRange pointAt(CXSourceLocation location);
    /// Nowhere unless the program already has the file, as it has all of the user's.
    SourceRange userPointAt(CXFile file, unsigned offset) const;
    /// Where tokens stand: those of a macro's body at its invocation, those of an argument inside it.
    SourceRange rangeOf(CXSourceRange range);
    SourceRange rangeOf(CXCursor cursor) { return rangeOf(clang_getCursorExtent(cursor)); }
    /// A declaration's name, or nowhere if a macro spells it.
    SourceRange nameRangeOf(CXCursor declaration);
    /// A number's spelling, also from a macro's body.
    std::string literalAt(CXCursor cursor);

    /// Invocations must be added in the order of their file.
    void addInvocation(const SourceRange& range);
    /// The outermost invocation that holds the byte at `offset`, or nowhere.
    SourceRange invocationAt(const SourceFile* file, int offset) const;
    /// Grows a range over any invocation that it cuts.
    SourceRange widened(SourceRange range) const;

private:
    CXTranslationUnit m_unit;
    Program& m_program;
    int m_addedBytes;
    std::unordered_map<CXFile, const SourceFile*> m_files;
    std::map<const SourceFile*, std::vector<SourceRange>> m_invocations;
};

} // namespace heddle
