#include "utils/lsx/needs.h"

#include <dirent.h>

#include <algorithm>

#include "common/fs/glob.h"

namespace ac::lsx {
namespace {

bool paints_any(const Settings& settings, std::initializer_list<Paint> paints) {
    return settings.palette &&
           std::ranges::any_of(paints, [&](Paint paint) { return settings.palette->has(paint); });
}

bool paints_links_as_targets(const Settings& settings) {
    return settings.palette && settings.palette->links_look_like_targets();
}

// Whether a link's place or colour depends on what it leads to.
bool looks_behind_links(const Settings& settings) {
    return settings.order.directories_first || paints_any(settings, {Paint::orphan}) ||
           (paints_links_as_targets(settings) && paints_any(settings, {Paint::executable})) ||
           (settings.is_long() && paints_any(settings, {Paint::missing}));
}

uint32_t types_to_stat(const Settings& settings) {
    const SortKey key = settings.order.key;
    if (settings.is_detailed() || settings.inode || settings.blocks || settings.context ||
        settings.hyperlinks || key == SortKey::time || key == SortKey::size) {
        return ~0U;
    }
    if (!settings.recursive && !settings.palette && !settings.order.directories_first &&
        settings.indicators == Indicators::none) {
        return 0;
    }

    using enum Paint;
    uint32_t types = 1U << DT_UNKNOWN;
    if (paints_any(settings, {other_writable, sticky, sticky_other_writable}))
        types |= 1U << DT_DIR;
    if (paints_any(settings, {executable, setuid, setgid, capability}) ||
        settings.indicators == Indicators::classify) {
        types |= 1U << DT_REG;
    }
    if (settings.follow == Follow::always || paints_links_as_targets(settings) ||
        looks_behind_links(settings)) {
        types |= 1U << DT_LNK;
    }
    return types;
}

uint32_t flags_for(const Settings& settings) {
    uint32_t flags = 0;
    if (settings.recursive) flags |= WALK_RECURSE | WALK_DESCEND;
    if (settings.follow == Follow::always) flags |= WALK_FOLLOW;
    if (settings.follow == Follow::operands_to_directories) flags |= WALK_ONLY_TO_DIRECTORIES;
    if (settings.hidden != Hidden::omitted) flags |= WALK_HIDDEN;
    if (settings.hidden == Hidden::all) flags |= WALK_DOTS;
    if (settings.is_detailed() || looks_behind_links(settings)) flags |= WALK_LINK_TARGET;
    if (looks_behind_links(settings) ||
        (settings.is_long() && settings.indicators >= Indicators::file_type)) {
        flags |= WALK_TARGET_MODE;
    }
    if (settings.is_detailed() || settings.context || paints_any(settings, {Paint::capability})) {
        flags |= WALK_ATTRIBUTES;
    }
    return flags;
}

walk::NameFilter ignored_in(const walk::Directory& directory, const Settings& settings) {
    const bool operands = directory.parent() == nullptr;
    return [&settings, operands](std::string_view name) {
        return !operands && std::ranges::any_of(settings.ignored, [&](const std::string& pattern) {
            return fs::matches_file_name(pattern, name);
        });
    };
}

}  // namespace

walk::Request request_for(const Settings& settings) {
    struct Time {
        walk_time which;
        uint32_t mask;
    };
    // In the order of TimeKind.
    constexpr Time times[] = {{WALK_MTIME, STATX_MTIME},
                              {WALK_CTIME, STATX_CTIME},
                              {WALK_ATIME, STATX_ATIME},
                              {WALK_BTIME, STATX_BTIME}};
    const Time time = times[static_cast<size_t>(settings.time)];

    // A network file system can answer for fewer fields without asking its server.
    uint32_t mask = STATX_TYPE | STATX_MODE | STATX_INO;
    const bool all = settings.is_detailed();
    if (all) mask |= STATX_UID | STATX_GID;
    if (all || paints_any(settings, {Paint::multiple_links})) mask |= STATX_NLINK;
    if (all || settings.blocks) mask |= STATX_BLOCKS;
    if (all || settings.order.key == SortKey::size) mask |= STATX_SIZE;
    if (all || settings.order.key == SortKey::time) mask |= time.mask;

    // Complaints, ties and -U all follow the directory's own order.
    walk::Request request = {flags_for(settings), types_to_stat(settings), mask, time.which,
                             walk::Order::as_read};
    if (!settings.ignored.empty()) {
        request.filter_for = [&](const walk::Directory& directory) {
            return ignored_in(directory, settings);
        };
    }
    return request;
}

bool streams(const Settings& settings) {
    if (settings.order.key != SortKey::none || settings.directory_sizes) return false;
    return settings.format == Format::json ||
           (settings.format == Format::single_column && !settings.blocks && !settings.recursive);
}

}  // namespace ac::lsx
