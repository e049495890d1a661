#pragma once

#include "analysis/support/SourceFile.h"

#include <map>

namespace heddle {

/// What stands at namespace scope in the user's files.
struct Outline {
    struct Declaration {
        SourceRange range;
        std::vector<std::string> names; ///< that it declares
        bool isForDevice = false; ///< device code may use it
        bool isFoundWithoutName = false; ///< an operator or a using-directive
        std::vector<SourceRange> hostOnlyMembers;
    };

    struct Include {
        SourceRange range;
        std::string name;
        const SourceFile* userFile = nullptr; ///< null for a system header
    };

    std::vector<Declaration> declarations;
    std::vector<SourceRange> namespaceBraces; ///< each `namespace a {` and each closing brace
    std::vector<SourceRange> scopes; ///< namespaces and `extern "C"` blocks
    std::vector<Include> includes;
    std::vector<SourceRange> inactive; ///< what the preprocessor skipped
    std::multimap<std::string, SourceRange, std::less<>> macros; ///< definitions, from the name on
};

} // namespace heddle
