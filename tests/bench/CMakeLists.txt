# Its figures depend on the machine and on what else runs there, so it is built with the tests but run by hand.
add_executable(bench_AnalysisLatency AnalysisLatency.cpp)
target_link_libraries(bench_AnalysisLatency PRIVATE heddle_core)

add_executable(bench_WindowLatency WindowLatency.cpp)
target_link_libraries(bench_WindowLatency PRIVATE heddle_window_driver)
