#include "Export.h"

#include "Launcher.h"
#include "LauncherHelpers.h"
#include "SiteText.h"
#include "TunedKernel.h"
#include "analysis/support/Directives.h"

#include <algorithm>
#include <fmt/format.h>
#include <limits>

namespace heddle {

namespace {

constexpr size_t maxCommentColumns = 100;

std::string commentOn(const Draft& draft)
{
    std::string comment = fmt::format("// {}, tuned for the same results{}:", draft.kernel->name,
                                      draft.isReordered ? " but for rounding" : "");
    for (const std::string& change : draft.changes) {
        const size_t column = comment.size() - comment.rfind("//");
        comment += fmt::format("{} {},", column + change.size() < maxCommentColumns ? "" : "\n//", change);
    }
    comment.back() = '.';
    return comment;
}

/// Whether every launch of the kernel, in any build, is this draft's. The name is counted in the text, since the IR
/// lacks what is skipped, uninstantiated or in an unused macro.
bool isOnlyLaunch(const Draft& draft)
{
    const Program& program = *draft.program;
    const Function& kernel = *draft.kernel;
    int mentions = 0;
    for (const SourceFile& file : program.files) {
        const std::string& text = file.text();
        for (int at = 0; (at = skipTrivia(text, at)) < int(text.size()); ++at) {
            const int begin = at;
            if (text[at] == '"' && (at == 0 || text[at - 1] != '\''))
                at = closingQuoteOf(text, at);
            while (isIdentifierCharacter(text[begin]) && isIdentifierCharacter(text[at + 1]))
                ++at;
            mentions += text.compare(begin, at + 1 - begin, kernel.name) == 0 ? 1 : 0;
        }
    }
    const int declarations = kernel.firstDeclaration.overlaps(kernel.range) ? 1 : 2;
    return program.hasMain && !kernel.isTemplate && program.sitesOf(kernel).size() == 1 && mentions == declarations + 1;
}

/// The last place at or before `offset` that is outside every namespace and every conditional group.
int topLevelBefore(const Program& program, int offset)
{
    const SourceFile& file = program.mainFile();
    for (const SourceRange& scope : program.outline.scopes) {
        if (scope.file == &file && scope.begin < offset && offset <= scope.end)
            return topLevelBefore(program, scope.begin);
    }
    std::vector<int> open;
    for (const SourceRange& directive : directivesIn(file)) {
        const std::vector<std::string_view> words = wordsIn(directive.text());
        if (directive.begin >= offset || words.empty())
            continue;
        if (words.front().starts_with("if"))
            open.push_back(directive.begin);
        else if (words.front() == "endif" && !open.empty())
            open.pop_back();
    }
    return open.empty() ? offset : topLevelBefore(program, open.front());
}

/// Past the rest of the line if that is blank or a comment, so that it stays with what it follows.
int endOfLineAfter(const SourceFile& file, int offset)
{
    const std::string_view rest = std::string_view(file.text()).substr(offset);
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    const std::string_view code = trimmed(line.substr(0, line.find("//")));
    return code.empty() || code == ";" ? offset + int(line.size()) : offset;
}

class Exporter {
public:
    explicit Exporter(const Program& program)
        : m_program(program)
        , m_file(program.mainFile())
    {
    }

    std::string add(const Draft& draft)
    {
        // Instantiations of a host template share the text of their launch.
        const auto [site, isNew] = m_kernelAtSite.try_emplace(draft.site->nameRange.begin);
        if (!isNew)
            return site->second;
        if (draft.real->guards.empty() && !draft.real->block && isOnlyLaunch(draft)) {
            std::ranges::copy(kernelEdits(draft, draft.kernel->name), std::back_inserter(m_edits));
            return site->second = draft.kernel->name;
        }
        const SiteText text = *readSiteText(m_program, *draft.site);
        const LauncherNames names = addCopy(draft, text);
        const SourceRange& name = draft.site->nameRange;
        m_edits.push_back({name.begin, name.end, names.launcher});
        m_edits.push_back({text.opening.begin, text.opening.end, "("});
        m_edits.push_back({text.closing.begin, text.closing.end, draft.site->argument(0)->range ? ", " : ""});
        return site->second = names.tunedKernel;
    }

    std::vector<TextEdit> finish()
    {
        std::vector<std::string> support;
        if (m_needsTypeTraits)
            support.emplace_back("#include <type_traits>");
        for (const std::string& definition : helperDefinitions(m_program, m_launcherHelpers))
            support.push_back(replacedAll(definition, "    ", m_indentUnit));
        for (const std::string& helper : m_helpers)
            support.push_back(replacedAll(helper, "    ", m_indentUnit));
        if (!support.empty()) {
            const int place = topLevelBefore(m_program, m_firstCopy);
            const std::string text = fmt::format("{}", fmt::join(support, "\n\n"));
            m_edits.insert(m_edits.begin(), {place, place, place == m_firstCopy ? "\n\n" + text : text + "\n\n"});
        }
        for (TextEdit& edit : m_edits) {
            if (m_file.newline() != "\n")
                edit.text = replacedAll(replacedAll(edit.text, "\r\n", "\n"), "\n", m_file.newline());
        }
        return m_edits;
    }

private:
    std::string copyText(const Draft& draft, const SiteText& text, const LauncherNames& names) const
    {
        const std::string_view indentation = m_file.indentationAt(draft.kernel->range.begin);
        return indented("\n\n" + commentOn(draft) + "\n", indentation) + std::string(indentation)
            + kernelDefinition(draft, names.tunedKernel)
            + indented("\n\n" + launcherDefinition(draft, text, names), indentation);
    }

    /// Sites that need the same copy share it.
    LauncherNames addCopy(const Draft& draft, const SiteText& text)
    {
        const Function& kernel = *draft.kernel;
        const std::string key = copyText(draft, text, {"", ""});
        const auto [copy, isNew] = m_copies.try_emplace({kernel.range.begin, key});
        if (isNew) {
            copy->second = {freshName(kernel.name + "_tuned", m_program, m_newNames),
                            freshName("launch_" + kernel.name, m_program, m_newNames)};
            const int place = endOfLineAfter(m_file, kernel.range.end);
            const std::string added = copyText(draft, text, copy->second);
            m_edits.push_back({place, place, added});
            m_firstCopy = std::min(m_firstCopy, place);
            m_indentUnit = indentUnitOf(kernel);
            m_helpers.insert(draft.real->helpers.begin(), draft.real->helpers.end());
            m_launcherHelpers.merge(helpersOf(draft));
            m_needsTypeTraits = m_needsTypeTraits || added.contains("std::is_same<");
        }
        if (text.prototypeAt && m_declared.insert(copy->second.launcher).second) {
            const int place = endOfLineAfter(m_file, *text.prototypeAt);
            m_edits.push_back({place, place, "\n" + launcherHead(draft, text, copy->second) + ";"});
        }
        return copy->second;
    }

    const Program& m_program;
    const SourceFile& m_file;
    std::set<std::string> m_newNames;
    std::vector<TextEdit> m_edits;
    std::map<int, std::string> m_kernelAtSite;
    std::map<std::pair<int, std::string>, LauncherNames> m_copies;
    std::set<std::string> m_declared;
    std::set<std::string> m_helpers;
    std::string m_indentUnit;
    int m_firstCopy = std::numeric_limits<int>::max();
    std::set<LauncherHelper> m_launcherHelpers;
    bool m_needsTypeTraits = false;
};

} // namespace

Export exportDrafts(const Program& program, const std::vector<Draft>& drafts)
{
    Exporter exporter(program);
    Export result;
    for (const Draft& draft : drafts)
        result.kernelNames.push_back(exporter.add(draft));
    result.edits = exporter.finish();
    result.text = applyEdits(program.mainFile().text(), result.edits);
    return result;
}

} // namespace heddle
