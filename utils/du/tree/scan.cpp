#include "utils/du/tree/scan.h"

#include <map>

#include "common/format/quote.h"
#include "common/fs/amounts.h"
#include "common/fs/path.h"

namespace ac::du {
namespace {

FileType file_type_of(unsigned d_type) {
    switch (d_type) {
        case DT_DIR: return FileType::directory;
        case DT_LNK: return FileType::symlink;
        case DT_REG:
        case DT_UNKNOWN: return FileType::regular;
        default: return FileType::other;
    }
}

// The walk gives no visit for a name that is excluded, so its threads note them here.
class ExcludedNames {
  public:
    using Names = std::map<std::string, FileType>;

    void watch(fs::WalkOptions& options) {
        if (!options.excluder_for) return;
        options.excluder_for = [this, inner = std::move(options.excluder_for)](
                                   const fs::DirRef& directory, int fd) -> fs::Excluder {
            return [this, path = directory->path(), excludes = inner(directory, fd)](
                       std::string_view name, unsigned type) {
                if (!excludes(name, type)) return false;
                if (name == "." || name == "..") return true;
                const std::scoped_lock lock(mutex_);
                by_directory_[path].emplace(name, file_type_of(type));
                return true;
            };
        };
    }

    Names take(const std::string& directory) {
        const std::scoped_lock lock(mutex_);
        auto found = by_directory_.extract(directory);
        return found ? std::move(found.mapped()) : Names();
    }

  private:
    std::mutex mutex_;
    std::map<std::string, Names> by_directory_;
};

class TreeScan {
  public:
    TreeScan(Tree& tree, const Settings& settings, Engine& engine, const ScanOptions& options)
        : tree_(tree), settings_(settings), options_(options), walk_(engine, walk_options()) {}

    uint64_t run() {
        std::string path(fs::trim_slashes(settings_.operands.at(0)));
        if (is_rescan()) {
            const auto lock = lock_tree();
            path = tree_.path(options_.directory);
        }
        const std::string_view operands[] = {path};
        walk_.start(operands);
        try {
            while (!options_.stop.stop_requested()) {
                const fs::Visit* visit = walk_.next();
                if (visit == nullptr) break;
                visit->event == fs::Event::post ? leave(*visit) : meet(*visit);
            }
        } catch (...) {
            finish();
            throw;
        }
        finish();
        return walk_.seen();
    }

  private:
    bool is_rescan() const { return options_.directory != no_node; }

    fs::WalkOptions walk_options() {
        fs::WalkOptions options = counting_walk_options(settings_);
        options.fields |= options_.generations ? generation_fields : STATX_MTIME;
        const bool is_operand = !is_rescan() || options_.directory == Tree::root;
        if (!is_operand && options.follow == Follow::operands) options.follow = Follow::never;
        excluded_.watch(options);
        return options;
    }

    std::unique_lock<std::mutex> lock_tree() const {
        return options_.mutex != nullptr ? std::unique_lock(*options_.mutex)
                                         : std::unique_lock<std::mutex>();
    }

    void meet(const fs::Visit& visit) {
        const Verdict verdict = counter_.admit(visit);
        if (verdict != Verdict::counts) walk_.prune();
        if (visit.depth == 0 && verdict != Verdict::counts) return;
        if (verdict == Verdict::counts && options_.on_counted) options_.on_counted(visit);

        TreeEntry entry = tree_entry_of(*visit.batch, *visit.entry);
        entry.repeated = verdict == Verdict::repeated;
        if (verdict == Verdict::other_file_system) entry.excluded = Excluded::other_file_system;
        if (visit.depth == 0 && is_rescan()) return reopen(visit, entry);
        const auto lock = lock_tree();
        tree_.add(entry);
        if (entry.type == FileType::directory && verdict != Verdict::counts) tree_.close();
    }

    void reopen(const fs::Visit& visit, const TreeEntry& entry) {
        if (entry.type != FileType::directory) {
            return options_.complain(quote_name(visit.path) + " is no longer a directory");
        }
        const auto lock = lock_tree();
        options_.before_emptying();
        tree_.reopen(options_.directory, entry);
    }

    void leave(const fs::Visit& visit) {
        counter_.leave(visit);
        if (options_.on_counted) options_.on_counted(visit);
        const ExcludedNames::Names names = excluded_.take(visit.path);
        const auto lock = lock_tree();
        if (visit.contents.error != 0) tree_.set_read_error();
        const uint64_t dev = fs::device_of(visit.entry->dev);
        for (const auto& [name, type] : names) {
            tree_.add({.name = name, .type = type, .dev = dev, .excluded = Excluded::pattern});
            if (type == FileType::directory) tree_.close();
        }
        tree_.close();
    }

    void finish() {
        const auto lock = lock_tree();
        while (tree_.open_count() > 0) {
            tree_.set_read_error();
            tree_.close();
        }
        if (is_rescan()) tree_.recount();
    }

    Tree& tree_;
    const Settings& settings_;
    const ScanOptions& options_;
    ExcludedNames excluded_;
    fs::Walk walk_;
    Counter counter_{settings_, walk_, options_.complain};
};

// A new file has a new birth time. Where the file system keeps none, the modification time stands
// in, so that a file that was written to seems to be another. Not so for a directory, whose time
// changes with its entries.
uint32_t generation_of(const fs::DirBatch& batch, const fs::Entry& entry) {
    const bool has_birth = (entry.flags & WALK_HAS_BIRTH) != 0;
    if (!has_birth && S_ISDIR(entry.mode)) return 0;
    const timespec time = batch.time(entry, has_birth ? STATX_BTIME : STATX_MTIME);
    const uint64_t nanoseconds =
        static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(time.tv_nsec);
    return static_cast<uint32_t>(nanoseconds ^ nanoseconds >> 32);
}

}  // namespace

TreeEntry tree_entry_of(const fs::DirBatch& batch, const fs::Entry& entry) {
    TreeEntry result = {.name = batch.name(entry)};
    if (entry.error != 0) {
        result.dev = fs::device_of(batch.directory->dev());
        result.read_error = true;
        return result;
    }
    const bool is_directory = S_ISDIR(entry.mode);
    result.type = file_type_of(fs::type_of(entry));
    result.apparent_size = is_directory ? entry.size : fs::apparent_size(entry);
    result.disk_size = entry.blocks * block_bytes;
    result.dev = fs::device_of(entry.dev);
    result.ino = entry.ino;
    result.mtime = batch.time(entry, STATX_MTIME).tv_sec;
    result.nlink = is_directory ? 0 : entry.nlink;
    result.generation = generation_of(batch, entry);
    result.hard_link = result.nlink > 1;
    return result;
}

uint64_t scan(Tree& tree, const Settings& settings, Engine& engine, const ScanOptions& options) {
    return TreeScan(tree, settings, engine, options).run();
}

}  // namespace ac::du
