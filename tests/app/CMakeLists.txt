add_library(heddle_app_test_support STATIC HeddleProcess.cpp HeddleProcess.h)
target_link_libraries(heddle_app_test_support PUBLIC heddle_test_support)
target_compile_options(heddle_app_test_support PRIVATE -O0)
add_dependencies(heddle_app_test_support heddle)

heddle_test(tst_CommandLine.cpp LIBRARIES heddle_app_test_support)
target_compile_definitions(tst_CommandLine PRIVATE HEDDLE_CMAKE="${CMAKE_COMMAND}"
    HEDDLE_BUILD_DIR="${PROJECT_BINARY_DIR}")
# It installs the build, which holds the window.
add_dependencies(tst_CommandLine heddle-gui)

heddle_test(tst_TuneOnGpu.cpp LIBRARIES heddle_app_test_support LABELS gpu)
