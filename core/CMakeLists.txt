heddle_library(heddle_core)
target_link_libraries(heddle_core PUBLIC heddle_analysis Qt6::Core PRIVATE Qt6::Concurrent)
target_compile_definitions(heddle_core PRIVATE HEDDLE_BUILD_CUDA_ROOT="${HEDDLE_CUDA_ROOT}"
    HEDDLE_HELPER_DIR="${HEDDLE_HELPER_DIR}" PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(heddle_core PRIVATE <algorithm> <functional> <future> <map> <memory> <optional> <set>
    <string> <variant> <vector> <fmt/format.h> <QFile> <QJsonObject> <QProcess>)
# dtl has an error in a member that nothing here instantiates.
set_source_files_properties(diff/LineDiff.cpp PROPERTIES COMPILE_OPTIONS -Wno-template-body)
