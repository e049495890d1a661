#include "Cupti.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <string>

namespace heddle {

namespace {

void* openCupti()
{
    const std::string file = "libcupti.so." + std::to_string(CUDART_VERSION / 1000);
    void* library = dlopen(file.c_str(), RTLD_NOW);
    if (!library)
        throw CuptiError(dlerror());
    return library;
}

} // namespace

void* cuptiFunction(const char* name)
{
    static void* const library = openCupti();
    void* function = dlsym(library, name);
    if (!function)
        throw CuptiError(std::string("this CUPTI lacks ") + name);
    return function;
}

void requireCupti(const char* name, CUptiResult status)
{
    if (status == CUPTI_SUCCESS)
        return;
    const char* text = nullptr;
    CUPTI_STATUS_OF(cuptiGetResultString, status, &text);
    throw CuptiError(std::string(name) + " gave " + (text ? text : "error " + std::to_string(status)), status);
}

} // namespace heddle
