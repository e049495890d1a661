#pragma once

#include <cupti_result.h>
#include <stdexcept>

namespace heddle {

struct CuptiError : std::runtime_error {
    explicit CuptiError(const std::string& message, CUptiResult result = CUPTI_ERROR_UNKNOWN)
        : std::runtime_error(message)
        , status(result)
    {
    }

    CUptiResult status;
};

/// Loads CUPTI on first use, so that the worker starts without it. Throws CuptiError.
void* cuptiFunction(const char* name);
/// Throws a CuptiError that names the call, unless it succeeded.
void requireCupti(const char* name, CUptiResult status);

} // namespace heddle

#define CUPTI_STATUS_OF(function, ...)                                                                                 \
    reinterpret_cast<decltype(&(function))>(heddle::cuptiFunction(#function))(__VA_ARGS__)
#define REQUIRE_CUPTI(function, parameters) heddle::requireCupti(#function, CUPTI_STATUS_OF(function, &(parameters)))
