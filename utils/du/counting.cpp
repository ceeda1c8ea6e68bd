#include "utils/du/counting.h"

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/io/diagnostics.h"

namespace ac::du {
namespace {

fs::Excluder exclusions_in(const fs::Directory& directory, const fs::GlobSet& excluded) {
    std::string path = directory.path();
    const size_t length = path.size();
    return [&excluded, length, path = std::move(path)](std::string_view name, unsigned) mutable {
        path.resize(length);
        fs::append_component(path, name);
        return excluded.matches(path);
    };
}

}  // namespace

bool anything_can_repeat(const Settings& settings) {
    return settings.files_from || settings.operands.size() > 1 || settings.follow == Follow::always;
}

fs::WalkOptions counting_walk_options(const Settings& settings) {
    fs::WalkOptions options = {.follow = settings.follow};
    if (!settings.excluded.empty()) {
        options.excluder_for = [&](const fs::DirRef& directory, int) {
            return exclusions_in(*directory, settings.excluded);
        };
    }
    return options;
}

Verdict Counter::admit(const fs::Visit& visit) {
    const fs::Entry& entry = *visit.entry;
    if (entry.error != 0) {
        const std::string what = "cannot access " + quote_name(visit.path);
        const bool dangling = (entry.flags & WALK_BROKEN_LINK) != 0 && entry.error == ENOENT;
        complain_(dangling ? what : with_cause(what, entry.error));
        return Verdict::no_status;
    }
    if (settings_.one_file_system && entry.dev != visit.operand_dev) {
        return Verdict::other_file_system;
    }
    const bool can_repeat = anything_can_repeat_ || (entry.nlink > 1 && !S_ISDIR(entry.mode));
    if (can_repeat && !settings_.count_links && !counted_.insert(entry.dev, entry.ino)) {
        return Verdict::repeated;
    }
    if (is_corrupt_cycle(visit)) complain_(fs::cycle_warning(visit.path));
    return visit.cycle == fs::Cycle::none ? Verdict::counts : Verdict::repeated;
}

// Only statx, from Linux 5.8, tells the walk of a bind mount, so ask the mount table too.
bool Counter::is_corrupt_cycle(const fs::Visit& visit) {
    if (visit.cycle != fs::Cycle::in_file_system || settings_.follow == Follow::always) {
        return false;
    }
    if (!mounts_) mounts_.emplace();
    return !mounts_->any_on_path(visit.path, walk_.operand_length(), walk_.cycle_start());
}

void Counter::leave(const fs::Visit& visit) {
    const fs::Contents& contents = visit.contents;
    if (contents.error == 0) return;
    complain_(with_cause(contents.had_entries ? quote_if_needed(visit.path)
                                              : "cannot read directory " + quote_name(visit.path),
                         contents.error));
}

}  // namespace ac::du
