#include "common/fs/stat.h"

namespace ac::fs {
namespace {

struct stat stat_without_times(const Entry& entry) {
    struct stat status{};
    status.st_dev = device_of(entry.dev);
    status.st_rdev = device_of(entry.rdev);
    status.st_ino = entry.ino;
    status.st_mode = entry.mode;
    status.st_nlink = entry.nlink;
    status.st_uid = entry.uid;
    status.st_gid = entry.gid;
    status.st_size = static_cast<off_t>(entry.size);
    status.st_blocks = static_cast<blkcnt_t>(entry.blocks);
    return status;
}

}  // namespace

Entry entry_of(const struct statx& status) {
    return {.ino = status.stx_ino,
            .size = status.stx_size,
            .blocks = status.stx_blocks,
            .nlink = status.stx_nlink,
            .uid = status.stx_uid,
            .gid = status.stx_gid,
            .dev = status.stx_dev_major << 20 | status.stx_dev_minor,
            .rdev = status.stx_rdev_major << 20 | status.stx_rdev_minor,
            .mode = status.stx_mode,
            .flags = WALK_HAS_STATUS};
}

struct stat stat_of(const Visit& visit) {
    const Entry& entry = *visit.entry;
    struct stat result = stat_without_times(entry);
    result.st_atim = visit.batch->time(entry, STATX_ATIME);
    result.st_mtim = visit.batch->time(entry, STATX_MTIME);
    result.st_ctim = visit.batch->time(entry, STATX_CTIME);
    return result;
}

struct stat stat_of(const struct statx& status) {
    struct stat result = stat_without_times(entry_of(status));
    result.st_atim = {status.stx_atime.tv_sec, status.stx_atime.tv_nsec};
    result.st_mtim = {status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec};
    result.st_ctim = {status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec};
    return result;
}

}  // namespace ac::fs
