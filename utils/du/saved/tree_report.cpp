#include "utils/du/saved/tree_report.h"

#include <sys/stat.h>

#include "common/fs/path.h"

namespace ac::du {
namespace {

class TreeLines {
  public:
    TreeLines(const Tree& tree, const Baseline* baseline, const Settings& settings, Report& report)
        : tree_(tree), baseline_(baseline), settings_(settings), report_(report) {}

    void run() {
        tree_.traverse(
            Tree::root, [this](NodeId id) { enter(id); }, [this](NodeId id) { leave(id); });
        Line total = {.path = "total", .usage = usage_of(Tree::root)};
        if (baseline_ != nullptr) total.earlier = earlier_amount(baseline_->root());
        report_.finish(total);
    }

  private:
    struct Level {
        size_t parent_length = 0;  // of the path
        uint64_t first = 0;
        NodeId earlier = no_node;
        Usage own;  // itself and its files
    };

    void enter(NodeId id) {
        Level level = {.parent_length = path_.size(), .first = count_++};
        fs::append_component(path_, tree_.name(id));
        if (baseline_ != nullptr) {
            level.earlier = levels_.empty()
                                ? baseline_->root()
                                : baseline_->find(levels_.back().earlier, tree_.name(id));
        }
        if (tree_.is_directory(id)) {
            const TreeEntry entry = tree_.entry(id);
            level.own = usage_in({entry.disk_size, 0, entry.mtime, 1}, settings_);
            return levels_.push_back(level);
        }
        const Usage usage = usage_of(id);
        levels_.back().own += usage;
        if (settings_.all && usage.inodes > 0) show(id, level, usage);
        path_.resize(level.parent_length);
    }

    void leave(NodeId id) {
        const Level level = levels_.back();
        levels_.pop_back();
        const Usage usage = usage_of(id);
        if (usage.inodes > 0) show(id, level, settings_.separate_directories ? level.own : usage);
        path_.resize(level.parent_length);
    }

    void show(NodeId id, const Level& level, const Usage& usage) {
        constexpr unsigned modes[] = {S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO};
        Line line = {.path = path_,
                     .usage = usage,
                     .depth = levels_.size(),
                     .mode = modes[static_cast<size_t>(tree_.entry(id).type)],
                     .first = level.first,
                     .end = count_,
                     .tree = &tree_,
                     .node = id};
        if (baseline_ != nullptr) line.earlier = earlier_amount(level.earlier);
        const bool is_heading = baseline_ != nullptr && id == Tree::root;
        if (is_heading ||
            is_selected(settings_, line.depth, line.ranked_amount(settings_.inodes))) {
            report_.add(line);
        }
    }

    Usage usage_of(NodeId id) const { return usage_in(tree_.totals(id), settings_); }

    uint64_t earlier_amount(NodeId earlier) const {
        return usage_in(baseline_->totals(earlier), settings_).amount(settings_.inodes);
    }

    const Tree& tree_;
    const Baseline* baseline_;
    const Settings& settings_;
    Report& report_;
    std::vector<Level> levels_;
    std::string path_;
    uint64_t count_ = 0;
};

}  // namespace

Usage usage_in(const Totals& totals, const Settings& settings) {
    return {settings.apparent_size ? totals.apparent_size : totals.disk_size,
            totals.inodes,
            {totals.latest, 0}};
}

void report_tree(const Tree& tree, const Baseline* baseline, const Settings& settings,
                 Report& report) {
    TreeLines(tree, baseline, settings, report).run();
}

}  // namespace ac::du
