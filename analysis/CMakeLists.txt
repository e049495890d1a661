include(LibClang)

heddle_library(heddle_analysis)
target_link_libraries(heddle_analysis PUBLIC fmt::fmt PRIVATE clang::libclang cuda::headers)
target_compile_definitions(heddle_analysis PRIVATE HEDDLE_CLANG_RESOURCES="${CLANG_RESOURCE_DIR}")
target_precompile_headers(heddle_analysis PRIVATE <algorithm> <functional> <map> <memory> <optional> <set> <string>
    <unordered_map> <variant> <vector> <fmt/format.h>)
