add_executable(heddle-gui main.cpp GuiArguments.cpp GuiArguments.h)
target_link_libraries(heddle-gui PRIVATE heddle_ui)
add_dependencies(heddle-gui heddle_helpers)
install(TARGETS heddle-gui DESTINATION bin)
