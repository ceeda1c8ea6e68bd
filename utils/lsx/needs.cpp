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

fs::Excluder ignored_in(const fs::DirRef& directory, const Settings& settings) {
    const bool operands = directory->parent() == nullptr;
    return [&settings, operands](std::string_view name, unsigned) {
        return !operands && std::ranges::any_of(settings.ignored, [&](const std::string& pattern) {
            return fs::matches_file_name(pattern, name);
        });
    };
}

}  // namespace

uint32_t field_of(TimeKind time) {
    constexpr uint32_t fields[] = {STATX_MTIME, STATX_CTIME, STATX_ATIME, STATX_BTIME};
    return fields[static_cast<size_t>(time)];
}

fs::WalkOptions walk_options_for(const Settings& settings) {
    // A network file system can answer for fewer fields without asking its server.
    uint32_t mask = STATX_TYPE | STATX_MODE | STATX_INO;
    const bool all = settings.is_detailed();
    if (all) mask |= STATX_UID | STATX_GID;
    if (all || paints_any(settings, {Paint::multiple_links})) mask |= STATX_NLINK;
    if (all || settings.blocks || settings.sizes_on_disk) mask |= STATX_BLOCKS;
    if (all || settings.order.key == SortKey::size) mask |= STATX_SIZE;
    if (all || settings.order.key == SortKey::time) mask |= field_of(settings.time);

    // Complaints, ties and -U all follow the directory's own order.
    fs::WalkOptions options = {.fields = mask,
                               .stat_types = types_to_stat(settings),
                               .flags = flags_for(settings),
                               .follow = settings.follow,
                               .order = fs::Order::as_read};
    if (!settings.recursive) options.max_depth = 1;
    if (!settings.ignored.empty()) {
        options.excluder_for = [&](const fs::DirRef& directory, int) {
            return ignored_in(directory, settings);
        };
    }
    return options;
}

bool streams(const Settings& settings) {
    if (settings.order.key != SortKey::none || settings.directory_sizes) return false;
    return settings.format == Format::json ||
           (settings.format == Format::single_column && !settings.blocks && !settings.recursive);
}

}  // namespace ac::lsx
