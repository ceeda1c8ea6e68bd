#include "utils/magicgrep/exclusions.h"

#include "common/fs/path.h"

namespace ac::magicgrep {

void Exclusions::add_to(fs::WalkOptions& options) {
    if (settings_.gitignore) gitignore_.emplace();
    if (!gitignore_ && settings_.excluded_directories.empty()) return;
    options.excluder_for = [this](const fs::DirRef& directory, int fd) -> fs::Excluder {
        fs::Excluder by_git = gitignore_ ? gitignore_->excluder_for(directory, fd) : nullptr;
        const fs::GlobSet& globs = settings_.excluded_directories;
        if (globs.empty()) return by_git;
        return [&globs, by_git = std::move(by_git), path = directory->path()](std::string_view name,
                                                                              unsigned type) {
            return (type == DT_DIR && globs.matches(fs::join_path(path, name))) ||
                   (by_git && by_git(name, type));
        };
    };
}

bool Exclusions::excludes(const fs::Visit& visit) const {
    const std::string_view path = visit.path;
    if (fs::type_of(*visit.entry) != DT_DIR)
        return !settings_.excluded_files.empty() && settings_.excluded_files.matches(path);
    return visit.entry->type != DT_DIR &&
           settings_.excluded_directories.matches(path.substr(0, path.find_last_not_of('/') + 1));
}

bool Exclusions::excludes(std::string_view path) const {
    if (!settings_.excluded_files.empty() && settings_.excluded_files.matches(path)) return true;
    if (settings_.excluded_directories.empty()) return false;
    for (size_t end = 0; (end = path.find('/', end + 1)) != std::string_view::npos;) {
        const std::string_view name = fs::last_component(path.substr(0, end));
        if (name != "." && name != ".." &&
            settings_.excluded_directories.matches(path.substr(0, end)))
            return true;
    }
    return false;
}

}  // namespace ac::magicgrep
