#include "common/fs/directory.h"

#include <sys/sysmacros.h>

#include <ranges>
#include <utility>
#include <vector>

#include "common/fs/path.h"
#include "common/fs/walk/dir_cache.h"

namespace ac::fs {

dev_t device_of(uint32_t packed) {
    constexpr unsigned minor_bits = 20;
    return makedev(packed >> minor_bits, packed & ((1U << minor_bits) - 1));
}

FdLease& FdLease::operator=(FdLease&& other) noexcept {
    std::swap(directory_, other.directory_);
    std::swap(fd_, other.fd_);
    std::swap(error_, other.error_);
    return *this;
}

FdLease::~FdLease() {
    if (directory_) directory_->cache_.unpin(*directory_);
}

Directory::Directory(DirRef parent, std::string_view name, uint32_t dev, uint64_t ino, bool follow)
    : cache_(parent->cache_),
      parent_(std::move(parent)),
      name_(name),
      depth_(parent_->depth_ + 1),
      dev_(dev),
      ino_(ino),
      follow_(follow),
      id_{device_of(dev), ino} {}

// A chain of 100,000 parents must not be freed by recursion.
Directory::~Directory() {
    if (stays_open_ || wanted_ > 0) cache_.forget(*this);
    thread_local DirRef* next_to_free = nullptr;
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
    for (const Directory* one = this; one->parent_; one = one->parent_.get()) chain.push_back(one);
    std::string path;
    for (const Directory* one : chain | std::views::reverse) append_component(path, one->name_);
    return path;
}

bool Directory::is_within(uint32_t dev, uint64_t ino) const {
    for (const Directory* one = this; one->parent_; one = one->parent_.get()) {
        if (one->ino_ == ino && one->dev_ == dev) return true;
    }
    return false;
}

FdLease Directory::lease() { return cache_.lease(shared_from_this(), true); }

}  // namespace ac::fs
