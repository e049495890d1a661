# A static library of every source below the current folder.
function(heddle_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${name} STATIC ${sources})
endfunction()

# A Qt Test program from one file: heddle_test(path/tst_Name.cpp LIBRARIES ... [LABELS ...]).
function(heddle_test source)
    cmake_parse_arguments(ARG "" "" "LIBRARIES;LABELS" ${ARGN})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE Qt6::Test ${ARG_LIBRARIES})
    # Tests spend their time in the product and in compilers, so their own code builds unoptimised.
    target_compile_options(${name} PRIVATE -O0)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS "${ARG_LABELS}" ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    install(TARGETS ${name} DESTINATION bin COMPONENT tests EXCLUDE_FROM_ALL)
endfunction()
