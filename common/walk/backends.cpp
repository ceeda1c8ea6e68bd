// The two baselines: one directory at a time, read with getdents64 or through opendir. They enter
// no subdirectory by themselves.
#include "common/walk/backends.h"

#include <dirent.h>

#include <cstring>

#include "bpf/walk_directory.h"

namespace ac::walk {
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
    // The stream has read ahead, and the next job goes on from the descriptor's position.
    if (!directory.at_end) seekdir(stream, telldir(stream));
    closedir(stream);
    run.calls += 3;
}

void describe_records(ac_run& run, walk_window& window, walk_directory& directory) {
    while (directory.next_record < directory.end_record) {
        const walk_outcome outcome = walk_describe(&run, &directory);
        if (outcome == WALK_NO_ROOM) return walk_give_back(&window, &directory);
        if (outcome == WALK_INTERRUPTED) continue;
        directory.next_record += walk_record_at(&window, directory.next_record)->length;
    }
    for (unsigned index = directory.first_entry; index < directory.end_entry; index++) {
        if ((window.entries[index].flags & WALK_SUBDIRECTORY) != 0) directory.keep = true;
    }
}

template <auto read_names>
void walk_first_root(void* memory, Counts& counts) {
    auto& window = *static_cast<walk_window*>(memory);
    ac_run run = {memory, reinterpret_cast<__u64>(memory)};
    while (walk_close_one(&run)) {
    }

    walk_directory& directory = window.directories[window.roots_started++];
    while (directory.state == WALK_OPEN &&
           walk_open(&run, &directory, window.parent_fd) == -EINTR) {
    }
    if (directory.state == WALK_FILTERED) walk_begin_entries(&window, &directory);
    if (!directory.at_end && directory.state != WALK_LEAVE) read_names(run, window, directory);
    if (directory.at_end && directory.state != WALK_READ_ONLY) {
        describe_records(run, window, directory);
    } else {
        walk_give_back(&window, &directory);
    }
    walk_leave(&run, &directory);
    counts.transitions += run.calls;
    counts.kernel_calls += run.calls;
}

}  // namespace

uint32_t write_record(walk_window& window, uint64_t ino, int64_t offset, uint8_t type,
                      std::string_view name) {
    constexpr size_t header = offsetof(ac_record, name);
    const auto length = static_cast<uint16_t>((header + name.size() + 1 + 7) & ~size_t{7});
    const ac_record record = {ino, offset, length, type};
    char* place = &window.names[window.name_bytes];
    memcpy(place, &record, header);
    place[header + name.copy(place + header, name.size())] = '\0';
    return length;
}

const Backends walk_backends = {&walk_program, walk_first_root<read_records>,
                                walk_first_root<read_stream>, nullptr};

}  // namespace ac::walk
