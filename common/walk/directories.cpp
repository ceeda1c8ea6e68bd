#include "common/walk/directories.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "bpf/walk.h"

namespace ac::walk {
namespace {

// What a thread is given when descriptors are plentiful.
constexpr unsigned ample = 64;
constexpr unsigned ample_allowance = 32;
// Beside its allowance a job has its parent, and in the libc mode a stream.
constexpr unsigned beside_allowance = 2;
// The foothold, and two on the way to a directory that is being found again.
constexpr unsigned for_finding = 3;

}  // namespace

std::pair<dev_t, ino_t> identity_of(int fd) {
    struct stat status{};
    fstat(fd, &status);
    return {status.st_dev, status.st_ino};
}

UniqueFd open_directory(int from, const std::string& path) {
    constexpr int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    return UniqueFd(uninterrupted([&] { return openat(from, path.c_str(), flags); }));
}

UniqueFd climb(int from, size_t levels) {
    constexpr size_t max_at_once = PATH_MAX / 4;
    UniqueFd reached;
    while (levels > 0) {
        std::string path;
        for (size_t n = 0; n < max_at_once && levels > 0; n++, levels--) path += "../";
        reached = open_directory(reached ? reached.get() : from, path);
        if (!reached) break;
    }
    return reached;
}

Directory::Directory(std::shared_ptr<Directory> parent, std::string_view name, uint32_t dev,
                     bool follow)
    : parent_(std::move(parent)),
      name_(name),
      depth_(parent_->depth_ + 1),
      dev_(dev),
      follow_(follow) {}

// A chain of 100,000 parents must not be freed by recursion.
Directory::~Directory() {
    thread_local std::shared_ptr<Directory>* next_to_free = nullptr;
    if (next_to_free != nullptr) {
        *next_to_free = std::move(parent_);
        return;
    }
    next_to_free = &parent_;
    while (parent_) std::exchange(parent_, nullptr).reset();
    next_to_free = nullptr;
}

std::string Directory::path() const {
    std::vector<const Directory*> chain;
    for (const Directory* one = this; one->parent_; one = one->parent()) chain.push_back(one);
    std::string path;
    for (const Directory* one : chain | std::views::reverse) append_component(path, one->name_);
    return path;
}

void append_component(std::string& path, std::string_view name) {
    if (!path.empty() && path.back() != '/') path += '/';
    path += name;
}

Descriptors::Descriptors(unsigned threads, unsigned leave) {
    const unsigned held_back = leave + for_finding;
    budget_ = std::max(spare_descriptors(threads * ample + held_back), held_back + 1) - held_back;
    threads_ = std::clamp(budget_ / (2 * (beside_allowance + 1)), 1U, threads);
    const unsigned share = budget_ / threads_;
    allowance_ = std::clamp(share / 2, beside_allowance + 1, ample_allowance) - beside_allowance;
    max_closes_ = share >= ample ? WALK_MAX_CLOSES : 0;
}

Descriptors::~Descriptors() {
    for (const int fd : to_close_) close(fd);
    for (const Directory* directory : by_last_use_) close(directory->fd_);
}

int Descriptors::begin_job(Directory& directory, std::vector<int>& closes) {
    pin(directory);
    make_room(allowance_ + beside_allowance);
    open_ += allowance_ + 1;
    for (closes.clear(); closes.size() < max_closes_ && !to_close_.empty(); to_close_.pop_back()) {
        closes.push_back(to_close_.back());
    }

    if (directory.parent() == nullptr) return AT_FDCWD;
    if (directory.fd_ >= 0) {
        by_last_use_.splice(by_last_use_.end(), by_last_use_, directory.place_);
    } else if (UniqueFd found = find_again(directory)) {
        adopt(directory, found.release());
    }
    return directory.fd_;
}

void Descriptors::end_job(Directory& directory, size_t closed) {
    open_ -= allowance_ + 1 + closed;
    unpin(directory);
}

void Descriptors::adopt(Directory& directory, int fd) {
    open_++;
    directory.fd_ = fd;
    directory.place_ = by_last_use_.insert(by_last_use_.end(), &directory);
    retire_if_unused(directory);
}

void Descriptors::unwant(Directory& directory) {
    directory.wanted_--;
    retire_if_unused(directory);
}

void Descriptors::unpin(Directory& directory) {
    directory.pins_--;
    retire_if_unused(directory);
}

void Descriptors::retire_if_unused(Directory& directory) {
    if (directory.fd_ < 0 || directory.wanted_ > 0 || directory.pins_ > 0) return;
    by_last_use_.erase(directory.place_);
    int fd = std::exchange(directory.fd_, -1);
    if (has_evicted_) {
        fd = std::exchange(foothold_, UniqueFd(fd)).release();
        foothold_depth_ = directory.depth_;
    }
    if (fd >= 0) {
        to_close_.push_back(fd);
    } else {
        open_--;
    }
}

void Descriptors::make_room(unsigned wanted) {
    while (open_ + wanted > budget_) {
        if (!to_close_.empty()) {
            close(to_close_.back());
            to_close_.pop_back();
        } else if (!evict_one()) {
            return;
        }
        open_--;
    }
}

bool Descriptors::evict_one() {
    const auto unpinned = [](const Directory* one) { return one->pins_ == 0; };
    const auto oldest = std::ranges::find_if(by_last_use_, unpinned);
    if (oldest == by_last_use_.end()) return false;
    Directory& directory = **oldest;
    by_last_use_.erase(oldest);
    directory.identity_ = identity_of(directory.fd_);
    close(std::exchange(directory.fd_, -1));
    has_evicted_ = true;
    return true;
}

// The result serves as the base of other calls, and is never read.
UniqueFd Descriptors::find_again(const Directory& directory) const {
    if (foothold_ && foothold_depth_ > directory.depth_) {
        UniqueFd found = climb(foothold_.get(), foothold_depth_ - directory.depth_);
        if (found && identity_of(found.get()) == directory.identity_) return found;
    }

    std::vector<const Directory*> closed;
    const Directory* base = &directory;
    for (; base->parent_ && base->fd_ < 0; base = base->parent()) closed.push_back(base);
    UniqueFd found;
    for (const Directory* step : closed | std::views::reverse) {
        const int from = found ? found.get() : base->parent_ ? base->fd_ : AT_FDCWD;
        UniqueFd next = open_directory(from, step->name_);
        if (!next) return next;
        found = std::move(next);
    }
    if (found && identity_of(found.get()) == directory.identity_) return found;
    found.reset();
    errno = ENOENT;
    return found;
}

}  // namespace ac::walk
