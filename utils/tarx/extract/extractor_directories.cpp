// The Extractor's rules for members that are directories.
#include "utils/tarx/extract/direct.h"
#include "utils/tarx/extract/extractor.h"
#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {

void Extractor::directory(const Member& member, const Spot& spot) {
    const OldFiles policy = settings_.old_files;
    Found found = tree_.look(*spot.directory, spot.leaf);
    if (found.node == nullptr && found.error != ENOENT && found.error != ENOTDIR) {
        return fail(member, found.error);
    }
    const bool exists = found.error != ENOENT;
    if (exists && policy == OldFiles::skip) return report_skipped(plan_, member.name);
    if (exists && policy == OldFiles::keep) return;

    const bool is_link = found.node != nullptr && found.node->is_link();
    if (is_link && (settings_.keep_directory_symlink || settings_.dereference)) {
        const bool planted = found.node->planted;
        found = resolver_.find_directory(member.name);
        if (found.node != nullptr && settings_.keep_directory_symlink) return;
        if (found.error < 0 && !planted) return fail(member, found.error);
    }
    const bool is_directory = found.node != nullptr && !found.node->is_link();
    if (is_directory && policy == OldFiles::no_overwrite_dir)
        return keep_directory(member, *found.node);
    if (is_directory && policy != OldFiles::keep_newer) return delay(member, *found.node);

    if (exists && (spot.leaf == "." || remove(spot, false) != 0)) {
        if (!is_directory) fail(member, EEXIST);
        return;
    }
    found = tree_.make_directory(*spot.directory, spot.leaf, rules_.directory_mode(member),
                                 member.name);
    if (found.node == nullptr) return fail(member, found.error);
    delay(member, *found.node);
    // GNU tar sets no mode that it has asked mkdir for, and so an inherited set-group-ID bit stays.
    if ((found.node->mode & S_ISGID) == 0) return;
    const uint32_t private_bits = geteuid() == 0 ? member.mode & S_IRWXU : S_IRWXU;
    std::optional<uint32_t>& mode = delayed_.find(last_directory_)->metadata.mode;
    if (mode && member.mode == private_bits) *mode |= S_ISGID;
}

void Extractor::delay(const Member& member, const Node& node) {
    last_directory_ = tree_.place_of(node);
    delayed_.add(last_directory_,
                 {member.name, rules_.for_existing(member, node.mode, node.fresh && node.plain),
                  node.fresh || (node.mode & S_IRUSR) != 0});
}

// As in GNU tar, it is open to its owner for the while, and only its time is the member's.
void Extractor::keep_directory(const Member& member, const Node& node) {
    const Place place = tree_.place_of(node);
    DelayedDirectories::Record record = {member.name};
    if (const DelayedDirectories::Record* earlier = delayed_.find(place)) {
        record = *earlier;
    } else if ((node.mode & S_IRWXU) != S_IRWXU) {
        plan_.drain();
        record.can_open = change_mode_now(place, node.mode | S_IRWXU) == 0;
        if (record.can_open) record.metadata.mode = node.mode & ALLPERMS;
    }
    if (!settings_.touch) record.metadata.time = member.modified;
    delayed_.add(place, std::move(record));
}

}  // namespace ac::tarx
