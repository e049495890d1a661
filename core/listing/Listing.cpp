#include "Listing.h"

#include "core/build/Flags.h"
#include "core/jit/CompilePool.h"
#include "core/process/ChildProcess.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryFile>

namespace heddle {

namespace {

/// Compilers make paths absolute and escape some bytes, so only the letters and digits that end a name are compared.
bool isMainFile(const QString& listedPath, const std::string& mainPath)
{
    static const QRegularExpression plainEnd(R"([A-Za-z_.-][A-Za-z0-9_.-]*$)");
    return plainEnd.match(listedPath).captured() == plainEnd.match(QString::fromStdString(mainPath)).captured();
}

QStringList linesOf(const std::string& text)
{
    return QString::fromUtf8(text.c_str()).split('\n', Qt::SkipEmptyParts);
}

ListingLine listed(const QString& line, int sourceLine)
{
    const QString text = line.simplified();
    const bool isInstruction = line.front().isSpace() && !text.startsWith('.');
    return {(line.front().isSpace() ? "  " + text : text).toStdString(), isInstruction ? sourceLine : 0};
}

Result<Listing> disassemble(const Toolchain& toolchain, const std::string& cubin, const std::string& mainPath,
                            const std::stop_token& stop)
{
    QString program = QStandardPaths::findExecutable("nvdisasm", {toolchain.cudaRoot + "/bin"});
    if (program.isEmpty())
        program = QStandardPaths::findExecutable("nvdisasm");
    if (program.isEmpty())
        return Error{"SASS needs nvdisasm, which is part of the full CUDA toolkit. Put it on the PATH."};
    QTemporaryFile file;
    if (!file.open() || file.write(cubin.data(), qint64(cubin.size())) < 0 || !file.flush())
        return Error{"no temporary file can be written: " + file.errorString().toStdString()};

    ChildProcess process;
    process.launch(program, {"--print-code", "--print-line-info-inline", file.fileName()});
    if (const Status ended = process.awaitExit(stop); !ended)
        return ended.error();
    if (!process.hasSucceeded())
        return Error{"nvdisasm " + process.describeExit() + ": " + process.readAllStandardError().toStdString()};
    return readSassListing(process.readAllStandardOutput().toStdString(), mainPath);
}

} // namespace

Result<KernelListings> listKernel(const Analysis& analysis, const Function& kernel, const Project& project,
                                  const std::stop_token& stop)
{
    const Result<Toolchain> toolchain = findToolchain();
    if (!toolchain)
        return toolchain.error();
    std::vector<std::string> flags = nvrtcFlagsOf(project, toolchain->cudaRoot.toStdString());
    flags.emplace_back("-lineinfo");
    Compiler compiler(*toolchain, flags, targetArchitectureOf(project, analysis.input.device.architecture), stop);
    const Result<Binary> binary = compiler.compile(originalUnit(*analysis.program, kernel), Compiler::Output::Binary);
    if (!binary)
        return binary.error();
    const std::string& mainPath = analysis.program->mainFile().path();
    return KernelListings{readPtxListing(binary->ptx, mainPath),
                          disassemble(*toolchain, binary->cubin, mainPath, stop)};
}

Listing readPtxListing(const std::string& ptx, const std::string& mainPath)
{
    static const QRegularExpression file(R"re(^\s*\.file\s+(\d+)\s+"(.*)")re");
    static const QRegularExpression place(R"((?:\.loc|inlined_at)\s+(\d+)\s+(\d+))");
    const QStringList lines = linesOf(ptx);
    QString mainFile;
    for (const QString& line : lines) {
        if (const auto match = file.match(line); match.hasMatch() && isMainFile(match.captured(2), mainPath))
            mainFile = match.captured(1);
    }

    Listing listing;
    int sourceLine = 0;
    for (const QString& line : lines) {
        const QString text = line.trimmed();
        if (text.startsWith(".section") || text.startsWith(".file"))
            break;
        if (!text.startsWith(".loc\t") && !text.startsWith(".loc ")) {
            if (!text.isEmpty() && !text.startsWith("//"))
                listing.push_back(listed(line, sourceLine));
            continue;
        }
        for (const QRegularExpressionMatch& match : place.globalMatch(text)) {
            if (match.captured(1) == mainFile) {
                sourceLine = match.captured(2).toInt();
                break;
            }
        }
    }
    return listing;
}

Listing readSassListing(const std::string& disassembly, const std::string& mainPath)
{
    static const QRegularExpression place(R"re(^\s*//## File "(.*?)", line (\d+))re");
    static const QRegularExpression instruction(R"(^\s+/\*[0-9a-f]+\*/(.*))");
    Listing listing;
    int sourceLine = 0;
    bool isPlaced = false; // of a chain of inlined places, the innermost in the main file counts
    for (const QString& line : linesOf(disassembly)) {
        if (const auto match = place.match(line); match.hasMatch()) {
            if (!isPlaced && isMainFile(match.captured(1), mainPath))
                std::tie(sourceLine, isPlaced) = std::pair(match.captured(2).toInt(), true);
        } else if (const auto code = instruction.match(line); code.hasMatch()) {
            listing.push_back(listed(' ' + code.captured(1), sourceLine));
            isPlaced = false;
        } else if (line.endsWith(':') && !line.startsWith(".text")) {
            listing.push_back(listed(line, 0));
        }
    }
    return listing;
}

} // namespace heddle
