file(GLOB_RECURSE tests CONFIGURE_DEPENDS tst_*.cpp)
foreach(test ${tests})
    heddle_test(${test} LIBRARIES heddle_test_support)
endforeach()
