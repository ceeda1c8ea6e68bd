#include "utils/cpx/links.h"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>

#include "common/fs/path.h"
#include "common/io/descriptors.h"

namespace ac::cpx {
namespace {

// MAKE(name) makes a link in TO's directory, and returns as a system call does.
int replace_with(const Location& to, const auto& make) {
    for (unsigned attempt = 0;; attempt++) {
        const Location spare = to.sibling(fmt::format(".cpx{}.{}", getpid(), attempt));
        if (make(spare.c_name()) != 0) {
            if (errno == EEXIST && attempt < 1000) continue;
            return errno;
        }
        const int renamed = renameat(to.directory, spare.c_name(), to.directory, to.c_name());
        const int error = renamed == 0 ? 0 : errno;
        // Renaming one link of a file to another leaves both.
        unlinkat(to.directory, spare.c_name(), 0);
        return error;
    }
}

bool cannot_link(Report& report, const Location& from, const Location& to, int error) {
    return report.fail("cannot create hard link " + to.quoted() + " to", from, error);
}

}  // namespace

int make_symlink(const std::string& text, const Location& to, bool replace) {
    const auto make = [&](const char* name) { return symlinkat(text.c_str(), to.directory, name); };
    if (make(to.c_name()) == 0) return 0;
    return errno == EEXIST && replace ? replace_with(to, make) : errno;
}

int read_symlink(const Location& location, std::string& text) {
    for (text.resize(256);; text.resize(text.size() * 16)) {
        const ssize_t size =
            readlinkat(location.directory, location.c_name(), text.data(), text.size());
        if (size < 0) return errno;
        if (static_cast<size_t>(size) == text.size()) continue;
        text.resize(size);
        return 0;
    }
}

bool make_hard_link(Report& report, const Location& from, const Location& to, bool follow,
                    bool replace, bool says_removed) {
    const auto make = [&](const char* name) {
        return linkat(from.directory, from.c_name(), to.directory, name,
                      follow ? AT_SYMLINK_FOLLOW : 0);
    };
    if (make(to.c_name()) == 0) return true;
    const int error = errno == EEXIST && replace ? replace_with(to, make) : errno;
    if (error != 0) return cannot_link(report, from, to, error);
    if (says_removed) report.removed(to);
    return true;
}

const FirstCopies::First* FirstCopies::find(FileId source) const {
    const auto found = firsts_.find(source);
    return found != firsts_.end() ? &found->second : nullptr;
}

const FirstCopies::First* FirstCopies::add(FileId source, const Location& to,
                                           std::optional<FileId> directory) {
    const auto [location, is_first] = firsts_.try_emplace(source);
    if (!is_first) return &location->second;
    location->second = {to.path(), directory};
    return nullptr;
}

bool link_to_first(Report& report, const FirstCopies::First& first, const Location& to,
                   bool follow) {
    Location from = Location::at(first.path);
    UniqueFd directory;
    if (first.directory) {
        directory.reset(open(from.sibling(".").c_name(), O_PATH | O_DIRECTORY | O_CLOEXEC));
        Stat status{};
        if (!directory || fstat(directory.get(), &status) != 0) {
            return cannot_link(report, from, to, errno);
        }
        if (id_of(status) != *first.directory) return cannot_link(report, from, to, ENOENT);
        from.directory = directory.get();
        from.name = fs::last_component(first.path);
    }
    return make_hard_link(report, from, to, follow, true, true);
}

}  // namespace ac::cpx
