// What a walk is asked for.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <climits>
#include <functional>

#include "common/fs/dir_batch.h"
#include "common/fs/filter.h"

namespace ac::fs {

// Which symbolic links stand for what they point to.
enum class Follow { never, operands, operands_to_directories, always };

// The order of a big directory's entries. Those of a small one come as they are read.
enum class Order {
    as_read,
    by_inode,  // in stretches: the kindest to a cold disk
    // As fts(3) gives them to GNU's tools: by inode only past 10,000, in stretches of 100,000, and
    // on tmpfs, NFS and CIFS only under Follow::always.
    fts,
    // All at once, as GNU cp takes them. With ReadAhead::none, this goes for a small one too.
    whole_by_inode,
};

enum class ReadAhead {
    // For a tool that changes the tree as it goes. A directory is read when it is entered, and an
    // entry gets its status when it is visited, all on the calling thread.
    none,
    // Other threads read ahead, but open no directory that `prepare` has not let through.
    after_prepare,
    full,
};

// Whether to exclude a name. TYPE is its d_type.
using Excluder = std::function<bool(std::string_view name, unsigned type)>;

struct WalkOptions {
    // The directory that relative operands start from. It must outlive the walk.
    int base_fd = AT_FDCWD;
    // The STATX_* fields that matter. A second time makes entries larger.
    uint32_t fields = STATX_BASIC_STATS & ~(STATX_ATIME | STATX_MTIME | STATX_CTIME);
    // A bit for each d_type that gets a status. Operands get one anyway, as does whatever may be a
    // directory to enter.
    uint32_t stat_types = ~0U;
    // Any of WALK_HIDDEN, WALK_DOTS, WALK_LINK_TARGET, WALK_TARGET_MODE, WALK_ATTRIBUTES and
    // WALK_NO_ATIME.
    uint32_t flags = WALK_HIDDEN;
    Follow follow = Follow::never;
    Order order = Order::fts;

    // A directory is not entered at this depth, or on another device than its operand's.
    unsigned max_depth = UINT_MAX;
    bool one_file_system = false;
    // Mount points and links are entered only when they are visited, whatever this says.
    ReadAhead read_ahead = ReadAhead::full;
    // It reads ahead by removing all that it can. See common/fs/remove.h.
    bool removes = false;

    Filter filter;
    // Gives the excluder for a directory, or for the operands, on any thread and perhaps more than
    // once. FD is open on the directory meanwhile. No call touches what is excluded, which may be a
    // mount that hangs.
    std::function<Excluder(const DirRef&, int fd)> excluder_for;
    // Called for each batch, on any thread, before its subdirectories are queued. It may reorder
    // the entries, drop some, and clear WALK_SUBDIRECTORY.
    std::function<void(DirBatch&)> prepare;
    // Called later on the same thread, deepest first, for a batch whose subdirectories were read
    // along with it. It may take over the results of a finished_subdirectory(), and then drop its
    // entry, which spares the one thread that visits. It must keep the other entries in order.
    std::function<void(DirBatch&)> merge;

    // At most, and at most the engine's.
    unsigned threads = UINT_MAX;
    // It leaves half of the spare descriptors to another walk.
    bool only_half_of_descriptors = false;
};

}  // namespace ac::fs
