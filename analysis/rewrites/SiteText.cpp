#include "SiteText.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

using Kind = Node::Kind;

bool contains(std::string_view text, std::string_view part)
{
    return text.contains(part);
}

std::optional<Refusal> kernelObstacle(const Program& program, const Function& kernel)
{
    const std::string_view head =
        std::string_view(kernel.range.text()).substr(0, kernel.body->range.begin - kernel.range.begin);
    const auto refuse = [&](const char* reason) {
        return Refusal{kernel.nameRange ? kernel.nameRange : kernel.range, fmt::format("'{}' {}", kernel.name, reason)};
    };
    if (kernel.range.file != &program.mainFile())
        return refuse("is defined in another file, and only the main file is rewritten");
    if (!kernel.nameRange || !kernel.body->hasText)
        return refuse("is defined by a macro");
    if (kernel.isSpecialization)
        return refuse("is an explicit specialisation");
    if (contains(head, "__cluster_dims__") || contains(head, "__block_size__"))
        return refuse("fixes its own launch shape");
    if (trimmed(head.substr(0, kernel.nameRange.begin - kernel.range.begin)).ends_with("::"))
        return refuse("is defined outside its namespace");
    for (const TemplateArgument& argument : kernel.templateArguments) {
        if (argument.parameter.empty() || argument.spelling.empty() || contains(argument.spelling, "(lambda"))
            return refuse("has a template argument that cannot be named");
    }
    for (const VariablePtr& parameter : kernel.parameters) {
        if (!parameter->nameRange || parameter->type->runsCodeOnCopy || parameter->type->kind == Type::Kind::Reference)
            return refuse("has a parameter that cannot be passed on: unnamed, or with its own copy or destructor");
    }
    if (findNode(kernel.body, [](const NodePtr& node) {
            return node->is(Kind::Declare) && node->variable->storage == Variable::Storage::Global;
        }))
        return refuse("has a static variable, which a tuned copy would not share");
    if (const std::string body = withoutSpaces(kernel.body->range.text());
        contains(body, "#define") || contains(body, "#undef"))
        return refuse("defines or undefines a macro in its body, which a copy would do again");
    for (const SourceRange& inactive : program.outline.inactive) {
        if (contains(inactive.text(), "__global__") && std::ranges::contains(wordsIn(inactive.text()), kernel.name))
            return Refusal{inactive, fmt::format("another build may define '{}' here instead", kernel.name)};
    }
    for (const Outline::Declaration& declaration : program.outline.declarations) {
        if (declaration.names.front() == kernel.name && declaration.range.text().starts_with("using"))
            return Refusal{declaration.range, fmt::format("'{}' is launched through a using-declaration", kernel.name)};
    }
    return std::nullopt;
}

/// A launcher takes one overload's parameters, so the arguments' types must be the same in every build.
std::optional<SourceRange> whyOverloadMayChange(const Program& program, const LaunchSite& site)
{
    const auto isOverload = [&](const Function* other) {
        return other->name == site.kernel->name && other->range != site.kernel->range;
    };
    if (std::ranges::none_of(program.kernels, isOverload))
        return std::nullopt;
    const NodePtr changeable = findNode(site.launch, [&](const NodePtr& node) {
        return node->variable
            && std::ranges::any_of(wordsIn(node->variable->declaration.text()), [&](std::string_view word) {
                   return word != node->variable->name && (word == "auto" || isNamedByUser(program, word))
                       && node->variable->declaration.text().find(word)
                       < node->variable->declaration.text().find(node->variable->name);
               });
    });
    return changeable || site.caller->isTemplate ? std::optional(site.launch->range) : std::nullopt;
}

std::optional<Refusal> siteObstacle(const Program& program, const LaunchSite& site)
{
    const SourceRange& range = site.launch->range;
    if (range.file != &program.mainFile())
        return Refusal{range, "the launch is in another file, and only the main file is rewritten"};
    if (site.caller->isKernel)
        return Refusal{range, "the launch is made from device code"};
    if (const NodePtr change =
            findNode(site.launch, [](const NodePtr& node) { return assignedVariable(*node) != nullptr; }))
        return Refusal{change->range, "the launch changes a variable, so the order of its arguments matters"};
    for (size_t index = 0; index < site.kernel->parameters.size(); ++index) {
        if (!site.argument(index)->range && !contains(site.kernel->parameters[index]->declaration.text(), "="))
            return Refusal{range, "the launch uses a default argument from another declaration"};
    }
    if (const std::optional<SourceRange> why = whyOverloadMayChange(program, site))
        return Refusal{*why,
                       fmt::format("'{}' is overloaded, and another build or instantiation may choose otherwise here",
                                   site.kernel->name)};
    if (site.sharedBytes() && program.kernelsUsedByAddress.contains(site.kernel))
        return Refusal{range, "the program may set attributes of this kernel, which a tuned copy would lack"};
    return std::nullopt;
}

/// `<<<` or `>>>` at `offset`, also as Visual Studio spaces them.
SourceRange chevronsAt(const SourceFile& file, int offset, char chevron)
{
    const std::string_view text = std::string_view(file.text()).substr(offset);
    const std::string two(2, chevron);
    const int length = text.starts_with(two + chevron) ? 3 : text.starts_with(two + ' ' + chevron) ? 4 : 0;
    return length > 0 ? SourceRange{&file, offset, offset + length} : SourceRange{};
}

} // namespace

Refusable<SiteText> readSiteText(const Program& program, const LaunchSite& site)
{
    const Function& kernel = *site.kernel;
    if (std::optional<Refusal> obstacle = kernelObstacle(program, kernel))
        return *obstacle;
    if (std::optional<Refusal> obstacle = siteObstacle(program, site))
        return *obstacle;

    const SourceFile& file = program.mainFile();
    const std::string& source = file.text();
    SiteText text;
    for (int at = site.nameRange.end; site.nameRange && at < site.grid()->range.begin && !text.opening; ++at)
        text.opening = chevronsAt(file, at, '<');
    const NodePtr& lastSetting = site.stream() ? site.stream() : site.sharedBytes() ? site.sharedBytes() : site.block();
    text.closing = chevronsAt(file, skipTrivia(source, lastSetting->range.end), '>');
    const int arguments = skipTrivia(source, text.closing.end);
    if (!text.opening || !text.closing || source[arguments] != '(')
        return Refusal{site.launch->range, "a macro spells the launch"};
    text.closing.end = arguments + 1;

    const int parameters = skipTrivia(source, kernel.nameRange.end);
    const size_t parametersEnd = source.rfind(')', kernel.body->range.begin);
    if (source[parameters] != '(' || kernel.parameters.empty())
        return Refusal{kernel.nameRange, fmt::format("'{}' has no list of parameters to extend", kernel.name)};
    const int afterLast = skipTrivia(source, kernel.parameters.back()->declaration.end);
    text.parameters = {&file, parameters + 1, std::min(afterLast, int(parametersEnd))};

    if (site.launch->range.begin < kernel.range.begin) {
        if (contains(text.parameters.text(), "=") || contains(kernel.templateHead.text(), "="))
            return Refusal{kernel.nameRange, "the kernel has default arguments and is launched before its definition"};
        const auto isAtTopLevel = [&](const Outline::Declaration& declaration) {
            return declaration.range == kernel.firstDeclaration;
        };
        if (kernel.firstDeclaration.file == &file && std::ranges::any_of(program.outline.declarations, isAtTopLevel))
            text.prototypeAt = skipTrivia(source, kernel.firstDeclaration.end) + 1;
        else
            return Refusal{site.launch->range,
                           "the launch precedes the kernel, which only a header or a function declares"};
    }
    return text;
}

} // namespace heddle
