add_library(heddle_test_support STATIC Fixtures.cpp Fixtures.h)
target_link_libraries(heddle_test_support PUBLIC heddle_analysis Qt6::Test)
target_compile_definitions(heddle_test_support PRIVATE HEDDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    HEDDLE_BUILD_CUDA_ROOT="${HEDDLE_CUDA_ROOT}")
