#include "utils/tarx/extract/extractor.h"

#include <sys/sysmacros.h>

#include <climits>

#include "common/io/canonical_path.h"
#include "utils/tarx/extract/direct.h"
#include "utils/tarx/extract/fill.h"
#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {
namespace {

uint32_t type_of(Kind kind) {
    if (kind == Kind::fifo) return S_IFIFO;
    return kind == Kind::block_device ? S_IFBLK : S_IFCHR;
}

}  // namespace

Extractor::Extractor(const ExtractSettings& settings, ExtractPlan& plan, Input& input,
                     Targets& targets, Resolver::Announce announce, std::function<void()> tick)
    : settings_(settings),
      plan_(plan),
      input_(input),
      targets_(targets),
      tick_(std::move(tick)),
      rules_(settings, plan),
      tree_(plan, rules_.umask_in_force()),
      directories_(plan, tree_),
      resolver_(tree_, directories_, settings, rules_.parent_mode(), std::move(announce)),
      backups_(settings, plan, tree_, resolver_) {
    if (settings.whiteouts) whiteouts_.emplace(plan, tree_, directories_, resolver_);
}

void Extractor::set_target(size_t steps) {
    if (steps_ == steps && !tree_.is_too_large()) return;
    // One target may lie in another, or be a member.
    plan_.drain();
    if (steps_ && steps_ != steps) leave_target_for(steps);
    const Target& target = targets_.open(steps);
    if (targets_.is_crowded()) {
        directories_.finish_all();
        targets_.close_all_but(steps);
    }
    tree_.set_target(target);
    steps_ = steps;
}

// The way to the next target may pass directories that are finished, and closed to us.
void Extractor::leave_target_for(size_t steps) {
    plan_.next_item();
    const std::string path = targets_.path(steps) + "/.";
    resolver_.visit(path.starts_with('/') ? path : working_directory().value_or("") + "/" + path);
}

void Extractor::flush_pending() {
    plan_.drain();
    directories_.finish_idle();
}

void Extractor::finish() {
    plan_.end();
    directories_.finish_all();
    directories_.report();
}

void Extractor::fail(const Member& member, int error) {
    plan_.error(
        plan_.about(member.name, with_reason(cannot_make(member.kind, member.link), error)));
}

void Extractor::extract(const Member& member) {
    plan_.next_item();
    directories_.use(tree_.target());
    if (whiteouts_ && whiteouts_->apply(member.name)) return;
    const bool is_link = member.kind == Kind::symlink || member.kind == Kind::hard_link;
    if (is_link && member.link.size() >= PATH_MAX) return fail(member, ENAMETOOLONG);
    if (member.kind == Kind::hard_link && resolver_.find(member.name).error == ENOENT) {
        // No parents are made for a link whose source cannot be reached.
        const int error = resolver_.find(member.link).error;
        if (error != 0 && error != ENOENT) return fail(member, error);
    }
    const ResolvedName resolved = resolver_.find_making_parents(member.name);
    if (resolved.directory == nullptr) return cannot_reach(member, resolved.error);
    if (whiteouts_) whiteouts_->note_member(*resolved.directory, resolved.leaf);
    if (settings_.in_root && member.kind == Kind::directory) {
        const Node* old = tree_.lookup(*resolved.directory, resolved.leaf).node;
        if (old != nullptr && old->is_link() && resolver_.find_directory(member.name).node) return;
    }
    if (!backups_.make(member.name, resolved)) return;
    if (handle_old_file(member, resolved)) make(member, resolved);
    backups_.restore_if_missing(member.name, resolved);
}

// In a layer, a member takes the place of a directory with all that is in it.
bool Extractor::replace_lower_directory(const Member& member, const ResolvedName& resolved) {
    const Node* old = tree_.lookup(*resolved.directory, resolved.leaf).node;
    if (old == nullptr || old->is_link() || resolved.leaf == "." || replace_flag() == 0)
        return true;
    const int error = directories_.remove(*resolved.directory, resolved.leaf, true);
    if (error != 0) plan_.error(plan_.about(member.name, with_cause("Cannot unlink", error)));
    return error == 0;
}

void Extractor::make(const Member& member, const ResolvedName& resolved) {
    if (member.kind == Kind::directory) return directory(member, resolved);
    if (whiteouts_ && !replace_lower_directory(member, resolved)) return;

    const bool meets_directory = resolved.directory->has_directory(resolved.leaf);
    switch (member.kind) {
        case Kind::file: file(member, resolved); break;
        case Kind::hard_link: hard_link(member, resolved); break;
        default: special(member, resolved);
    }
    struct statx now{};
    if (meets_directory &&
        (tree_.stat(*resolved.directory, resolved.leaf, now) != 0 || !S_ISDIR(now.stx_mode))) {
        directories_.forget(
            tree_.absolute_path(tree_.path_of(*resolved.directory) / resolved.leaf));
    }
}

int Extractor::stat_source(const Member& link) {
    const ResolvedName source = resolver_.find(link.link);
    struct statx status{};
    return source.directory != nullptr ? tree_.stat(*source.directory, source.leaf, status)
                                       : source.error;
}

void Extractor::cannot_reach(const Member& member, int error) {
    const bool is_refused = error > 0 && error != ENOENT;
    if (is_refused && settings_.old_files == OldFiles::unlink_first) {
        return plan_.error(plan_.about(member.name, with_cause("Cannot unlink", error)));
    }
    if (!is_refused || settings_.old_files != OldFiles::keep_newer) {
        // The kernel would look for a hard link's source first.
        const int earlier = is_refused && member.kind == Kind::hard_link ? stat_source(member) : 0;
        return fail(member, earlier != 0 ? earlier : error);
    }
    plan_.notice(plan_.about(member.name, with_cause("Warning: Cannot stat", error)));
    keep_newer(member);
}

void Extractor::keep_newer(const Member& member) {
    plan_.warn(Warning::ignore_newer,
               "Current " + quote_value(member.name) + " is newer or same age");
}

// Returns whether to go on with the member.
bool Extractor::handle_old_file(const Member& member, const ResolvedName& resolved) {
    const OldFiles policy = settings_.old_files;
    if (policy != OldFiles::unlink_first && policy != OldFiles::keep_newer) return true;
    struct statx old{};
    int failure = tree_.stat(*resolved.directory, resolved.leaf, old);
    // With -h, the age that counts is that of a symlink's target.
    if (failure == 0 && S_ISLNK(old.stx_mode) && policy == OldFiles::keep_newer &&
        settings_.dereference) {
        failure = resolver_.stat_through_link(member.name, resolved, old);
    }
    if (failure != 0) {
        if (failure == ENOENT) return true;
        cannot_reach(member, failure);
        return false;
    }

    if (policy == OldFiles::unlink_first) {
        const int error =
            directories_.remove(*resolved.directory, resolved.leaf, settings_.recursive_unlink);
        if (error != 0) plan_.error(plan_.about(member.name, with_cause("Cannot unlink", error)));
        return error == 0;
    }
    const std::pair<int64_t, int64_t> on_disk = {old.stx_mtime.tv_sec, old.stx_mtime.tv_nsec};
    if (S_ISDIR(old.stx_mode) ||
        on_disk < std::pair(member.modified.tv_sec, member.modified.tv_nsec)) {
        return true;
    }
    keep_newer(member);
    return false;
}

uint16_t Extractor::replace_flag() const {
    const OldFiles policy = settings_.old_files;
    return policy == OldFiles::keep || policy == OldFiles::skip ? 0 : UNPACK_REPLACE;
}

void Extractor::end_member(const Member& member, const fs::Metadata& metadata, bool is_open) {
    fs::add_metadata(metadata, is_open, plan_);
    plan_.end();
    check_time(metadata, member.name, plan_);
}

void Extractor::file(const Member& member, ResolvedName resolved) {
    struct statx old{};
    if (settings_.old_files == OldFiles::overwrite) {
        if (settings_.dereference) resolved = resolver_.find_through_link(member.name);
        if (resolved.directory == nullptr) return fail(member, resolved.error);
        if (tree_.stat_settled(*resolved.directory, resolved.leaf, old) != 0) old = {};
        if (S_ISDIR(old.stx_mode)) return fail(member, EISDIR);
    }
    auto [mode, metadata] =
        S_ISREG(old.stx_mode)
            ? MetadataRules::Creation{S_IRUSR | S_IWUSR,
                                      rules_.for_existing(member, old.stx_mode, false, true)}
            : rules_.for_new(member, resolved.directory->plain);
    const uint16_t flags = S_ISREG(old.stx_mode) ? uint16_t{UNPACK_OVERWRITE} : replace_flag();

    tree_.invalidate(*resolved.directory, resolved.leaf);
    plan_.begin(tree_.planned_name(*resolved.directory, resolved.leaf),
                {.code = UNPACK_CREATE, .flags = flags, .mode = mode}, {member.name});
    fill(member, input_, plan_, tick_);
    end_member(member, metadata, true);
}

// Returns whether the two are one file, once the work that is pending on them is done.
// To replace a file with a link to itself could lose it. Inode numbers alone do not tell.
bool Extractor::stat_and_compare(const ResolvedName& one, const ResolvedName& other) {
    struct statx first{};
    struct statx second{};
    // The first may change with what is pending on the second.
    if (tree_.stat(*one.directory, one.leaf, first) != 0 ||
        tree_.stat(*other.directory, other.leaf, second) != 0 ||
        tree_.stat(*one.directory, one.leaf, first) != 0) {
        return false;
    }
    if (one.directory == other.directory && one.leaf == other.leaf) return true;
    const auto traits = [](const struct statx& status) {
        return std::tuple(status.stx_mode, status.stx_nlink, status.stx_size,
                          status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec);
    };
    const bool may_be_one = first.stx_nlink > 1 || one.directory->mount != other.directory->mount ||
                            tree_.planned_name(*one.directory, one.leaf).key ==
                                tree_.planned_name(*other.directory, other.leaf).key;
    return may_be_one && is_same_file(first, second) && traits(first) == traits(second);
}

void Extractor::hard_link(const Member& member, const ResolvedName& resolved) {
    const ResolvedName source = resolver_.find(member.link);
    if (source.directory == nullptr) return fail(member, source.error);
    const fs::AnchoredPath source_directory = tree_.path_of(*source.directory);
    const fs::PlannedName from = {source_directory, source.leaf,
                                  tree_.planned_name(*source.directory, source.leaf).key};

    if (stat_and_compare(resolved, source)) return;
    tree_.invalidate(*resolved.directory, resolved.leaf);
    plan_.begin_hard_link(tree_.planned_name(*resolved.directory, resolved.leaf), from,
                          replace_flag(), {member.name, member.link});
    // A second name for a symlink counts as a symlink that this run has made.
    plan_.add({.code = UNPACK_GET_TYPE});
    tree_.note_link(*resolved.directory, resolved.leaf, "");
    plan_.end();
}

// A symlink, a FIFO or a device: none of them is opened.
void Extractor::special(const Member& member, const ResolvedName& resolved) {
    const auto [mode, metadata] = rules_.for_new(member, resolved.directory->plain);
    const bool is_link = member.kind == Kind::symlink;
    unpack_op op = {.code = UNPACK_MKNOD, .flags = replace_flag()};
    if (!is_link) {
        const dev_t device =
            member.kind == Kind::fifo ? 0 : makedev(member.device_major, member.device_minor);
        if (device > UINT32_MAX) return fail(member, EINVAL);
        op.mode = type_of(member.kind) | mode;
        op.device = static_cast<uint32_t>(device);
    }
    struct statx old{};
    const bool sets_attributes =
        !metadata.attributes.empty() &&
        (op.flags != 0 || tree_.stat(*resolved.directory, resolved.leaf, old) != 0);

    tree_.invalidate(*resolved.directory, resolved.leaf);
    const fs::PlannedName planned = tree_.planned_name(*resolved.directory, resolved.leaf);
    if (is_link) {
        plan_.begin_symlink(planned, member.link, op.flags, {member.name, member.link});
        tree_.note_link(*resolved.directory, resolved.leaf, member.link);
    } else {
        plan_.begin(planned, op, {member.name});
    }
    end_member(member, metadata, false);

    if (!sets_attributes) return;
    plan_.drain();
    for (const fs::ExtendedAttribute& attribute : metadata.attributes) {
        const int error =
            set_attribute_now(planned.directory, std::string(planned.leaf), attribute);
        if (error != 0) report_attribute(plan_, member.name, attribute.name, error);
    }
}

}  // namespace ac::tarx
