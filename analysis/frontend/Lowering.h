#pragma once

#include "Macros.h"
#include "SourceMap.h"

namespace heddle {

/// Lowers cursors to the IR, each once.
class Lowering {
public:
    Lowering(SourceMap& sources, const Macros& macros, Program& program);

    /// Lowers these, and every function and instantiation of the user's that they name.
    void lowerFunctions(const std::vector<CXCursor>& definitions);

private:
    /// These two call the ones below, unless code nests so deeply that walking it could overflow a stack.
    NodePtr statement(CXCursor cursor) { return nested(cursor, &Lowering::lowerStatement); }
    NodePtr expression(CXCursor cursor) { return nested(cursor, &Lowering::lowerExpression); }
    NodePtr nested(CXCursor cursor, NodePtr (Lowering::*lower)(CXCursor));

    // LowerDeclarations.cpp
    const Type* typeFor(CXType written);
    const Type* typeOf(CXCursor cursor) { return typeFor(clang_getCursorType(cursor)); }
    void describeRecord(CXType clangType, Type& type);
    const Type* decayed(const Type& array);
    VariablePtr variableFor(CXCursor declaration) { return variableFor(declaration, declaration); }
    /// `written` is the declaration whose text stands for it.
    VariablePtr variableFor(CXCursor declaration, CXCursor written);
    void describeParameters(CXCursor definition, Function& function);
    const Function* functionFor(CXCursor declaration);
    void describeText(CXCursor definition, Function& function);
    void describeTemplate(CXCursor definition, Function& function);
    void lowerBody(CXCursor definition, Function& function);
    void describeKernel(Function& kernel);
    void noteUnusedTemplates();

    // LowerStatements.cpp
    NodePtr lowerStatement(CXCursor cursor);
    NodePtr declaration(CXCursor cursor);
    NodePtr forLoop(CXCursor cursor);
    NodePtr branching(CXCursor cursor, Node::Kind kind, size_t parts);
    NodePtr finishStatement(Node node, CXCursor cursor);

    // LowerExpressions.cpp
    NodePtr lowerExpression(CXCursor cursor);
    NodePtr implicitConversion(CXCursor cursor);
    NodePtr reference(CXCursor cursor);
    NodePtr member(CXCursor cursor);
    NodePtr call(CXCursor cursor);
    NodePtr argument(CXCursor cursor, const Function& callee);
    NodePtr literal(CXCursor cursor);
    NodePtr launch(CXCursor cursor, CXCursor configuration, const Function* kernel);
    NodePtr compileTimeValue(CXCursor cursor, Node::Kind kind, std::string text);
    NodePtr operation(CXCursor cursor, Node::Kind kind, std::string text);
    NodePtr opaque(CXCursor cursor, std::string what);
    NodePtr finish(Node node, CXCursor cursor);

    SourceMap& m_sources;
    const Macros& m_macros;
    Program& m_program;
    std::unordered_map<const void*, const Type*> m_types;
    CursorMap<VariablePtr> m_variables;
    CursorMap<const Function*> m_functions;
    std::deque<std::pair<CXCursor, Function*>> m_pendingBodies;
    const Function* m_current = nullptr;
    int m_nodeCount = 0;
    int m_depth = 0;
};

} // namespace heddle
