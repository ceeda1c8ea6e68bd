#include "utils/rmx/prompts.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/format/quote.h"
#include "common/io/directory_names.h"

namespace ac::rmx {
namespace {

// 0, EACCES, or why that is not known. A link is never protected.
int write_access(const fs::Visit& visit) {
    if (geteuid() == 0 || fs::type_of(*visit.entry) == DT_LNK) return 0;
    const fs::FdLease parent = visit.parent()->lease();
    if (parent.error() != 0) return parent.error();
    return check_write_access(parent.fd(), visit.c_name());
}

std::string_view kind_of(const fs::Entry& entry) {
    switch (entry.mode & S_IFMT) {
        case S_IFREG: return entry.size == 0 ? "regular empty file" : "regular file";
        case S_IFDIR: return "directory";
        case S_IFLNK: return "symbolic link";
        case S_IFBLK: return "block special file";
        case S_IFCHR: return "character special file";
        case S_IFIFO: return "fifo";
        case S_IFSOCK: return "socket";
        default: return "weird file";
    }
}

// 0 if the directory is empty, ENOTEMPTY, or the errno that hides the answer.
int emptiness(const fs::Visit& directory) {
    const fs::FdLease parent = directory.parent()->lease();
    if (parent.error() != 0) return parent.error();
    return check_empty(UniqueFd(
        openat(parent.fd(), directory.c_name(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)));
}

}  // namespace

Question question_about(const fs::Visit& visit, const Settings& settings) {
    const bool always = settings.prompt == Prompt::always;
    if (visit.entry->error != 0)
        return {.error = always || geteuid() != 0 ? visit.entry->error : 0};
    const int access = write_access(visit);
    if (access != 0 && access != EACCES) return {.error = access};
    if (access == 0 && !always) return {};

    const std::string what = (access == EACCES ? "write-protected " : "") +
                             std::string(kind_of(*visit.entry)) + " " + quote_name(visit.path);
    const int inside = visit.event == fs::Event::pre ? emptiness(visit) : 0;
    if (inside == 0) return {"remove " + what, 0, true};
    if (inside == ENOTEMPTY)
        return settings.recursive ? Question{"descend into " + what} : Question{.error = EISDIR};
    if (inside != EACCES || !settings.empty_directories) return {.error = inside};
    if (settings.recursive) return {};
    return {"attempt removal of inaccessible directory " + quote_name(visit.path), 0, true};
}

bool may_ask(Engine& engine, const Settings& settings, fs::WalkOptions options) {
    if (settings.prompt != Prompt::if_write_protected) return settings.prompt == Prompt::always;
    if (geteuid() == 0) return false;
    if (!settings.recursive) return true;

    // Most files are the user's own and writable, and those never leave the kernel.
    using fs::Filter;
    Filter& filter = options.filter = {};
    const auto own = filter.range(WALK_USER, geteuid(), geteuid(), Filter::omit, Filter::keep);
    const auto writable = filter.masked(WALK_MODE, S_IWUSR, S_IWUSR, own, Filter::keep);
    filter.start_at(filter.type_in(1U << DT_LNK, Filter::omit, writable));
    fs::Walk walk(engine, std::move(options));
    walk.start(settings.operands);
    while (const fs::Visit* visit = walk.next()) {
        if (visit->event == fs::Event::post || visit->entry->error == ENOENT) continue;
        if (write_access(*visit) != 0) return true;
    }
    return false;
}

}  // namespace ac::rmx
