#include "utils/tarx/extract/extractor.h"

#include <sys/sysmacros.h>

#include <climits>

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

Extractor::Extractor(const ExtractSettings& settings, Plan& plan, Input& input, Targets& targets,
                     Resolver::Announce announce, std::function<void()> pulse)
    : settings_(settings),
      plan_(plan),
      input_(input),
      targets_(targets),
      pulse_(std::move(pulse)),
      rules_(settings, plan),
      tree_(plan, rules_.umask_in_force()),
      resolver_(tree_, settings, rules_.parent_mode(), std::move(announce)),
      delayed_(plan) {}

void Extractor::aim(size_t steps) {
    if (steps_ == steps && !tree_.is_too_large() && !delayed_.is_too_large()) return;
    // One target may lie in another, or be a member.
    plan_.drain();
    if (steps_ != steps && targets_.is_crowded()) {
        delayed_.restore();
        targets_.close_all();
    }
    if (delayed_.is_too_large()) delayed_.restore(last_directory_);
    tree_.aim(targets_.open(steps));
    steps_ = steps;
}

void Extractor::finish() {
    plan_.end();
    delayed_.restore();
}

void Extractor::fail(const Member& member, int error) {
    plan_.error(
        plan_.about(member.name, with_reason(cannot_make(member.kind, member.link), error)));
}

void Extractor::extract(const Member& member) {
    const bool is_link = member.kind == Kind::symlink || member.kind == Kind::hard_link;
    if (is_link && member.link.size() >= PATH_MAX) return fail(member, ENAMETOOLONG);
    if (member.kind == Kind::hard_link && resolver_.find(member.name).error == ENOENT) {
        // No parents are made for a link whose source cannot be reached.
        const int error = resolver_.find(member.link).error;
        if (error != 0 && error != ENOENT) return fail(member, error);
    }
    const Spot spot = resolver_.make_way(member.name);
    if (spot.directory == nullptr) return cannot_reach(member, spot.error);
    if (!clear_way(member, spot)) return;
    if (member.kind == Kind::directory) return directory(member, spot);

    const bool meets_directory = spot.directory->has_directory(spot.leaf);
    switch (member.kind) {
        case Kind::file: file(member, spot); break;
        case Kind::hard_link: hard_link(member, spot); break;
        default: special(member, spot);
    }
    struct statx now{};
    if (meets_directory &&
        (tree_.status(*spot.directory, spot.leaf, now) != 0 || !S_ISDIR(now.stx_mode))) {
        delayed_.forget(tree_.place_of(*spot.directory) / spot.leaf);
    }
}

void Extractor::cannot_reach(const Member& member, int error) {
    if (settings_.old_files != OldFiles::keep_newer || error < 0 || error == ENOENT) {
        return fail(member, error);
    }
    plan_.notice(plan_.about(member.name, with_cause("Warning: Cannot stat", error)));
    keep_newer(member);
}

void Extractor::keep_newer(const Member& member) {
    plan_.warn(Warning::ignore_newer,
               "Current " + quote_value(member.name) + " is newer or same age");
}

// Returns whether to go on with the member.
bool Extractor::clear_way(const Member& member, const Spot& spot) {
    const OldFiles policy = settings_.old_files;
    if (policy != OldFiles::unlink_first && policy != OldFiles::keep_newer) return true;
    struct statx old{};
    if (tree_.status(*spot.directory, spot.leaf, old) != 0) return true;

    if (policy == OldFiles::unlink_first) {
        const int error = remove(spot, settings_.recursive_unlink);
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

int Extractor::remove(const Spot& spot, bool recursive) {
    const int error = tree_.remove(*spot.directory, spot.leaf, recursive);
    if (error == 0 && spot.leaf != ".")
        delayed_.forget(tree_.place_of(*spot.directory) / spot.leaf);
    return error;
}

uint16_t Extractor::replace_flag() const {
    const OldFiles policy = settings_.old_files;
    return policy == OldFiles::keep || policy == OldFiles::skip ? 0 : UNPACK_REPLACE;
}

void Extractor::file(const Member& member, Spot spot) {
    struct statx old{};
    if (settings_.old_files == OldFiles::overwrite) {
        if (settings_.dereference) spot = resolver_.find_through_link(member.name);
        if (spot.directory == nullptr) return fail(member, spot.error);
        if (tree_.status(*spot.directory, spot.leaf, old) != 0) old = {};
        if (S_ISDIR(old.stx_mode)) return fail(member, EISDIR);
        // Another of its names may be pending.
        if (old.stx_nlink > 1) plan_.drain();
    }
    auto [mode, metadata] =
        S_ISREG(old.stx_mode)
            ? MetadataRules::Creation{S_IRUSR | S_IWUSR,
                                      rules_.for_existing(member, old.stx_mode, false)}
            : rules_.for_new(member, spot.directory->plain);
    const uint16_t flags = S_ISREG(old.stx_mode) ? uint16_t{UNPACK_OVERWRITE} : replace_flag();

    tree_.give_up(*spot.directory, spot.leaf);
    plan_.begin(tree_.site_of(*spot.directory, spot.leaf),
                {.code = UNPACK_CREATE, .flags = flags, .mode = mode}, {member.name});
    fill(member, input_, plan_, pulse_);
    add_to_plan(metadata, true, member.name, plan_);
}

void Extractor::hard_link(const Member& member, const Spot& spot) {
    const Spot source = resolver_.find(member.link);
    if (source.directory == nullptr) return fail(member, source.error);
    const Place source_directory = tree_.place_of(*source.directory);
    const Site from = {source_directory, source.leaf,
                       tree_.site_of(*source.directory, source.leaf).key};

    struct statx old{};
    struct statx linked{};
    if (tree_.status(*spot.directory, spot.leaf, old) == 0 &&
        tree_.status(*source.directory, source.leaf, linked) == 0 && is_same_file(old, linked)) {
        return;
    }
    tree_.give_up(*spot.directory, spot.leaf);
    plan_.begin(tree_.site_of(*spot.directory, spot.leaf),
                {.code = UNPACK_LINK, .flags = replace_flag()}, {member.name, member.link}, &from);
    // A second name for a symlink plants it as surely as making one does.
    plan_.add({.code = UNPACK_IDENTIFY});
    plan_.end();
}

// A symlink, a FIFO or a device: none of them is opened.
void Extractor::special(const Member& member, const Spot& spot) {
    const auto [mode, metadata] = rules_.for_new(member, spot.directory->plain);
    const bool is_link = member.kind == Kind::symlink;
    unpack_op op = {.code = UNPACK_SYMLINK, .flags = replace_flag()};
    if (!is_link) {
        const dev_t device =
            member.kind == Kind::fifo ? 0 : makedev(member.device_major, member.device_minor);
        if (device > UINT32_MAX) return fail(member, EINVAL);
        op.code = UNPACK_MKNOD;
        op.mode = type_of(member.kind) | mode;
        op.device = static_cast<uint32_t>(device);
    }
    struct statx old{};
    const bool sets_attributes =
        !metadata.attributes.empty() &&
        (op.flags != 0 || tree_.status(*spot.directory, spot.leaf, old) != 0);

    tree_.give_up(*spot.directory, spot.leaf);
    const Site site = tree_.site_of(*spot.directory, spot.leaf);
    plan_.begin(site, op, {member.name, is_link ? std::string_view(member.link) : ""});
    if (is_link) plan_.add({.code = UNPACK_IDENTIFY});
    add_to_plan(metadata, false, member.name, plan_);

    if (!sets_attributes) return;
    plan_.drain();
    for (const ExtendedAttribute& attribute : metadata.attributes) {
        const int error = set_attribute_now(site.directory, std::string(site.leaf), attribute);
        if (error != 0) report_attribute(plan_, member.name, attribute.name, error);
    }
}

}  // namespace ac::tarx
