#include "common/fs/gitignore.h"

#include <fcntl.h>

#include <list>

#include "common/fs/git/repository.h"
#include "common/io/canonical_path.h"

namespace ac::fs {

// A directory, from the top of its repository down.
struct Gitignore::Level {
    // PREFIX leads from DIRECTORY to this one. OWN is the repository that starts here, if any.
    Level(const Level* above, std::string_view its_name, std::shared_ptr<const GitRepository> own,
          int directory, const std::string& prefix)
        : repository(std::move(own)) {
        if (!repository) {
            parent = above;
            name = its_name;
            repository = above->repository;
            path_size = above->path_size + name.size() + 1;
            is_ignored = above->is_ignored || above->rules_ignore(above->path() + name, true);
            next_with_rules = above->rules.empty() ? above->next_with_rules : above;
        }
        if (!is_ignored)
            rules = {read_regular_file(directory, prefix + ".gitignore", false),
                     repository->ignores_case()};
        needs_path =
            rules.needs_path() ||
            (parent != nullptr ? parent->needs_path
                               : repository->tracks_any() || repository->rules().needs_path());
    }

    // With a slash at its end, unless it is the top. Empty if nothing would look at it.
    std::string path() const {
        std::string path(needs_path ? path_size : 0, '/');
        for (const Level* one = this; needs_path && one->parent != nullptr; one = one->parent) {
            one->name.copy(&path[one->parent->path_size], one->name.size());
        }
        return path;
    }

    // ENTRY is path() and a name.
    bool rules_ignore(std::string_view entry, bool is_directory) const {
        for (const Level* one = this; one != nullptr; one = one->next_with_rules) {
            const auto verdict =
                one->rules.verdict(entry.substr(needs_path ? one->path_size : 0), is_directory);
            if (verdict) return *verdict;
        }
        return repository->rules().verdict(entry, is_directory).value_or(false);
    }

    std::shared_ptr<const GitRepository> repository;
    const Level* parent = nullptr;
    const Level* next_with_rules = nullptr;
    std::string name;
    size_t path_size = 0;
    IgnoreRules rules;
    bool is_ignored = false;  // and entered for the sake of files that git tracks, or as an operand
    bool needs_path = false;
};

// A directory's own is the last. An operand also has those above it.
struct Gitignore::Levels : Attachment {
    std::list<Level> all;
};

Gitignore::Gitignore() = default;
Gitignore::~Gitignore() = default;

void Gitignore::add_levels_above(const std::string& operand, Levels& levels) {
    std::string path = operand + "/";
    std::shared_ptr<const GitRepository> repository;
    size_t end = path.size() - 1;
    const std::scoped_lock lock(mutex_);
    while (!repository && end > 0) {
        end = path.rfind('/', end - 1);
        const auto [known, is_new] = repositories_.try_emplace(path.substr(0, end + 1));
        if (is_new) known->second = GitRepository::at(AT_FDCWD, known->first);
        repository = known->second;
    }
    if (!repository) return;
    levels.all.emplace_back(nullptr, "", repository, AT_FDCWD, path.substr(0, end + 1));
    for (size_t start = end + 1; (end = path.find('/', start)) + 1 < path.size(); start = end + 1) {
        levels.all.emplace_back(&levels.all.back(), path.substr(start, end - start), nullptr,
                                AT_FDCWD, path.substr(0, end + 1));
    }
}

std::unique_ptr<Gitignore::Levels> Gitignore::levels_for(const Directory& directory, int fd) {
    auto levels = std::make_unique<Levels>();
    std::shared_ptr<const GitRepository> own = GitRepository::at(fd, "");
    std::string name = directory.name();
    const Level* above = nullptr;
    if (directory.depth() > 1) {
        above = &static_cast<const Levels&>(directory.parent()->attachment()).all.back();
    } else if (!own) {
        const std::string path = canonical_path(working_directory().value_or("/"), name);
        if (path != "/") add_levels_above(path, *levels);
        name = path.substr(path.rfind('/') + 1);
        if (levels->all.empty()) {
            own = std::make_shared<const GitRepository>();
        } else {
            above = &levels->all.back();
        }
    }
    levels->all.emplace_back(above, name, std::move(own), fd, "");
    return levels;
}

Excluder Gitignore::excluder_for(const DirRef& directory, int fd) {
    if (directory->depth() == 0) return [](std::string_view, unsigned) { return false; };
    directory->attach_once([&] { return levels_for(*directory, fd); });
    const Level& level = static_cast<const Levels&>(directory->attachment()).all.back();
    std::string path = level.path();
    const size_t size = path.size();
    return
        [&level, fd, size, path = std::move(path)](std::string_view name, unsigned type) mutable {
            if (name == ".git") return true;
            path.resize(size);
            path += name;
            struct stat status{};
            if (type == DT_UNKNOWN && fstatat(fd, &path[size], &status, AT_SYMLINK_NOFOLLOW) == 0)
                type = IFTODT(status.st_mode);
            return (level.is_ignored || level.rules_ignore(path, type == DT_DIR)) &&
                   !level.repository->tracks(path);
        };
}

}  // namespace ac::fs
