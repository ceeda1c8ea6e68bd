// A directory that a walk has met, and the way to a descriptor for it.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace ac::fs {

class DirCache;
class Directory;

// Neither this nor a lease may outlive the walk.
using DirRef = std::shared_ptr<Directory>;

// A device as a walk_entry has it.
dev_t device_of(uint32_t packed);

struct FileId {
    dev_t dev = 0;
    ino_t ino = 0;

    bool operator==(const FileId&) const = default;
};

struct FileIdHash {
    size_t operator()(const FileId& id) const { return id.ino * 31 + id.dev; }
};

// Keeps a directory open. The descriptor is for calls such as unlinkat, and not for reading.
class FdLease {
  public:
    FdLease() = default;
    FdLease(FdLease&& other) noexcept { *this = std::move(other); }
    FdLease& operator=(FdLease&& other) noexcept;
    ~FdLease();

    // WalkOptions::base_fd for the directory of the operands, and -1 if there is an error.
    int fd() const { return fd_; }
    int error() const { return error_; }

  private:
    friend class DirCache;

    DirRef directory_;  // unless there is nothing to give back
    int fd_ = -1;
    int error_ = 0;
};

// What an excluder works out once for a directory, and needs again beneath it.
struct Attachment {
    virtual ~Attachment() = default;
};

// The operands lie in a directory without a parent, which stands for the walk's base.
class Directory : public std::enable_shared_from_this<Directory> {
  public:
    explicit Directory(DirCache& cache) : cache_(cache) {}
    Directory(DirRef parent, std::string_view name, uint32_t dev, uint64_t ino, bool follow);
    ~Directory();
    Directory(const Directory&) = delete;
    Directory& operator=(const Directory&) = delete;

    const DirRef& parent() const { return parent_; }
    const std::string& name() const { return name_; }
    // That of its entries: 1 for an operand.
    uint32_t depth() const { return depth_; }
    uint32_t dev() const { return dev_; }
    // Whether it may be opened through a link.
    bool follow() const { return follow_; }
    // From its operand on. This takes time in proportion to the depth.
    std::string path() const;
    // Whether the walk met it, or one above it, as that inode. This takes such time too.
    bool is_within(uint32_t dev, uint64_t ino) const;

    // Opens it again if need be, through no link that the walk would not follow. If another
    // directory has taken the place of one that the walk had open, the error is ENOENT. Any thread
    // may ask.
    FdLease lease();

    // Keeps what MAKE gives, unless some thread has been here before.
    void attach_once(const auto& make) {
        std::call_once(attached_, [&] { attachment_ = make(); });
    }
    const Attachment& attachment() const { return *attachment_; }

  private:
    friend class DirCache;
    friend class FdLease;

    DirCache& cache_;
    DirRef parent_;
    std::string name_;
    uint32_t depth_ = 0;
    uint32_t dev_ = 0;
    uint64_t ino_ = 0;
    bool follow_ = false;
    std::once_flag attached_;
    std::unique_ptr<Attachment> attachment_;

    // The rest belongs to the cache.
    bool stays_open_ = false;  // even while nobody needs it
    bool was_evicted_ = false;
    int fd_ = -1;
    std::atomic<uint32_t> wanted_ = 0;  // by batches that are not done
    uint32_t pins_ = 0;  // by leases, and by a read that will go on from its position
    FileId id_;
    std::list<Directory*>::iterator place_;
};

}  // namespace ac::fs
