#include "utils/cpx/parents.h"

#include <ranges>

namespace ac::cpx {

bool Parents::make(Copy& copy) {
    const Location& to = copy.to;
    const Preserve& preserve = settings_.preserve;
    // The destination's path ends with the source's.
    const std::string_view source = without_trailing_slashes(copy.from.name);
    const auto parent_at = [&](size_t end) {
        const size_t cut = to.name.size() - end;
        return Copy{.from = Location::at(std::string(source.substr(0, source.size() - cut))),
                    .to = {to.directory, to.name.substr(0, end), nullptr,
                           to.operand.substr(0, to.operand.size() - cut)}};
    };
    const auto is_in_the_way = [&](const Copy& parent) {
        return !S_ISDIR(parent.dest.st_mode) &&
               !report_.fail(parent.to.quoted() + " exists but is not a directory");
    };

    const size_t length = without_trailing_slashes(leading_part(to.name)).size();
    if (length == 0) return true;
    if (Copy last = parent_at(length); last.to.stat(last.dest, true)) return !is_in_the_way(last);

    for (size_t end = to.name.find('/'); end <= length;
         end = to.name.find('/', to.name.find_first_not_of('/', end))) {
        Copy parent = parent_at(end);
        copy.is_new = parent.is_new = !parent.to.stat(parent.dest, true);
        const bool needs_source =
            parent.is_new || preserve.ownership || preserve.mode || preserve.timestamps;
        if (needs_source) {
            const int error = !parent.from.stat(parent.source, true) ? errno
                              : S_ISDIR(parent.source.st_mode)       ? 0
                                                                     : ENOTDIR;
            if (error != 0) return report_.fail("failed to get attributes of", parent.from, error);
            parent.attributes = Attributes(settings_, {parent.from, -1, true});
        }
        if (parent.is_new ? !make_one(parent) : is_in_the_way(parent)) return false;
        if (needs_source) parents_.push_back(std::move(parent));
    }
    return true;
}

bool Parents::make_one(Copy& parent) {
    const Preserve& preserve = settings_.preserve;
    const Location& to = parent.to;
    if (preserve.ownership || preserve.mode) {
        parent.withheld = permissions_to_withhold(settings_, parent);
    }
    const mode_t mode = preserve.default_mode ? ACCESSPERMS : parent.source.st_mode & ALLPERMS;
    if (mkdirat(to.directory, to.c_name(), mode & ~parent.withheld) != 0) {
        return report_.fail("cannot make directory", to, errno);
    }
    if (settings_.verbose) report_.say(parent.from.path() + " -> " + to.path());
    if (!to.stat(parent.dest, false)) return report_.fail("failed to get attributes of", to, errno);
    parent.widened = (parent.dest.st_mode & S_IRWXU) != S_IRWXU;
    if (const int error = parent.widened ? change_mode({to}, parent.dest.st_mode | S_IRWXU) : 0) {
        return report_.fail("setting permissions for", to, error);
    }
    return parent.attributes.copy_context(settings_, report_, {parent.from, -1, true}, {to});
}

bool Parents::finish_one(const Copy& parent) {
    const Preserve& preserve = settings_.preserve;
    // One that was there may be a symbolic link, and then stands for its directory.
    Location location = parent.to;
    if (!parent.is_new) location.name += '/';
    const Node to = {location};
    int error = preserve.timestamps ? change_times(to, parent.source) : 0;
    if (error != 0) return report_.fail("failed to preserve times for", location, error);
    error = preserve.ownership ? change_owner({parent.to}, parent.source) : 0;
    if (error != 0 && !is_excused_from_owning(settings_, error)) {
        return report_.fail("failed to preserve ownership for", location, error);
    }
    if (preserve.mode) {
        return copy_permissions(report_, parent, {parent.from, -1, true}, to,
                                parent.source.st_mode);
    }
    const mode_t late = parent.withheld & ~settings_.umask;
    if (!parent.widened && (late & ~parent.dest.st_mode) == 0) return true;
    error = change_mode(to, parent.dest.st_mode | late);
    return error == 0 || report_.fail("failed to preserve permissions for", location, error);
}

void Parents::finish() {
    for (const Copy& parent : parents_ | std::views::reverse) {
        if (!finish_one(parent)) return;
    }
}

}  // namespace ac::cpx
