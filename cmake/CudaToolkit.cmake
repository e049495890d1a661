# Finds the toolkit beside nvcc. The one in .cuda comes first: scripts/setup unpacks it only
# where the system's is missing, too old or incomplete.
find_program(HEDDLE_NVCC nvcc HINTS ${PROJECT_SOURCE_DIR}/.cuda ENV CUDA_HOME ENV CUDA_PATH
    PATHS /usr/local/cuda PATH_SUFFIXES bin REQUIRED)
file(REAL_PATH ${HEDDLE_NVCC} nvcc)
cmake_path(GET nvcc PARENT_PATH nvccFolder)
cmake_path(GET nvccFolder PARENT_PATH HEDDLE_CUDA_ROOT)

set(roots ${HEDDLE_CUDA_ROOT} ${HEDDLE_CUDA_ROOT}/extras/CUPTI)
find_path(CUDA_INCLUDE cuda_runtime.h HINTS ${roots} PATH_SUFFIXES include REQUIRED)
find_path(CUPTI_INCLUDE cupti.h HINTS ${roots} PATH_SUFFIXES include REQUIRED)
add_library(cuda::headers INTERFACE IMPORTED)
target_include_directories(cuda::headers INTERFACE ${CUDA_INCLUDE} ${CUPTI_INCLUDE})

foreach(name cudart_static nvrtc cupti)
    find_library(CUDA_LIBRARY_${name} ${name} HINTS ${roots} PATH_SUFFIXES lib64 lib REQUIRED)
    add_library(cuda::${name} INTERFACE IMPORTED)
    target_link_libraries(cuda::${name} INTERFACE cuda::headers ${CUDA_LIBRARY_${name}} ${CMAKE_DL_LIBS})
endforeach()
