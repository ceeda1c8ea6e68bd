#include "common/fs/walk/dir_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "bpf/walk.h"

namespace ac::fs {
namespace {

// What a thread is given when descriptors are plentiful.
constexpr unsigned ample = 64;
constexpr unsigned ample_allowance = 32;
// Beside its allowance a run has its base, and in the libc mode a stream.
constexpr unsigned beside_allowance = 2;
// The last closed, and two on the way to a directory that is being opened again.
constexpr unsigned for_reopening = 3;

// About this many ".." in one path take as long as one directory by name.
constexpr size_t levels_per_open = 8;

FileId id_of(int fd) {
    struct stat status{};
    fstat(fd, &status);
    return {status.st_dev, status.st_ino};
}

UniqueFd open_path(int from, const std::string& path, bool follow) {
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC | (follow ? 0 : O_NOFOLLOW);
    return UniqueFd(uninterrupted([&] { return openat(from, path.c_str(), flags); }));
}

// Gives nothing unless that many ".." lead to ID.
UniqueFd climb(int from, size_t levels, FileId id) {
    constexpr size_t max_at_once = PATH_MAX / 4;
    UniqueFd reached;
    while (levels > 0) {
        std::string path;
        for (size_t n = 0; n < max_at_once && levels > 0; n++, levels--) path += "../";
        reached = open_path(reached ? reached.get() : from, path, false);
        if (!reached) return reached;
    }
    if (id_of(reached.get()) != id) reached.reset();
    return reached;
}

}  // namespace

DirCache::DirCache(DescriptorBudget& budget, unsigned threads, bool only_half, bool keep_open,
                   int base_fd)
    : share_(budget.take({threads, 2 * (beside_allowance + 1), ample, for_reopening, only_half})),
      allowance_(std::clamp(share_.per_thread() / 2, beside_allowance + 1, ample_allowance) -
                 beside_allowance),
      max_closes_(share_.per_thread() >= ample ? WALK_MAX_CLOSES : 0),
      keep_open_(keep_open),
      base_fd_(base_fd) {}

DirCache::~DirCache() {
    for (const int fd : to_close_) close(fd);
}

// The caller has the lock.
FdLease DirCache::pinned(DirRef directory) {
    FdLease lease;
    lease.fd_ = directory->parent_ ? directory->fd_ : base_fd_;
    if (!directory->parent_ || lease.fd_ < 0) return lease;
    add_pin(*directory);
    lease.directory_ = std::move(directory);
    return lease;
}

FdLease DirCache::lease(const DirRef& directory, bool for_tool) {
    Lock lock(mutex_);
    if (directory->parent_ && directory->fd_ < 0) {
        make_room(1);
        reopens_ = true;
        lock.unlock();
        UniqueFd opened = reopen(*directory);
        if (!opened) {
            FdLease failed;
            failed.error_ = errno;
            return failed;
        }
        lock.lock();
        if (directory->fd_ < 0) insert(*directory, opened.release());
    }
    if (for_tool && directory->parent_) {
        directory->stays_open_ = true;
        last_leased_ = directory;
    }
    return pinned(directory);
}

// Takes the shortest way first, which keeps a walk's time linear in its depth. Fails with errno.
UniqueFd DirCache::reopen(const Directory& directory) {
    // Declared before the lock, because giving them up may take it.
    DirRef last;
    FdLease last_lease;
    Lock lock(mutex_);
    const FileId id = directory.id_;
    const Below closed = last_closed_;
    last = last_leased_.lock();
    if (last) last_lease = pinned(last);
    lock.unlock();

    std::vector<std::pair<size_t, int>> climbs;  // levels, and from where
    const auto consider = [&](uint32_t depth, int fd) {
        if (depth > directory.depth_ && fd >= 0) climbs.emplace_back(depth - directory.depth_, fd);
    };
    if (closed.fd) consider(closed.depth, closed.fd->get());
    if (last) consider(last->depth_, last_lease.fd());
    std::ranges::sort(climbs);

    UniqueFd found;
    for (const auto& [levels, fd] : climbs) {
        found = descend_to(directory, levels / levels_per_open);
        if (!found) found = climb(fd, levels, id);
        if (found) return found;
    }
    found = descend_to(directory, SIZE_MAX);
    const int error = errno;
    last_lease = {};
    last.reset();
    errno = error;
    return found;
}

// By name, from the nearest open ancestor if that is at most MAX_STEPS away. Fails with errno.
UniqueFd DirCache::descend_to(const Directory& directory, size_t max_steps) {
    FdLease start;
    std::vector<const Directory*> way = {&directory};
    Lock lock(mutex_);
    const FileId id = directory.id_;
    const bool must_match = directory.was_evicted_;
    while (way.size() <= max_steps && way.back()->parent_->parent_ &&
           way.back()->parent_->fd_ < 0) {
        way.push_back(way.back()->parent_.get());
    }
    if (way.size() > max_steps) return {};
    start = pinned(way.back()->parent_);
    lock.unlock();

    UniqueFd found;
    int error = 0;
    for (const Directory* step : way | std::views::reverse) {
        UniqueFd next = open_path(found ? found.get() : start.fd(), step->name_, step->follow_);
        if (!next) error = errno;
        found = std::move(next);
        if (!found) break;
    }
    // An inode number from before the directory was opened proves nothing: FUSE may change it.
    if (found && must_match && id_of(found.get()) != id) error = ENOENT;
    if (error != 0) found.reset();
    start = {};
    errno = error;
    return found;
}

FdLease DirCache::begin_run(const DirRef& base, std::vector<int>& closes) {
    Lock lock(mutex_);
    FdLease held = pinned(base);
    make_room(allowance_ + beside_allowance);
    open_ += allowance_ + 1;
    for (closes.clear(); closes.size() < max_closes_ && !to_close_.empty(); to_close_.pop_back()) {
        closes.push_back(to_close_.back());
    }
    lock.unlock();
    if (held.fd() == -1) held = lease(base, false);
    return held;
}

void DirCache::end_run(size_t closed) {
    const Lock lock(mutex_);
    open_ -= allowance_ + 1 + closed;
}

void DirCache::insert(Directory& directory, int fd) {
    open_++;
    directory.fd_ = fd;
    directory.stays_open_ |= keep_open_;
    std::list<Directory*>& list = list_of(directory);
    directory.place_ = list.insert(list.end(), &directory);
}

std::list<Directory*>& DirCache::list_of(const Directory& directory) {
    return directory.pins_ > 0 ? pinned_ : by_last_use_;
}

void DirCache::add_pin(Directory& directory) {
    if (directory.pins_++ == 0 && directory.fd_ >= 0) {
        pinned_.splice(pinned_.end(), by_last_use_, directory.place_);
    }
}

void DirCache::adopt(Directory& directory, int fd) {
    const Lock lock(mutex_);
    if (directory.fd_ >= 0) {
        // A lease has opened it meanwhile, but not for reading. Its number must stay.
        dup3(UniqueFd(fd).get(), directory.fd_, O_CLOEXEC);
        return;
    }
    insert(directory, fd);
    retire_if_unused(directory);
}

void DirCache::want(Directory& directory) { directory.wanted_++; }

void DirCache::unwant(Directory& directory, size_t batches) {
    if (directory.wanted_.fetch_sub(static_cast<uint32_t>(batches)) > batches) return;
    const Lock lock(mutex_);
    retire_if_unused(directory);
}

void DirCache::pin(Directory& directory) {
    const Lock lock(mutex_);
    add_pin(directory);
}

void DirCache::unpin(Directory& directory) {
    const Lock lock(mutex_);
    if (--directory.pins_ == 0 && directory.fd_ >= 0) {
        by_last_use_.splice(by_last_use_.end(), pinned_, directory.place_);
    }
    retire_if_unused(directory);
}

void DirCache::forget(Directory& directory) {
    const Lock lock(mutex_);
    if (directory.fd_ >= 0) retire(directory);
}

void DirCache::retire_if_unused(Directory& directory) {
    if (directory.fd_ >= 0 && directory.wanted_ == 0 && directory.pins_ == 0 &&
        !directory.stays_open_) {
        retire(directory);
    }
}

void DirCache::retire(Directory& directory) {
    list_of(directory).erase(directory.place_);
    const int fd = std::exchange(directory.fd_, -1);
    if (reopens_) {
        last_closed_ = {std::make_shared<const UniqueFd>(fd), directory.depth_};
        open_--;
    } else {
        to_close_.push_back(fd);
    }
}

void DirCache::make_room(unsigned wanted) {
    while (open_ + wanted > share_.threads() * share_.per_thread()) {
        if (!to_close_.empty()) {
            close(to_close_.back());
            to_close_.pop_back();
        } else if (!evict_one()) {
            return;
        }
        open_--;
    }
}

bool DirCache::evict_one() {
    if (by_last_use_.empty()) return false;
    Directory& directory = *by_last_use_.front();
    by_last_use_.pop_front();
    directory.id_ = id_of(directory.fd_);
    directory.was_evicted_ = reopens_ = true;
    close(std::exchange(directory.fd_, -1));
    return true;
}

}  // namespace ac::fs
