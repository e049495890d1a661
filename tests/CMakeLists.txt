add_subdirectory(support/cpu)

foreach(part support analysis core ui app fuzz bench)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
