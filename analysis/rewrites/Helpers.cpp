#include "Helpers.h"

namespace heddle {

std::string helperWord(const Program& program, std::string word)
{
    while (!word.starts_with("__") && program.outline.macros.contains(word))
        word += '_';
    return word;
}

std::string requireHelper(Realisation& real, const Program& program, const std::string& name, std::string_view source)
{
    std::set<std::string> taken;
    std::string fresh = freshName(name, program, taken);
    std::vector<TextEdit> edits;
    for (int at = 0; (at = skipTrivia(source, at)) < int(source.size()); ++at) {
        const int begin = at;
        if (source[at] == '"')
            at = closingQuoteOf(source, at);
        if (!isIdentifierCharacter(source[begin]))
            continue;
        while (isIdentifierCharacter(source[at + 1]))
            ++at;
        const std::string word(source.substr(begin, at + 1 - begin));
        edits.push_back({begin, at + 1, word == name ? fresh : helperWord(program, word)});
    }
    real.helpers.insert(applyEdits(source, edits));
    return fresh;
}

} // namespace heddle
