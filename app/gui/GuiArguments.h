#pragma once

#include "core/project/Project.h"

#include <QStringList>

namespace heddle {

struct GuiArguments {
    QString file;
    QString screenshot;
    Project settings; ///< the flags and the program's arguments
    bool wantsHelp = false;
};

extern const char* const guiUsage;

/// `words` are all of argv.
Result<GuiArguments> parseGuiArguments(const std::vector<std::string>& words);

} // namespace heddle
