#include "utils/cpx/tree.h"

#include "common/fs/stat.h"

namespace ac::cpx {
namespace {

// The walk reads nothing ahead, because the copy may be changing the source.
fs::WalkOptions walk_options_for(const Settings& settings) {
    constexpr fs::Follow follows[] = {fs::Follow::never, fs::Follow::operands, fs::Follow::always};
    return {.fields = STATX_BASIC_STATS,
            .stat_types = 0,
            .follow = follows[static_cast<size_t>(settings.dereference)],
            .order = fs::Order::whole_by_inode,
            .one_file_system = settings.one_file_system,
            .read_ahead = fs::ReadAhead::none,
            .only_half_of_descriptors = true};
}

size_t folded_hash(std::string_view name) {
    size_t hash = 0;
    for (const char c : name) hash = hash * 1'000'003 + (c >= 'A' && c <= 'Z' ? c | 0x20 : c);
    return hash;
}

// A thread has two files open, and its share of directories two descriptors each.
constexpr unsigned min_descriptors = 6;
constexpr unsigned max_descriptors = 258;

}  // namespace

TreeCopier::TreeCopier(const Settings& settings, Report& report, Copier& copier, Engine& engine)
    : settings_(settings),
      report_(report),
      copier_(copier),
      job_(engine.job(copy_backends)),
      walk_(engine, walk_options_for(settings)),
      share_(engine.descriptors().take({engine.threads(), min_descriptors, max_descriptors, 3})),
      max_open_(std::max(share_.threads() * (std::max(share_.per_thread(), 2U) - 2) / 4, 1U)),
      parallel_(settings, report, copier, engine, *job_, share_.threads(), max_open_) {}

void TreeCopier::copy(Copy operand) {
    const std::string name = operand.from.name;
    const std::string_view names[] = {name};
    walk_.start(names);
    if (!enter(std::move(operand), *walk_.next())) walk_.prune();
    while (const fs::Visit* visit = walk_.next()) {
        if (visit->event == fs::Event::post) {
            leave(*visit);
        } else if (!visit_entry(*visit) && visit->event == fs::Event::pre) {
            walk_.prune();
        }
    }
    parallel_.drain();
}

// Returns whether it has entered a directory.
bool TreeCopier::visit_entry(const fs::Visit& visit) {
    Level& level = levels_.back();
    OpenDirectory& dir = *level.dir;
    if (copier_.has_met_itself() || !dir.to) return false;
    if (dir.from.fd() < 0) dir.from = visit.parent()->lease();
    if (const int error = dir.from.error(); error != 0) {
        return report_.fail("cannot stat", copy_in(dir, visit.name()).from, error);
    }

    const bool is_directory = visit.event == fs::Event::pre || visit.cycle != fs::Cycle::none;
    const unsigned type = visit.entry->type;
    const bool may_be_link = settings_.follows(false) && (type == DT_LNK || type == DT_UNKNOWN);
    const bool is_independent = parallel_.takes_files_of(dir) && !level.is_behind_link &&
                                !may_be_link &&
                                level.names.insert(folded_hash(visit.name())).second;
    if (is_independent && !is_directory) {
        parallel_.add_file(level.dir, visit.name(), type);
        return false;
    }

    Copy copy = copy_in(dir, visit.name());
    // A new tree beside what exists need not wait for the last one.
    if (is_directory && !copy.is_new && !settings_.follows(false)) {
        copy.is_new = !copy.to.stat(copy.dest, false) && errno == ENOENT;
    }
    if (!is_independent && (dir.copy.is_new || !copy.is_new)) parallel_.drain();
    if (!is_directory) {
        if (copier_.stat_source(copy)) copier_.copy_file(copy, &dir);
        return false;
    }
    copy.source = fs::stat_of(visit);
    // The walk may have seen it before the files that were waiting went into it.
    if (!is_independent && may_be_link && !copier_.stat_source(copy)) return false;
    const bool is_behind_link = level.is_behind_link || may_be_link;
    if (!enter(std::move(copy), visit)) return false;
    levels_.back().is_behind_link = is_behind_link;
    return true;
}

bool TreeCopier::enter(Copy copy, const fs::Visit& visit) {
    const bool is_cycle = visit.cycle != fs::Cycle::none;
    if (visit.event != fs::Event::pre && !is_cycle) return report_.replaced(copy.from);
    auto dir =
        copier_.enter(std::move(copy), levels_.empty() ? nullptr : levels_.back().dir, is_cycle);
    if (!dir) return false;
    levels_.emplace_back(std::move(dir));

    // In a deep tree, the farthest ancestor gives up its descriptors.
    if (levels_.size() <= max_open_ + 1) return true;
    const size_t farthest = levels_.size() - max_open_ - 2;
    if (levels_[farthest + 1].dir->is_behind_link) return true;
    parallel_.drain();
    levels_[farthest].dir->from = {};
    levels_[farthest].dir->to.reset();
    return true;
}

bool TreeCopier::reopen(OpenDirectory& dir, const OpenDirectory& child) {
    if (!child.to) return false;
    const int access = dir.is_path_only ? O_PATH : O_RDONLY;
    UniqueFd fd(openat(child.to.get(), "..", access | O_DIRECTORY | O_CLOEXEC));
    Stat status{};
    if (!fd || fstat(fd.get(), &status) != 0) {
        return report_.fail("cannot access", dir.copy.to, errno);
    }
    if (id_of(status) != id_of(dir.copy.dest)) {
        return report_.fail("cannot access", dir.copy.to, ENOENT);
    }
    dir.to = std::move(fd);
    return true;
}

void TreeCopier::leave(const fs::Visit& visit) {
    const std::shared_ptr<OpenDirectory> dir = std::move(levels_.back().dir);
    levels_.pop_back();
    Copy& copy = dir->copy;
    if (visit.contents.error != 0) report_.fail("cannot access", copy.from, visit.contents.error);
    copier_.leave(*dir);

    OpenDirectory* parent = dir->parent.get();
    if (parent != nullptr) {
        if (!parent->to) {
            parallel_.drain();
            if (!reopen(*parent, *dir)) return;
        }
        if (parent->from.fd() < 0) parent->from = visit.parent()->lease();
        copy.from.directory = parent->from.fd();
        copy.to.directory = parent->to.get();
    }
    if (dir->to) parallel_.add_finish(dir);
    if (!copy.is_new) parallel_.drain();
}

}  // namespace ac::cpx
