# Runs whole CUDA programs on the CPU. It shares no code with Heddle, so that it cannot share Heddle's mistakes.
#   include/   stands in for the CUDA headers
#   runtime/   stands in for the CUDA run-time library

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
set(HEDDLE_CPU_COMPILER ${CMAKE_CXX_COMPILER})

set(standIns ${CMAKE_CURRENT_SOURCE_DIR}/include)

file(GLOB runtimeSources CONFIGURE_DEPENDS runtime/*.cpp runtime/*.h)
add_library(heddle_cpu_runtime STATIC ${runtimeSources})
# SYSTEM, because these headers must spell NVIDIA's reserved names, which the linter rejects.
target_include_directories(heddle_cpu_runtime SYSTEM PRIVATE ${standIns})
target_link_libraries(heddle_cpu_runtime PRIVATE Boost::context)

# C++17 is nvcc's default. The programs are small, so optimising them costs more than it saves.
set(compileFlags -std=c++17 -O0 -g1 -pipe -fsanitize=address,alignment -fno-sanitize-recover=all
    -ffp-contract=off -fno-strict-aliasing -fwrapv -I${CMAKE_CURRENT_BINARY_DIR}/precompiled -I${standIns})

file(GLOB_RECURSE standInHeaders CONFIGURE_DEPENDS include/*.h)
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/precompiled/heddle_cpu/Prelude.h.gch)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/precompiled/heddle_cpu)
add_custom_command(OUTPUT ${prelude}
    COMMAND ${HEDDLE_CPU_COMPILER} ${compileFlags} -x c++-header ${standIns}/heddle_cpu/Prelude.h -o ${prelude}
    DEPENDS ${standInHeaders} ${HEDDLE_CPU_COMPILER}
    COMMENT "Precompiling the CPU runner's prelude"
    VERBATIM)
add_custom_target(heddle_cpu_prelude DEPENDS ${prelude})

# A position-independent program can be loaded where the sanitizer wants its heap.
set(buildFlags ${compileFlags} -include heddle_cpu/Prelude.h -Winvalid-pch -no-pie
    $<TARGET_FILE:heddle_cpu_runtime> $<TARGET_FILE:Boost::context>)
# The default linker takes a third of a small program's build.
find_program(HEDDLE_CPU_LINKER ld.gold)
if(HEDDLE_CPU_LINKER)
    list(APPEND buildFlags -fuse-ld=gold)
endif()
list(JOIN buildFlags "|" buildFlags)

add_library(heddle_cpu_runner STATIC CpuProgram.cpp CpuProgram.h Translation.cpp Translation.h)
target_link_libraries(heddle_cpu_runner PUBLIC Qt6::Core)
target_compile_definitions(heddle_cpu_runner PRIVATE
    HEDDLE_CPU_COMPILER="${HEDDLE_CPU_COMPILER}" HEDDLE_CPU_FLAGS="${buildFlags}")
add_dependencies(heddle_cpu_runner heddle_cpu_runtime heddle_cpu_prelude)

heddle_test(tst_CpuProgram.cpp LIBRARIES heddle_cpu_runner)
target_compile_definitions(tst_CpuProgram PRIVATE HEDDLE_CPU_PROGRAMS="${PROJECT_SOURCE_DIR}/tests/programs")
