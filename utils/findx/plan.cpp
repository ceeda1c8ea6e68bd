#include "utils/findx/plan.h"

#include <algorithm>

#include "utils/findx/values.h"

namespace ac::findx {
namespace {

using fs::Filter;
using Label = Filter::Label;

constexpr uint32_t directories = 1U << DT_DIR;

// For std::visit: the tests for one step. `keep` leaves the answer to the driver.
struct Translation {
    Filter& filter;
    Label yes;
    Label no;

    Label operator()(const Constant& constant) const { return constant.value ? yes : no; }

    Label operator()(const GlobTest& test) const {
        const Glob& glob = test.glob;
        if (test.subject != GlobTest::name || glob.ignores_case()) return Filter::keep;
        if (glob.middle() == Glob::Middle::nothing) return filter.name_is(glob.head(), yes, no);
        Label label = glob.middle() == Glob::Middle::star ? yes : Filter::keep;
        if (!glob.head().empty() && !glob.tail().empty()) {
            label =
                filter.range(WALK_NAME_LENGTH, std::ssize(glob.head()) + std::ssize(glob.tail()),
                             INT64_MAX, label, no);
        }
        if (!glob.tail().empty()) label = filter.name_ends_with(glob.tail(), label, no);
        return filter.name_starts_with(glob.head(), label, no);
    }

    Label operator()(const ContentTest&) const {
        return filter.type_in(1U << DT_REG, Filter::keep, no);
    }

    Label operator()(const TypeTest& test) const {
        return test.is_other_side ? Filter::keep : filter.type_in(test.types, yes, no);
    }

    Label operator()(const NumberTest& test) const {
        // The driver has inode numbers without a status.
        if (test.field == STATX_INO || test.min > std::min<uint64_t>(test.max, INT64_MAX))
            return Filter::keep;
        const walk_field field = test.field == STATX_SIZE    ? WALK_SIZE
                                 : test.field == STATX_NLINK ? WALK_LINKS
                                 : test.field == STATX_UID   ? WALK_USER
                                                             : WALK_GROUP;
        return filter.range(field, static_cast<int64_t>(test.min), clamped(test.max), yes, no);
    }

    // The filter has whole seconds, so the driver decides the second at each end.
    Label operator()(const TimeTest& test) const {
        if (test.field == STATX_BTIME) return Filter::keep;
        const walk_field field = test.field == STATX_ATIME   ? WALK_ATIME
                                 : test.field == STATX_CTIME ? WALK_CTIME
                                                             : WALK_MTIME;
        const Nanoseconds min = test.min / one_second;
        const Nanoseconds max = test.max / one_second;
        const Label near =
            filter.range(field, clamped(min - 1), clamped(max + 1), Filter::keep, no);
        if (min >= INT64_MAX || max <= INT64_MIN) return near;
        return filter.range(field, clamped(min + 1), clamped(max - 2), yes, near);
    }

    Label operator()(const ModeTest& test) const {
        const mode_t bits = test.for_files;
        if (bits != test.for_directories) return Filter::keep;
        if (test.kind == ModeTest::any) return filter.masked(WALK_MODE, bits, 0, no, yes);
        if (test.kind == ModeTest::all) return filter.masked(WALK_MODE, bits, bits, yes, no);
        return filter.masked(WALK_MODE, ALLPERMS, bits, yes, no);
    }

    Label operator()(const SameFileTest& test) const {
        return filter.masked(WALK_INODE, ~0ULL, test.id.ino, Filter::keep, no);
    }

    Label operator()(const EmptyTest&) const {
        const Label if_empty = filter.type_in(1U << DT_REG, yes, no);
        if (if_empty == no) return Filter::keep;
        return filter.type_in(directories, Filter::keep,
                              filter.range(WALK_SIZE, 0, 0, if_empty, no));
    }

    Label operator()(const auto&) const { return Filter::keep; }

    static int64_t clamped(__int128 value) {
        return static_cast<int64_t>(std::clamp<__int128>(value, INT64_MIN, INT64_MAX));
    }
};

// Whether the filter can decide it, at least for some entries.
bool can_be_filtered(const Primary& primary) {
    Filter scratch;
    return std::visit(Translation{scratch, Filter::prune, Filter::omit}, primary) != Filter::keep;
}

// The steps that the filter reaches before it must leave an entry to the driver. Where nothing is
// read ahead, a test of the status would cost a run for every entry.
std::vector<bool> reached_by_filter(const Expression& steps, bool may_stat) {
    std::vector<bool> reached(steps.size() + 1);
    reached[0] = true;
    size_t room = WALK_MAX_TESTS;
    for (size_t index = 0; index < steps.size() && room > 0; index++) {
        const Step& step = steps[index];
        if (!may_stat && needs_status(fields_of(step.primary))) reached[index] = false;
        if (!reached[index] || !can_be_filtered(step.primary)) continue;
        reached[step.on_true] = reached[step.on_false] = true;
        room--;
    }
    return reached;
}

Filter filter_for(const Settings& settings, const std::vector<bool>& reached) {
    const Expression& steps = settings.expression;
    Filter filter;
    std::vector<Label> labels(steps.size() + 1, Filter::keep);
    labels.back() = Filter::omit;
    for (size_t index = steps.size(); index-- > 0;) {
        const Step& step = steps[index];
        const Translation translation = {filter, labels[step.on_true], labels[step.on_false]};
        // A status that cannot be had is reported, even if the answer does not matter.
        const bool is_moot =
            translation.yes == translation.no && needs_status(fields_of(step.primary));
        if (reached[index] && !is_moot) labels[index] = std::visit(translation, step.primary);
    }

    Label first = labels[0];
    if (settings.min_depth > 1)
        first = filter.range(WALK_DEPTH, 0, settings.min_depth - 1, Filter::omit, first);
    // GNU reports errors and loops even of directories that it does not enter.
    if (settings.max_depth != UINT_MAX) first = filter.type_in(directories, Filter::keep, first);
    filter.start_at(first);
    return filter;
}

}  // namespace

fs::WalkOptions walk_options_for(const Settings& settings) {
    const Expression& steps = settings.expression;
    fs::WalkOptions options = {.fields = STATX_TYPE,
                               .stat_types = directories | 1U << DT_UNKNOWN,
                               .follow = settings.follow,
                               .max_depth = settings.max_depth,
                               .one_file_system = settings.one_file_system};
    if (settings.follow == fs::Follow::always) options.stat_types |= 1U << DT_LNK;
    if (has_any<Prune>(steps)) options.read_ahead = fs::ReadAhead::after_prepare;
    const bool reads_ahead = !has_any<Execute, Delete>(steps);
    if (!reads_ahead) options.read_ahead = fs::ReadAhead::none;

    const std::vector<bool> reached = reached_by_filter(steps, reads_ahead);
    // Of the entries that the filter keeps. Otherwise the driver stats those that turn out to.
    bool all_need_status = reads_ahead;
    bool sees_every_level = false;
    for (size_t index = 0; index < steps.size(); index++) {
        const Primary& primary = steps[index].primary;
        const uint32_t fields = fields_of(primary);
        options.fields |= fields;
        if (reached[index] && !can_be_filtered(primary)) all_need_status &= needs_status(fields);
        if (is_one_of<PrintLong>(primary) && reads_ahead) options.flags |= WALK_LINK_TARGET;
        if (const auto* execute = std::get_if<Execute>(&primary)) {
            sees_every_level |= execute->command->collects_by_directory();
        }
    }
    if (has_any<PrintJson>(steps)) options.flags |= WALK_LINK_TARGET | WALK_ATTRIBUTES;
    if (has_any<PrintJson>(steps) || (all_need_status && needs_status(options.fields)))
        options.stat_types = ~0U;
    if (!sees_every_level) options.filter = filter_for(settings, reached);
    return options;
}

}  // namespace ac::findx
