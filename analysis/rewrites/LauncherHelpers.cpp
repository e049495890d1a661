#include "LauncherHelpers.h"

#include "Realisation.h"
#include "analysis/ir/Build.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

// In these texts, `@` marks a name that must be free in the user's files.
constexpr std::string_view findAllocationText = R"(// Asks the driver for the allocation that holds `address`.
static bool @findAllocation(const void *address, unsigned long long *firstByte, size_t *byteCount)
{
    typedef int (*RangeQuery)(unsigned long long *, size_t *, unsigned long long);
    static const RangeQuery queryRange = [] {
        void *entry = nullptr;
        cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &entry, 12000, cudaEnableDefault);
        return (RangeQuery)entry;
    }();
    return queryRange && queryRange(firstByte, byteCount, (unsigned long long)address) == 0;
})";

constexpr std::string_view separateAllocationsText =
    R"(// Whether each of the first `writtenCount` pointers has its allocation to itself.
template <int pointerCount>
static bool @separateAllocations(int writtenCount, const void *const (&pointers)[pointerCount])
{
    unsigned long long bases[pointerCount] = {};
    for (int next = 0; next < pointerCount; next++) {
        if (!pointers[next])
            continue;
        if (!@findAllocation(pointers[next], &bases[next], nullptr))
            return false;
        for (int earlier = 0; earlier < next && earlier < writtenCount; earlier++)
            if (bases[earlier] == bases[next])
                return false;
    }
    return true;
})";

constexpr std::string_view separateFootprintsText =
    R"(// The memory that a kernel may touch through a pointer: so many elements, or else its whole allocation.
struct @Footprint {
    const void *address;
    double byteCount;

    @Footprint(const void *pointer) : address(pointer), byteCount(-1) {}
    template <class Element, class Count>
    @Footprint(const Element *pointer, Count elements) : address(pointer), byteCount((double)elements * sizeof(Element)) {}

    bool endsBefore(const @Footprint &other) const
    {
        return byteCount >= 0 && other.byteCount >= 0 && byteCount <= (long long)other.address - (long long)address;
    }
};

// Whether each of the first `writtenCount` footprints is clear of all the others.
template <int pointerCount>
static bool @separateFootprints(int writtenCount, const @Footprint (&footprints)[pointerCount], bool areCountsValid)
{
    for (int written = 0; written < writtenCount; written++) {
        for (int next = written + 1; next < pointerCount; next++) {
            const @Footprint &one = footprints[written], &other = footprints[next];
            const bool areApart = areCountsValid && (one.endsBefore(other) || other.endsBefore(one));
            if (!areApart && !@separateAllocations(1, {one.address, other.address}))
                return false;
        }
    }
    return true;
})";

constexpr std::string_view fillTableText = R"(static std::mutex @tunedTablesMutex;

// Queues a copy of a table for the next launch, if it fits. The default stream and the mutex keep the two together.
template <class Element>
static bool @fillTable(size_t place, size_t room, const Element *source, double elements)
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    room = 0; // Host threads would no longer share one stream.
#endif
    unsigned long long firstByte = 0;
    size_t byteCount = 0;
    if (elements < 1 || elements * sizeof(Element) > room || !@findAllocation(source, &firstByte, &byteCount))
        return false;
    // The kernel may need fewer elements than its loops suggest, and the allocation may end there.
    const size_t wanted = (size_t)elements * sizeof(Element), left = firstByte + byteCount - (unsigned long long)source;
    return cudaMemcpyToSymbolAsync(@tunedTables, source, wanted < left ? wanted : left, place, cudaMemcpyDefault)
        == cudaSuccess;
})";

/// By LauncherHelper. Calls point at these, which tells them from anything of the user's.
const std::array<Function, 3>& helperFunctions()
{
    static const std::array<Function, 3> functions{
        {{.name = "separateAllocations"}, {.name = "separateFootprints"}, {.name = "fillTable"}}};
    return functions;
}

std::string withFreeNames(std::string_view text, const Program& program)
{
    std::string result;
    for (size_t mark = text.find('@'); mark != std::string_view::npos; mark = text.find('@')) {
        const auto length =
            size_t(std::ranges::find_if_not(text.substr(mark + 1), isIdentifierCharacter) - text.begin());
        std::set<std::string> taken;
        result.append(text.substr(0, mark))
            .append(freshName(std::string(text.substr(mark + 1, length - mark - 1)), program, taken));
        text.remove_prefix(length);
    }
    return result.append(text);
}

} // namespace

NodePtr helperCall(const Program& program, LauncherHelper helper, std::vector<NodePtr> arguments)
{
    const Function& function = helperFunctions().at(size_t(helper));
    return build::call(withFreeNames("@" + function.name, program), types::boolean(), std::move(arguments), &function);
}

std::optional<LauncherHelper> helperCalledBy(const Node& node)
{
    for (size_t index = 0; index < helperFunctions().size(); ++index) {
        if (node.callee == &helperFunctions()[index])
            return LauncherHelper(index);
    }
    return std::nullopt;
}

std::set<LauncherHelper> helpersOf(const Draft& draft)
{
    std::set<LauncherHelper> helpers;
    for (const NodePtr& guard : draft.real->guards) {
        if (const std::optional<LauncherHelper> helper = helperCalledBy(*guard))
            helpers.insert(*helper);
    }
    return helpers;
}

std::string tableMemoryName(const Program& program)
{
    return withFreeNames("@tunedTables", program);
}

std::string tableMemoryDefinition(const Program& program)
{
    return fmt::format("__constant__ __align__(16) unsigned char {}[{}];", tableMemoryName(program), tableMemoryBytes);
}

std::string tableMemoryLock(const Program& program, const std::string& lockName)
{
    return withFreeNames(fmt::format("const std::lock_guard<std::mutex> {}(@tunedTablesMutex);", lockName), program);
}

std::vector<std::string> helperDefinitions(const Program& program, const std::set<LauncherHelper>& helpers)
{
    using enum LauncherHelper;
    std::vector<std::string> texts;
    if (helpers.contains(FillTable))
        texts.emplace_back("#include <mutex>");
    if (!helpers.empty())
        texts.emplace_back(findAllocationText);
    if (helpers.contains(SeparateAllocations) || helpers.contains(SeparateFootprints))
        texts.emplace_back(separateAllocationsText);
    if (helpers.contains(SeparateFootprints))
        texts.emplace_back(separateFootprintsText);
    if (helpers.contains(FillTable))
        texts.push_back(fmt::format("static {}\n{}", tableMemoryDefinition(program), fillTableText));
    for (std::string& text : texts)
        text = withFreeNames(text, program);
    return texts;
}

} // namespace heddle
