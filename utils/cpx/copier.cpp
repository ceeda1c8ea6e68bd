// What decides whether an entry is copied. make.cpp has what then makes it.
#include "utils/cpx/copier.h"

#include <unistd.h>

#include "common/fs/path.h"
#include "utils/cpx/backup.h"
#include "utils/cpx/overwrite.h"

namespace ac::cpx {
namespace {

std::optional<FileId> dest_id_of(const OpenDirectory* dir) {
    return dir != nullptr ? std::optional(id_of(dir->copy.dest)) : std::nullopt;
}

// Whether a symbolic link in the destination's place stands for what it points to.
bool looks_through_dest(const Settings& settings, mode_t source) {
    if (settings.symbolic_link || settings.hard_link || settings.backup != Backup::none ||
        settings.remove_destination) {
        return false;
    }
    if (S_ISREG(source)) return true;
    return settings.reads_special_files && !S_ISLNK(source) &&
           (!S_ISDIR(source) || settings.keep_directory_symlink);
}

bool has_changed_since(const Stat& status, const timespec& start) {
    const auto key = [](const timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); };
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    return key(start) < key(status.st_ctim) && key(status.st_ctim) <= key(now);
}

}  // namespace

Copy copy_in(const OpenDirectory& dir, std::string_view name) {
    const bool is_new = dir.copy.is_new;
    return {.from = {dir.from.fd(), std::string(name), &dir.copy.from},
            .to = {dir.to.get(), std::string(name), &dir.copy.to},
            .is_new = is_new,
            .may_have_acl = !is_new || dir.gives_acls};
}

void Copier::start_operand(const Copy& copy, bool is_one_of_many) {
    operand_ = {copy.from, copy.to};
    is_one_of_many_ = is_one_of_many;
    has_met_itself_ = false;
    clock_gettime(CLOCK_REALTIME, &operand_start_);
}

bool Copier::stat_source(Copy& copy) {
    if (!copy.from.stat(copy.source, settings_.follows(copy.from.is_operand()))) {
        return report_.fail("cannot stat", copy.from, errno);
    }
    return settings_.recursive || !S_ISDIR(copy.source.st_mode) ||
           report_.fail("-r not specified; omitting directory " + copy.from.quoted());
}

bool Copier::is_first_mention(const Copy& copy) {
    if (!copy.from.is_operand() || !is_one_of_many_ || settings_.backup != Backup::none)
        return true;
    for (auto [one, end] = sources_.equal_range(id_of(copy.source)); one != end; one++) {
        if (!is_same_mention(Location::at(one->second), copy.from)) continue;
        report_.warn("warning: source file " + copy.from.quoted() + " specified more than once");
        return false;
    }
    sources_.emplace(id_of(copy.source), copy.from.name);
    return true;
}

void Copier::note_made(const Copy& copy) {
    Stat status{};
    if (copy.to.is_operand() && is_one_of_many_ && copy.to.stat(status, false)) {
        made_.emplace(copy.to.name, status.st_dev, status.st_ino);
    }
}

bool Copier::was_made(const Location& to, const Stat& status) const {
    return to.is_operand() && made_.contains({to.name, status.st_dev, status.st_ino});
}

// Leaves in copy.dest a symbolic link that leads nowhere.
bool Copier::find_dest(Copy& copy) {
    dest_is_link_ = dest_is_loop_ = false;
    if (copy.is_new) return true;
    bool found = copy.to.stat(copy.dest, false);
    const bool looks_through = looks_through_dest(settings_, copy.source.st_mode);
    if (found && S_ISLNK(copy.dest.st_mode)) {
        const bool has_appeared = !copy.to.is_operand() && !old_links_.contains(id_of(copy.dest)) &&
                                  has_changed_since(copy.dest, operand_start_);
        // Replacing one of its names will change it.
        if (!has_appeared && copy.dest.st_nlink > 1) old_links_.insert(id_of(copy.dest));
        if (has_appeared && looks_through) {
            return report_.fail("will not copy " + copy.from.quoted() +
                                " through just-created symlink " + copy.to.quoted());
        }
        dest_is_link_ = looks_through;
        if (looks_through) found = copy.to.stat(copy.dest, true);
    }
    // It cannot be opened, and so will be removed.
    dest_is_loop_ = !found && errno == ELOOP && settings_.force && looks_through;
    if (dest_is_loop_) return true;
    copy.is_new = !found;
    return found || errno == ENOENT || report_.fail("cannot stat", copy.to, errno);
}

bool Copier::may_meet_again(const Copy& copy) const {
    return copy.source.st_nlink > 1 || settings_.follows(copy.from.is_operand());
}

// Files that are linked in the source become so in the destination, even if they are skipped.
bool Copier::skip_up_to_date(const Copy& copy, const OpenDirectory* parent) {
    const FileId id = id_of(copy.source);
    const FirstCopies::First* first = may_meet_again(copy) || parent == nullptr
                                          ? firsts_.add(id, copy.to, dest_id_of(parent))
                                          : firsts_.find(id);
    return first == nullptr ||
           link_to_first(report_, *first, copy.to, settings_.follows(copy.from.is_operand()));
}

bool Copier::may_replace(Copy& copy, const OpenDirectory* parent) {
    const Update update = settings_.update;
    const bool replaces_none = update == Update::none || update == Update::none_fail;
    const Overlap overlap = replaces_none ? Overlap::harmless : overlap_of(settings_, copy);
    if (overlap == Overlap::same_file) {
        return report_.fail(copy.from.quoted() + " and " + copy.to.quoted() + " are the same file");
    }
    if (S_ISDIR(copy.source.st_mode)) return overlap == Overlap::harmless;

    if (update == Update::none_fail) return report_.fail("not replacing " + copy.to.quoted());
    if (update == Update::older && is_up_to_date(settings_, copy)) {
        if (!skip_up_to_date(copy, parent)) return false;
    } else if (update != Update::none) {
        if (!settings_.interactive || report_.ask(overwrite_question(settings_, copy))) {
            return overlap == Overlap::harmless;
        }
        report_.fail_silently();
    }
    if (settings_.debug) report_.say("skipped " + copy.to.quoted());
    return false;
}

bool Copier::make_room(Copy& copy) {
    const bool from_directory = S_ISDIR(copy.source.st_mode);
    const bool to_directory = S_ISDIR(copy.dest.st_mode);
    const bool backs_up = settings_.backup != Backup::none;
    if (from_directory != to_directory && !backs_up) {
        const auto kind = [](bool directory) {
            return directory ? "directory " : "non-directory ";
        };
        return report_.fail(std::string("cannot overwrite ") + kind(to_directory) +
                            copy.to.quoted() + " with " + kind(from_directory) +
                            copy.from.quoted());
    }
    if (to_directory) return true;
    if (settings_.backup != Backup::numbered && was_made(copy.to, copy.dest)) {
        return report_.fail("will not overwrite just-created " + copy.to.quoted() + " with " +
                            copy.from.quoted());
    }

    const std::string_view last = fs::last_component(copy.from.name);
    if (backs_up && last != "." && last != "..") {
        if (backup_hits_source(settings_, copy)) {
            return report_.fail("backing up " + copy.to.quoted() + " might destroy source;  " +
                                copy.from.quoted() + " not copied");
        }
        Location backup;
        const int error = make_backup(settings_, copy.to, backup);
        if (error != 0 && error != ENOENT) return report_.fail("cannot backup", copy.to, error);
        if (error == 0) copy.backup = std::move(backup);
        return copy.is_new = true;
    }

    const bool is_shared = settings_.preserve.links && copy.dest.st_nlink > 1;
    const bool cannot_be_written =
        !settings_.follows(copy.from.is_operand()) && !S_ISREG(copy.source.st_mode);
    if (settings_.remove_destination ||
        (!settings_.attributes_only && (is_shared || cannot_be_written))) {
        if (unlinkat(copy.to.directory, copy.to.c_name(), 0) != 0 && errno != ENOENT) {
            return report_.fail("cannot remove", copy.to, errno);
        }
        report_.removed(copy.to);
        copy.is_new = true;
    }
    return true;
}

bool Copier::clear_the_way(Copy& copy, const OpenDirectory* parent) {
    if (!find_dest(copy)) return false;
    if (!copy.is_new && !dest_is_loop_ && !(may_replace(copy, parent) && make_room(copy)))
        return false;
    Stat link{};
    if (dest_is_link_ && !made_.empty() && copy.to.stat(link, false) && was_made(copy.to, link)) {
        return report_.fail("will not copy " + copy.from.quoted() +
                            " through just-created symlink " + copy.to.quoted());
    }
    return true;
}

void Copier::restore_backup(const Copy& copy) {
    if (!copy.backup) return;
    const Location& to = copy.to;
    if (renameat(to.directory, copy.backup->c_name(), to.directory, to.c_name()) != 0) {
        report_.fail("cannot un-backup", to, errno);
    } else if (settings_.verbose) {
        report_.say(copy.backup->quoted() + " -> " + to.quoted() + " (unbackup)");
    }
}

void Copier::copy_file(Copy& copy, const OpenDirectory* parent) {
    if (S_ISDIR(copy.source.st_mode)) return void(report_.replaced(copy.from));
    if (!is_first_mention(copy) || !clear_the_way(copy, parent)) return;
    report_.copying(copy.from, copy.to, copy.backup ? &*copy.backup : nullptr);

    const FileId id = id_of(copy.source);
    const bool keeps_links = settings_.preserve.links && !settings_.hard_link;
    const FirstCopies::First* first = keeps_links && may_meet_again(copy)
                                          ? firsts_.add(id, copy.to, dest_id_of(parent))
                                          : nullptr;
    const bool follow = settings_.follows(copy.from.is_operand());
    if (first != nullptr ? link_to_first(report_, *first, copy.to, follow) : make_file(copy)) {
        return report_.count(1, 0);
    }
    if (first == nullptr) firsts_.forget(id);
    restore_backup(copy);
}

bool Copier::may_enter(const Copy& copy) {
    const FileId id = id_of(copy.source);
    const FirstCopies::First* first =
        copy.from.is_operand() ? firsts_.add(id, copy.to, {}) : firsts_.find(id);
    const auto& [top_from, top_to] = operand_;
    bool is_own_copy = unfinished_.contains(id);
    if (first != nullptr) {
        const size_t target =
            std::min(top_to.operand.size() - top_to.name.size(), first->path.size());
        const Location earlier = {top_to.directory, first->path.substr(target), nullptr,
                                  first->path};
        if (is_same_mention(earlier, Location::at(copy.from.path()))) {
            is_own_copy = true;
        } else if (is_same_mention(earlier, copy.to)) {
            report_.warn("warning: source directory " + top_from.quoted() +
                         " specified more than once");
            return false;
        } else if (!settings_.follows(copy.from.is_operand())) {
            return report_.fail("will not create hard link " + copy.to.quoted() + " to directory " +
                                earlier.quoted());
        }
    }
    if (!is_own_copy) return true;
    has_met_itself_ = true;
    return report_.fail("cannot copy a directory, " + top_from.quoted() + ", into itself, " +
                        top_to.quoted());
}

std::shared_ptr<OpenDirectory> Copier::enter(Copy copy, std::shared_ptr<OpenDirectory> parent,
                                             bool is_cycle) {
    if (!clear_the_way(copy, parent.get())) return nullptr;
    const FileId id = id_of(copy.source);
    const bool was_known = firsts_.find(id) != nullptr;
    auto dir = std::make_shared<OpenDirectory>(OpenDirectory{std::move(parent), std::move(copy)});
    const Copy& own = dir->copy;
    if (may_enter(own) &&
        (is_cycle ? report_.fail("cannot copy cyclic symbolic link " + own.from.quoted())
                  : make_directory(*dir))) {
        return dir;
    }
    if (!was_known) firsts_.forget(id);
    restore_backup(own);
    return nullptr;
}

void Copier::leave(const OpenDirectory& dir) {
    unfinished_.erase(id_of(dir.copy.dest));
    note_made(dir.copy);
}

}  // namespace ac::cpx
