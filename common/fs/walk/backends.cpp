// The two baselines: one directory at a time, read with getdents64 or through opendir. They enter
// no subdirectory by themselves.
#include <dirent.h>

#include "bpf/walk_directory.h"
#include "common/fs/walk.h"
#include "common/fs/walk/records.h"
#include "common/run/host_run.h"

namespace ac::fs {
namespace {

void read_records(ac_run& run, walk_window& window, walk_directory& directory) {
    while (!directory.at_end && walk_read_room(&directory) > 0) {
        const long count = ac_getdents(&run, directory.fd, &window.names[directory.end_record],
                                       walk_read_room(&directory));
        if (count != -EINTR) walk_note_read(&window, &directory, count);
    }
}

// Counts each of the library's calls that makes a system call for certain.
void read_stream(ac_run& run, walk_window& window, walk_directory& directory) {
    const long copy = ac_count(&run, fcntl(directory.fd, F_DUPFD_CLOEXEC, 0));
    if (copy < 0) return walk_note_read(&window, &directory, copy);
    DIR* stream = fdopendir(static_cast<int>(copy));
    if (stream == nullptr) throw std::bad_alloc();
    while (!directory.at_end && walk_read_room(&directory) > 0) {
        errno = 0;
        if (const dirent* one = readdir(stream)) {
            walk_note_read(&window, &directory,
                           write_record(window, one->d_ino, one->d_off, one->d_type, one->d_name));
        } else if (errno != EINTR) {
            walk_note_read(&window, &directory, -errno);
        }
    }
    // The stream has read ahead, and the next run goes on from the descriptor's position.
    if (!directory.at_end) seekdir(stream, telldir(stream));
    closedir(stream);
    run.calls += 3;
}

void take_all_records(ac_run& run, walk_window& window, walk_directory& directory, bool removes) {
    while (directory.next_record < directory.end_record) {
        const walk_outcome outcome = walk_take_record(&run, &directory, removes);
        if (outcome == WALK_NO_ROOM) return walk_give_back(&window, &directory);
        if (outcome == WALK_INTERRUPTED) continue;
        directory.next_record += walk_record_at(&window, directory.next_record)->length;
    }
    for (unsigned index = directory.first_entry; index < directory.end_entry; index++) {
        if ((window.entries[index].flags & WALK_SUBDIRECTORY) != 0) directory.keep = true;
    }
}

template <auto read_names, bool removes>
void walk_first_root(void* memory, Counts& counts) {
    auto& window = *static_cast<walk_window*>(memory);
    HostRun run(memory, counts);
    while (walk_close_one(&run)) {
    }

    walk_directory& directory = window.directories[window.roots_started++];
    while (directory.state == WALK_OPEN &&
           walk_open(&run, &directory, window.parent_fd) == -EINTR) {
    }
    if (directory.state == WALK_NAMES_READ) walk_begin_entries(&window, &directory);
    const bool is_done = directory.state == WALK_LEAVE;
    if (!directory.at_end && !is_done) read_names(run, window, directory);
    if (directory.at_end && !is_done && directory.state != WALK_READ_ONLY) {
        take_all_records(run, window, directory, removes);
    } else if (!is_done) {
        walk_give_back(&window, &directory);
    }
    walk_leave(&run, &directory);
    while (removes && !walk_rmdir(&run, &directory, window.parent_fd)) {
    }
}

}  // namespace

const Backends walk_backends = {&walk_program, walk_first_root<read_records, false>,
                                walk_first_root<read_stream, false>, nullptr};
const Backends remove_backends = {&remove_program, walk_first_root<read_records, true>,
                                  walk_first_root<read_stream, true>, nullptr};

}  // namespace ac::fs
