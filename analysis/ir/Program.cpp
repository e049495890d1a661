#include "Program.h"

namespace heddle {

std::string Function::templateArgumentList() const
{
    std::string list;
    for (const TemplateArgument& argument : templateArguments)
        list += (list.empty() ? "<" : ", ") + argument.spelling;
    return list.empty() ? list : list + ">";
}

std::vector<const LaunchSite*> Program::sitesOf(const Function& kernel) const
{
    std::vector<const LaunchSite*> found;
    for (const LaunchSite& site : sites) {
        if (site.kernel == &kernel)
            found.push_back(&site);
    }
    return found;
}

} // namespace heddle
