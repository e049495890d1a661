#pragma once

#include "Workbench.h"

namespace heddle::ui {

class Commands;

/// The main actions, and the choice of kernel and target device.
void buildToolBar(const Workbench& bench, const Commands& commands);
/// The state of the analysis, a measurement's progress with Cancel, and the file's format.
void buildStatusBar(const Workbench& bench);

} // namespace heddle::ui
