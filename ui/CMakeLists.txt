find_package(Qt6 REQUIRED COMPONENTS PrintSupport Svg)
find_path(QSCINTILLA_INCLUDE Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_path(QCUSTOMPLOT_INCLUDE qcustomplot.h REQUIRED)
find_library(QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 REQUIRED)

heddle_library(heddle_ui)
set_target_properties(heddle_ui PROPERTIES AUTOMOC ON)
target_include_directories(heddle_ui SYSTEM PUBLIC ${QSCINTILLA_INCLUDE} ${QCUSTOMPLOT_INCLUDE})
target_link_libraries(heddle_ui PUBLIC heddle_core Qt6::Widgets Qt6::PrintSupport Qt6::Svg ${QSCINTILLA_LIBRARY}
    ${QCUSTOMPLOT_LIBRARY})
# The window's time goes to Qt's own code, so its build is kept short instead.
target_compile_options(heddle_ui PRIVATE -O1)
target_precompile_headers(heddle_ui PRIVATE <condition_variable> <deque> <set> <stop_token> <variant> <QtWidgets>
    <Qsci/qsciscintilla.h> <qcustomplot.h>)
