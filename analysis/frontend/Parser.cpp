#include "Parser.h"

#include "Lowering.h"
#include "Prelude.h"
#include "ReadOutline.h"
#include "RemovedCalls.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace heddle {

namespace {

constexpr int maxErrors = 20;

constexpr const char* preludePath = HEDDLE_CLANG_RESOURCES "/include/__heddle_prelude.h";

std::vector<std::string> argumentsFor(const ParseOptions& options)
{
    // The device pass shows host code too, and takes the `__CUDA_ARCH__` branches that kernels are built from.
    std::vector<std::string> arguments{
        "-xcuda", "--cuda-device-only", "--cuda-gpu-arch=sm_" + std::to_string(options.architecture),
        "--cuda-path=" + options.cudaRoot, "-nocudalib", "-Xclang", "-target-sdk-version=12.0",
        fmt::format("-resource-dir={}", HEDDLE_CLANG_RESOURCES), "-idirafter" + options.cudaRoot + "/include/cccl",
        "-std=gnu++17", "-ferror-limit=" + std::to_string(maxErrors), "-w", "-include", preludePath,
        // Otherwise every reparse instantiates again what the preamble's headers use.
        "-fpch-instantiate-templates",
        // nvcc accepts these with a warning at most.
        "-Wno-c++11-narrowing", "-Wno-parentheses", "-Wno-register", "-Wno-reserved-user-defined-literal"};
    arguments.insert(arguments.end(), options.flags.begin(), options.flags.end());
    return arguments;
}

/// Visual Studio formats launches as `<< <` and `>> >`, which nvcc reads and Clang does not. Offsets stay.
std::string withJoinedChevrons(std::string text)
{
    for (size_t at = text.find("<< <"); at != std::string::npos; at = text.find("<< <", at + 1))
        text.replace(at, 4, "<<< ");
    for (size_t at = text.find("<<<"); at != std::string::npos; at = text.find("<<<", at + 1)) {
        const std::string_view launch = std::string_view(text).substr(at, text.find(';', at) - at);
        const size_t close = launch.rfind(">> >");
        if (close != std::string::npos && launch.find(">>>", close) == std::string::npos
            && trimmed(launch.substr(close + 4)).starts_with('('))
            text.replace(at + close, 4, " >>>");
    }
    return text;
}

/// Clang precompiles CUDA's headers only along with the directives that a file begins with. Where those include
/// nothing, this puts a preamble of its own before the text. Returns its length.
int addPreamble(std::string& text)
{
    // The semicolon ends the preamble, so that it stays valid whatever the file's own directives become.
    constexpr std::string_view preamble = "#pragma heddle\n;\n#line 1\n";
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(byteOrderMark))
        text.replace(0, byteOrderMark.size(), byteOrderMark.size(), ' ');
    if (text[skipTrivia(text, 0)] == '#' && text.contains("include"))
        return 0;
    text.insert(0, preamble);
    return int(preamble.size());
}

void readErrors(CXTranslationUnit unit, SourceMap& sources, Program& program)
{
    for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            program.errors.push_back({sources.pointAt(clang_getDiagnosticLocation(diagnostic)),
                                      toString(clang_getDiagnosticSpelling(diagnostic))});
        }
        clang_disposeDiagnostic(diagnostic);
    }
    // Whatever else goes wrong in such a program follows from this.
    const auto legacy = std::ranges::find_if(program.errors, [](const Diagnostic& error) {
        return error.message.starts_with("no template named 'texture'")
            || error.message.starts_with("no template named 'surface'");
    });
    if (legacy != program.errors.end()) {
        program.errors = {{legacy->range,
                           "CUDA 13 cannot build texture or surface references; "
                           "use a cudaTextureObject_t or cudaSurfaceObject_t in their place"}};
    }
}

} // namespace

struct Parser::State {
    Use use = Use::Once;
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = nullptr;
    std::string path;
    ParseOptions options;
    HeaderOwners headerOwners;

    void dropUnit()
    {
        clang_disposeTranslationUnit(std::exchange(unit, nullptr));
        headerOwners.clear();
    }
};

Parser::Parser(Use use)
    : m_state(std::make_unique<State>(State{use}))
{
}

Parser::~Parser()
{
    m_state->dropUnit();
    clang_disposeIndex(m_state->index);
}

std::string Parser::version()
{
    return toString(clang_getClangVersion());
}

Result<ProgramPtr> Parser::parse(const std::string& path, const std::string& text, const ParseOptions& options)
{
    std::string readable = withJoinedChevrons(text);
    const int addedBytes = m_state->use == Use::Repeatedly ? addPreamble(readable) : 0;
    const auto unsaved = [](const char* name, std::string_view contents) {
        return CXUnsavedFile{name, std::to_address(contents.begin()), contents.size()};
    };
    static const std::string prelude = std::string(nvccPreludeHeader()) + removedCallsHeader();
    std::vector files{unsaved(path.c_str(), readable),
                      unsaved(HEDDLE_CLANG_RESOURCES "/include/__clang_cuda_builtin_vars.h", builtinVariablesHeader()),
                      unsaved(preludePath, prelude)};
    State& state = *m_state;
    if (state.unit
        && (path != state.path || options != state.options
            || clang_reparseTranslationUnit(state.unit, files.size(), files.data(), 0) != 0))
        state.dropUnit();

    if (!state.unit) {
        const std::vector<std::string> arguments = argumentsFor(options);
        std::vector<const char*> pointers;
        std::ranges::transform(arguments, std::back_inserter(pointers), &std::string::c_str);
        unsigned flags = CXTranslationUnit_DetailedPreprocessingRecord;
        if (state.use == Use::Repeatedly)
            flags |= CXTranslationUnit_PrecompiledPreamble | CXTranslationUnit_CreatePreambleOnFirstParse;
        const CXErrorCode code =
            clang_parseTranslationUnit2(state.index, path.c_str(), pointers.data(), int(pointers.size()), files.data(),
                                        files.size(), flags, &state.unit);
        if (code != CXError_Success) {
            return Error{fmt::format("{}: libclang {}", path,
                                     code == CXError_Crashed ? "crashed on this file" : "rejects these flags")};
        }
        state.path = path;
        state.options = options;
    }

    auto program = std::make_shared<Program>();
    program->files.emplace_back(path, text);
    SourceMap sources(state.unit, *program, addedBytes);
    readErrors(state.unit, sources, *program);
    const std::vector<CXCursor> definitions = readOutline(state.unit, sources, *program, state.headerOwners);
    if (program->errors.empty())
        Lowering(sources, Macros(*program, options.flags), *program).lowerFunctions(definitions);
    return ProgramPtr(std::move(program));
}

} // namespace heddle
