add_subdirectory(support/cpu)
