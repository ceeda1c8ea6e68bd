// The Extractor's rules for members that are directories.
#include "utils/tarx/extract/direct.h"
#include "utils/tarx/extract/extractor.h"
#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {

void Extractor::directory(const Member& member, const ResolvedName& resolved) {
    const OldFiles policy = settings_.old_files;
    LookupResult found = tree_.lookup(*resolved.directory, resolved.leaf);
    if (found.node == nullptr && found.error != ENOENT && found.error != ENOTDIR) {
        return fail(member, found.error);
    }
    const bool exists = found.error != ENOENT;
    if (exists && policy == OldFiles::skip) {
        if (settings_.keep_directory_symlink && resolver_.find_directory(member.name).node) return;
        return report_skipped(plan_, member.name);
    }
    if (exists && policy == OldFiles::keep) return;

    const bool is_link = found.node != nullptr && found.node->is_link();
    if (is_link && (settings_.keep_directory_symlink || settings_.dereference)) {
        const bool created_by_us = found.node->created_by_us;
        found = resolver_.find_directory(member.name);
        if (found.node != nullptr && settings_.keep_directory_symlink) return;
        if (found.error < 0 && !created_by_us) return fail(member, found.error);
    }
    const bool is_directory = found.node != nullptr && !found.node->is_link();
    // Only "." outlasts -U, and GNU tar then leaves it as it is.
    if (is_directory && policy == OldFiles::unlink_first) return;
    if (is_directory) directories_.use(*found.node);
    if (is_directory && policy == OldFiles::no_overwrite_dir)
        return keep_directory(member, *found.node);
    if (is_directory && policy != OldFiles::keep_newer)
        return update_directory(member, *found.node);
    // --keep-newer-files makes an empty directory anew, but GNU tar leaves it with this option.
    if (is_directory && settings_.keep_directory_symlink) return;

    if (exists && (resolved.leaf == "." ||
                   directories_.remove(*resolved.directory, resolved.leaf, false) != 0)) {
        if (!is_directory) fail(member, EEXIST);
        return;
    }
    make_directory(member, resolved);
}

void Extractor::make_directory(const Member& member, const ResolvedName& resolved) {
    const auto [node, error] = directories_.make(*resolved.directory, resolved.leaf,
                                                 rules_.directory_mode(member), member.name);
    if (node == nullptr) return fail(member, error);
    fs::Metadata metadata = rules_.for_existing(member, node->mode, node->plain, true);
    // GNU tar sets no mode that it has asked mkdir for, and so an inherited set-group-ID bit stays.
    if (metadata.mode && (node->mode & S_ISGID) != 0) {
        const uint32_t private_bits = geteuid() == 0 ? member.mode & S_IRWXU : S_IRWXU;
        if (member.mode == private_bits) *metadata.mode |= S_ISGID;
    }
    delay(*node, {member.name, std::move(metadata)});
}

void Extractor::update_directory(const Member& member, Node& node) {
    // An earlier member may have its way first, even one that spells the name otherwise.
    const bool is_contested =
        (node.has_record == true || (!node.fresh && plan_.may_have_touched(node.key))) &&
        (geteuid() == 0 || geteuid() == node.owner.user);
    delay(node, {member.name,
                 rules_.for_existing(member, node.mode, node.fresh && node.plain, !is_contested),
                 node.fresh || (node.mode & S_IRUSR) != 0});
}

// As in GNU tar, it is open to its owner for the while, and only its time is the member's.
void Extractor::keep_directory(const Member& member, Node& node) {
    DirectoryRecord record = {member.name};
    if (std::optional<DirectoryRecord> earlier = directories_.find(node)) {
        record = std::move(*earlier);
    } else if ((node.mode & S_IRWXU) != S_IRWXU) {
        plan_.drain();
        record.can_open = change_mode_now(tree_.path_of(node), node.mode | S_IRWXU) == 0;
        if (record.can_open) {
            record.metadata.mode = node.mode & ALLPERMS;
            node.mode |= S_IRWXU;
        }
    }
    if (!settings_.touch) record.metadata.time = member.modified;
    delay(node, std::move(record));
}

void Extractor::delay(Node& node, DirectoryRecord record) {
    check_time(record.metadata, record.name, plan_);
    directories_.add(node, std::move(record));
}

}  // namespace ac::tarx
