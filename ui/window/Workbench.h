#pragma once

class QMainWindow;

namespace heddle::ui {

class Classroom;
class Docks;
class EditorArea;
class ExportActions;
class FileActions;
class Inspection;
class Measurements;
class Preferences;

/// The parts of one window, which owns them. Each is made after those above it.
struct Workbench {
    QMainWindow* window = nullptr;
    Preferences* preferences = nullptr;
    Inspection* inspection = nullptr;
    Measurements* measurements = nullptr;
    EditorArea* area = nullptr;
    Docks* docks = nullptr;
    FileActions* files = nullptr;
    ExportActions* exports = nullptr;
    Classroom* classroom = nullptr;
};

} // namespace heddle::ui
