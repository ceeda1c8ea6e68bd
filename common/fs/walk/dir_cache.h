// The descriptors of a walk's directories.
//
// Everything is opened relative to its parent's descriptor, so depth does not matter and renaming
// an ancestor does no harm. When descriptors run short, the one that has been unused longest is
// evicted, and opened again when it is needed: by ".." from one that was used just before, which
// makes the climb out of a deep tree linear, or else by name. Either way it must be the same inode.
// That opening may wait for a disk or a network, so it holds no lock.
#pragma once

#include <mutex>
#include <vector>

#include "common/fs/directory.h"
#include "common/io/descriptors.h"
#include "common/run/descriptor_budget.h"

namespace ac::fs {

// Any thread may use it.
class DirCache {
  public:
    // With KEEP_OPEN, a directory that a run leaves open stays so for as long as there is room.
    DirCache(DescriptorBudget& budget, unsigned threads, bool only_half, bool keep_open,
             int base_fd);
    ~DirCache();
    DirCache(const DirCache&) = delete;
    DirCache& operator=(const DirCache&) = delete;

    // How many threads it can serve.
    unsigned threads() const { return share_.threads(); }
    // How many directories a run may hold open.
    unsigned allowance() const { return allowance_; }

    // A tool that leases a directory will probably do so again, so that one stays open.
    FdLease lease(const DirRef& directory, bool for_tool);

    // Makes room for a run beneath BASE. CLOSES gets descriptors for the run to close, which saves
    // a transition for each.
    FdLease begin_run(const DirRef& base, std::vector<int>& closes);
    void end_run(size_t closed);

    // Takes over a descriptor that a run left open. Say first who wants it.
    void adopt(Directory& directory, int fd);
    static void want(Directory& directory);
    void unwant(Directory& directory, size_t batches);
    // A pinned directory is never evicted.
    void pin(Directory& directory);
    void unpin(Directory& directory);
    // For its destructor.
    void forget(Directory& directory);

  private:
    using Lock = std::unique_lock<std::mutex>;

    // A descriptor from which ".." may lead to a directory that is wanted.
    struct Below {
        std::shared_ptr<const UniqueFd> fd;
        uint32_t depth = 0;
    };

    FdLease pinned(DirRef directory);
    UniqueFd reopen(const Directory& directory);
    UniqueFd descend_to(const Directory& directory, size_t max_steps);
    void insert(Directory& directory, int fd);
    std::list<Directory*>& list_of(const Directory& directory);
    void add_pin(Directory& directory);
    void retire_if_unused(Directory& directory);
    void retire(Directory& directory);
    void make_room(unsigned wanted);
    bool evict_one();

    const DescriptorBudget::Share share_;
    const unsigned allowance_;
    const size_t max_closes_;
    const bool keep_open_;
    const int base_fd_;

    std::mutex mutex_;
    size_t open_ = 0;  // counting what runs may open
    // Each open directory is in one of these.
    std::list<Directory*> by_last_use_;
    std::list<Directory*> pinned_;
    std::vector<int> to_close_;
    bool reopens_ = false;  // so that the last closed is worth keeping
    Below last_closed_;
    std::weak_ptr<Directory> last_leased_;
};

}  // namespace ac::fs
