#include "tests/support/cpu/Translation.h"

#include <QRegularExpression>

#include <algorithm>
#include <vector>

namespace heddle::test {
namespace {

struct Edit {
    qsizetype position;
    qsizetype length;
    QString text;
};
using Edits = std::vector<Edit>;

// Blanks comments, literals and line continuations, and keeps every offset.
QString codeOnly(const QString& source)
{
    // Numbers are matched only so that a digit separator does not open a character literal.
    const QRegularExpression token(R"re((\b\d[\w']*)|//(?:\\\r?\n|[^\n])*|/\*.*?\*/|R"(\w*)\(.*?\)\2")re"
                                   R"re(|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\\\r?\n)re",
                                   QRegularExpression::DotMatchesEverythingOption);
    QString code = source;
    for (const QRegularExpressionMatch& match : token.globalMatch(source)) {
        if (match.capturedLength(1) == 0)
            code.replace(match.capturedStart(), match.capturedLength(), QString(match.capturedLength(), ' '));
    }
    return code;
}

QChar at(const QString& code, qsizetype position)
{
    return position >= 0 && position < code.size() ? code[position] : QChar();
}

bool isWordCharacter(QChar character)
{
    return character.isLetterOrNumber() || character == '_';
}

int nestingChange(QChar character)
{
    return int(QStringView(u"([{").contains(character)) - int(QStringView(u")]}").contains(character));
}

// The partner of the bracket at `position`, which lies forwards (step 1) or backwards (step -1).
qsizetype matchingBracket(const QString& code, qsizetype position, int step)
{
    int depth = nestingChange(at(code, position));
    while (depth != 0 && position >= 0 && position < code.size()) {
        position += step;
        depth += nestingChange(at(code, position));
    }
    return position;
}

qsizetype matchingAngleBefore(const QString& code, qsizetype position)
{
    for (int depth = 0; position > 0; --position) {
        if (nestingChange(code[position]) < 0)
            position = matchingBracket(code, position, -1);
        depth += int(at(code, position) == '>') - int(at(code, position) == '<');
        if (depth == 0)
            break;
    }
    return position;
}

qsizetype skipSpaceBefore(const QString& code, qsizetype end)
{
    while (at(code, end - 1).isSpace())
        --end;
    return end;
}

// The start of the name that ends at `end`, with its template arguments or subscripts.
qsizetype nameStart(const QString& code, qsizetype end)
{
    qsizetype start = skipSpaceBefore(code, end);
    while (at(code, start - 1) == ']')
        start = skipSpaceBefore(code, matchingBracket(code, start - 1, -1));
    if (at(code, start - 1) == '>')
        start = skipSpaceBefore(code, matchingAngleBefore(code, start - 1));
    while (isWordCharacter(at(code, start - 1)))
        --start;
    return start;
}

// The start of what a launch calls: `k`, `ns::k<T, 4>`, `k##suffix`, `table[i].kernel` or `(*pointer)`.
qsizetype calleeStart(const QString& code, qsizetype chevrons)
{
    const qsizetype end = skipSpaceBefore(code, chevrons);
    if (at(code, end - 1) == ')')
        return std::max<qsizetype>(0, matchingBracket(code, end - 1, -1));

    const qsizetype start = std::max<qsizetype>(0, nameStart(code, end));
    const QStringView before = QStringView(code).first(skipSpaceBefore(code, start));
    if (before.endsWith(u"::")) {
        const qsizetype colons = before.size() - 2;
        const bool hasScope = isWordCharacter(at(code, colons - 1)) || at(code, colons - 1) == '>';
        return hasScope ? calleeStart(code, colons) : colons;
    }
    if (before.endsWith(u"##") || before.endsWith(u"->"))
        return calleeStart(code, before.size() - 2);
    return before.endsWith('.') ? calleeStart(code, before.size() - 1) : start;
}

QRegularExpressionMatch closingChevrons(const QString& code, qsizetype position)
{
    // Of a longer run, the first ones close template arguments.
    const QRegularExpression chevrons(R"((>)\s*(>)\s*(>)(?!\s*>))");
    for (; position < code.size() && code[position] != ';'; ++position) {
        if (code[position] == '>') {
            auto match = chevrons.match(code, position, QRegularExpression::NormalMatch,
                                        QRegularExpression::AnchorAtOffsetMatchOption);
            if (match.hasMatch())
                return match;
        } else if (nestingChange(code[position]) > 0) {
            position = matchingBracket(code, position, 1);
        }
    }
    return {};
}

// One character at a time, since there may be line breaks between them.
void replaceChevrons(const QRegularExpressionMatch& chevrons, const QString& text, Edits& edits)
{
    for (int i = 1; i <= 3; ++i)
        edits.push_back({chevrons.capturedStart(i), 1, i == 1 ? text : QString()});
}

// k<T><<<g, b>>>(x)  becomes  HEDDLE_CPU_KERNEL(k<T>).configure(g, b)(x)
void translateLaunches(const QString& code, Edits& edits)
{
    const QRegularExpression chevrons(R"((<)\s*(<)\s*(<))");
    for (const QRegularExpressionMatch& opening : chevrons.globalMatch(code)) {
        if (QStringView(code).first(skipSpaceBefore(code, opening.capturedStart())).endsWith(u"operator"))
            continue;
        const QRegularExpressionMatch closing = closingChevrons(code, opening.capturedEnd());
        if (!closing.hasMatch())
            continue;
        edits.push_back({calleeStart(code, opening.capturedStart()), 0, " HEDDLE_CPU_KERNEL("});
        replaceChevrons(opening, ").configure(", edits);
        replaceChevrons(closing, ")", edits);
    }
}

// extern __shared__ T tile[];  becomes  __shared__ T (*const tile) = DynamicShared();
void translateDynamicShared(const QString& code, Edits& edits)
{
    const QRegularExpression declaration(R"(\b(?|(extern)\s+(?:volatile\s+)?__shared__|__shared__\s+(extern)))"
                                         R"(\b[^;]*?(\w+)\s*(\[ *\])[^;\n]*)");
    for (const QRegularExpressionMatch& match : declaration.globalMatch(code)) {
        edits.push_back({match.capturedStart(1), match.capturedLength(1), {}});
        edits.push_back({match.capturedStart(2), 0, "(*const "});
        edits.push_back({match.capturedStart(3), match.capturedLength(3), ")"});
        edits.push_back({skipSpaceBefore(code, match.capturedEnd()), 0, " = ::heddle::cpu::DynamicShared()"});
    }
}

QStringList declaredNames(QString declaration)
{
    const QRegularExpression innermostBrackets(R"(\[[^\[\]]*\]|\([^()]*\))");
    while (declaration.contains(innermostBrackets))
        declaration.replace(innermostBrackets, " ");
    declaration.replace(QRegularExpression("<.*>"), " ");

    const QRegularExpression declarator(R"(\b(?!__)(\w+)\s*[,;])");
    QStringList names;
    for (const QRegularExpressionMatch& match : declarator.globalMatch(declaration))
        names.append(match.captured(1));
    return names;
}

// __shared__ T a[N];  gains  HEDDLE_CPU_SHARED(a), and loses any `static`, which __shared__ expands to.
void translateStaticShared(const QString& code, Edits& edits)
{
    const QRegularExpression redundant(
        R"(\b(?|(static)\s+(?:(?:volatile|__device__)\s+)*__shared__|__shared__\s+(static))\b)");
    for (const QRegularExpressionMatch& match : redundant.globalMatch(code))
        edits.push_back({match.capturedStart(1), match.capturedLength(1), {}});

    const QRegularExpression declaration(R"(\b__shared__\b[^;\n#{]*;)");
    const QRegularExpression unknownSize(R"(\[ *\])");
    for (const QRegularExpressionMatch& match : declaration.globalMatch(code)) {
        if (match.captured().contains(unknownSize))
            continue;
        for (const QString& name : declaredNames(match.captured()))
            edits.push_back({match.capturedEnd(), 0, " HEDDLE_CPU_SHARED(" + name + ")"});
    }
}

// __launch_bounds__(N) k() {  gains  if (exceedsLaunchBounds(N)) return;
void translateLaunchBounds(const QString& code, Edits& edits)
{
    // Directives are skipped, since the next brace may not be theirs. The group is a balanced pair of parentheses.
    const QRegularExpression head(R"(^ *#.*|\b__launch_bounds__\s*(\((?:[^()]++|(?1))*\))[^;{#]*\{)",
                                  QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : head.globalMatch(code)) {
        const QString bounds = match.captured(1).simplified();
        if (!bounds.isEmpty())
            edits.push_back({match.capturedEnd(), 0, " if (::heddle::cpu::exceedsLaunchBounds" + bounds + ") return;"});
    }
}

} // namespace

QByteArray translateToCpp(const QByteArray& cuda)
{
    // Latin-1 gives back every byte, whatever the encoding.
    QString text = QString::fromLatin1(cuda.startsWith("\xEF\xBB\xBF") ? cuda.mid(3) : cuda);
    const QString code = codeOnly(text);

    Edits edits;
    translateLaunches(code, edits);
    translateDynamicShared(code, edits);
    translateStaticShared(code, edits);
    translateLaunchBounds(code, edits);

    std::ranges::stable_sort(edits, std::greater(), &Edit::position);
    for (const Edit& edit : edits)
        text.replace(edit.position, edit.length, edit.text);
    return text.toLatin1();
}

} // namespace heddle::test
