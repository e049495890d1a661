add_library(heddle_window_driver STATIC WindowDriver.cpp WindowDriver.h ScriptedGpu.cpp ScriptedGpu.h)
target_link_libraries(heddle_window_driver PUBLIC heddle_ui heddle_test_support)
target_compile_options(heddle_window_driver PRIVATE -O0)
add_dependencies(heddle_window_driver heddle_helpers)

foreach(journey Editing Inspecting Benchmarking Exporting Teaching)
    heddle_test(tst_${journey}.cpp LIBRARIES heddle_window_driver)
endforeach()
heddle_test(tst_BenchmarkJourney.cpp LIBRARIES heddle_window_driver LABELS gpu)

heddle_test(tst_GuiCommand.cpp LIBRARIES heddle_test_support)
add_dependencies(tst_GuiCommand heddle-gui)
