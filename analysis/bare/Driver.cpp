#include "Driver.h"

#include <fmt/format.h>

namespace heddle {

namespace {

// It follows the user's text, so its names must be ones that no macro of theirs has.
constexpr std::string_view support = R"(
#include <stdio.h>
#include <stdlib.h>
static void heddle_check(bool heddle_holds, const char *heddle_what)
{
    if (heddle_holds) return;
    fprintf(stderr, "%s: %s\n", heddle_what, cudaGetErrorString(cudaGetLastError()));
    exit(1);
}
template <class HeddleNumber>
struct HeddleBuffer {
    size_t heddle_bytes;
    HeddleNumber *heddle_host;
    void *heddle_device;
    HeddleBuffer(size_t heddle_size, double heddle_low, double heddle_high, const char *heddle_path, long heddle_offset)
        : heddle_bytes(heddle_size), heddle_host((HeddleNumber *)malloc(heddle_size))
    {
        static unsigned long long heddle_state = 1;
        heddle_check(heddle_host && cudaMalloc(&heddle_device, heddle_bytes) == cudaSuccess, "a buffer is too large");
        const bool heddle_whole = HeddleNumber(0.5) != 0.5;
        for (size_t heddle_at = 0; !*heddle_path && heddle_at < heddle_bytes / sizeof(HeddleNumber); heddle_at++) {
            heddle_state = heddle_state * 6364136223846793005ULL + 1442695040888963407ULL;
            const double heddle_step = (heddle_state >> 11) / 9007199254740992.0 * (heddle_high - heddle_low + heddle_whole);
            heddle_host[heddle_at] = HeddleNumber(heddle_low + (heddle_whole ? (long long)heddle_step : heddle_step));
        }
        if (*heddle_path) {
            FILE *heddle_file = fopen(heddle_path, "rb");
            heddle_check(heddle_file && !fseek(heddle_file, heddle_offset, SEEK_SET)
                             && fread(heddle_host, 1, heddle_bytes, heddle_file) == heddle_bytes, heddle_path);
            fclose(heddle_file);
        }
        cudaMemcpy(heddle_device, heddle_host, heddle_bytes, cudaMemcpyHostToDevice);
    }
    template <class HeddleElement> operator HeddleElement *() const { return (HeddleElement *)heddle_device; }
    ~HeddleBuffer()
    {
        heddle_check(cudaPeekAtLastError() == cudaSuccess
                         && cudaMemcpy(heddle_host, heddle_device, heddle_bytes, cudaMemcpyDeviceToHost) == cudaSuccess,
                     "a kernel fails on the made-up data");
        unsigned long long heddle_bits = 0;
        for (size_t heddle_at = 0; heddle_at < heddle_bytes; heddle_at++)
            heddle_bits = (heddle_bits ^ ((unsigned char *)heddle_host)[heddle_at]) * 1099511628211ULL;
        printf("bits %016llx\n", heddle_bits);
        free(heddle_host);
        cudaFree(heddle_device);
    }
};
)";

std::string literalOf(std::string_view text)
{
    std::string literal;
    for (const char character : text)
        literal += fmt::format("\\{:03o}", static_cast<unsigned char>(character));
    return '"' + literal + '"';
}

std::string callOf(const DrivenKernel& kernel)
{
    std::string lines;
    std::vector<std::string> values;
    for (const MadeUpArgument& argument : kernel.arguments) {
        const Type& type = *argument.parameter->type;
        if (!type.isPointer()) {
            // An enumeration takes no plain number.
            values.push_back(fmt::format("({})({})", type.spelling, argument.value));
            continue;
        }
        const BufferContents& contents = argument.contents;
        values.push_back("heddle_buffer_" + argument.parameter->name);
        lines += fmt::format("HeddleBuffer<{}> {}({}, {:#}, {:#}, {}, {});\n", argument.number->spelling, values.back(),
                             argument.count * type.element->bytes, contents.low, contents.high,
                             literalOf(contents.path), contents.offset);
    }
    return braced(fmt::format("{}{}({});", lines, kernel.launchFunction, fmt::join(values, ", ")), "    ");
}

} // namespace

std::string driverFor(const std::vector<DrivenKernel>& kernels)
{
    std::vector<std::string> calls;
    std::string names;
    for (const DrivenKernel& kernel : kernels) {
        calls.push_back(callOf(kernel));
        names += " " + kernel.kernel;
    }
    // Other files launch these kernels too. One that is named a second time is never changed in place.
    return fmt::format("{}#define HEDDLE_KERNELS{}\nint main()\n{}\n", support, names,
                       braced(fmt::format("{}", fmt::join(calls, "\n")), "    "));
}

} // namespace heddle
