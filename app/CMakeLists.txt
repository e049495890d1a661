# Only these two link NVIDIA's libraries, so that the command line and the window start without them.
file(GLOB workerSources CONFIGURE_DEPENDS worker/*.cpp worker/*.h)
add_executable(heddle-worker ${workerSources})
target_link_libraries(heddle-worker PRIVATE cuda::nvrtc cuda::cudart_static)

file(GLOB captureSources CONFIGURE_DEPENDS capture/*.cpp capture/*.h)
add_library(heddle-capture MODULE ${captureSources})
target_link_libraries(heddle-capture PRIVATE cuda::cupti)

# At run time they are given the libraries of the toolkit that Heddle finds then.
set_target_properties(heddle-worker heddle-capture PROPERTIES
    CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEDDLE_HELPER_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEDDLE_HELPER_DIR})
install(TARGETS heddle-worker heddle-capture DESTINATION ${HEDDLE_HELPER_DIR})
add_custom_target(heddle_helpers DEPENDS heddle-worker heddle-capture)

file(GLOB cliSources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_executable(heddle ${cliSources})
target_link_libraries(heddle PRIVATE heddle_core)
add_dependencies(heddle heddle_helpers)
install(TARGETS heddle DESTINATION bin)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/gui/CMakeLists.txt)
    add_subdirectory(gui)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/sample_kernels DESTINATION share/heddle)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/heddle)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/heddle)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/lessons DESTINATION share/heddle)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/heddle ${PROJECT_BINARY_DIR}/share/doc)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sample_kernels ${PROJECT_BINARY_DIR}/share/heddle/sample_kernels SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_BINARY_DIR}/share/heddle/lessons SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/heddle SYMBOLIC)
