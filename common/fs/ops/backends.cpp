// The two baselines. They differ from burst only in how the data gets into a file: by plain reads
// and writes, or through stdio.
#include "common/fs/ops/backends.h"

#include <algorithm>
#include <cstdio>

#include "bpf/unpack.h"
#include "common/io/descriptors.h"

namespace ac::fs {
namespace {

void run_up_to(unpack_window& window, uint32_t end, Counts& counts) {
    const uint32_t count = std::exchange(window.count, end);
    ac_run_natively(&unpack_program, &window, &counts);
    window.count = count;
}

void unpack_by_system_calls(void* memory, Counts& counts) {
    auto& window = *static_cast<unpack_window*>(memory);
    window.copier = UNPACK_BY_BUFFER;
    run_up_to(window, window.count, counts);
}

// These two return 0 or an errno, and count the calls that make a system call for certain.
int put_data(unpack_window& window, const unpack_op& op, FILE* stream, Counts& counts) {
    const unpack_data& data = op.data;
    if (counts.plain(fseeko(stream, data.offset, SEEK_SET)) != 0) return errno;
    const auto put = [&](const void* bytes, size_t size) {
        return counts.plain(fwrite(bytes, 1, size, stream)) == size;
    };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the layout holds addresses as numbers
    if (op.code == UNPACK_WRITE)
        return put(reinterpret_cast<void*>(data.from), data.size) ? 0 : errno;
    for (uint64_t done = 0; done < data.size;) {
        const size_t size = std::min<uint64_t>(data.size - done, sizeof window.buffer);
        const auto from = static_cast<off_t>(data.from + done);
        const ssize_t got = uninterrupted(
            [&] { return counts.plain(pread(op.source, window.buffer, size, from)); });
        if (got == 0) return ENODATA;
        if (got < 0 || !put(window.buffer, got)) return errno;
        done += got;
    }
    return 0;
}

int fill_by_stream(unpack_window& window, const unpack_op& op, Counts& counts) {
    UniqueFd copy(counts.plain(fcntl(window.file.fd, F_DUPFD_CLOEXEC, 0)));
    FILE* stream = copy ? counts.plain(fdopen(copy.get(), "w")) : nullptr;
    if (stream == nullptr) return errno;
    copy.release();
    int error = put_data(window, op, stream, counts);
    if (fflush(stream) != 0 && error == 0) error = errno;
    if (counts.plain(fclose(stream)) != 0 && error == 0) window.file.close_result = -errno;
    return error;
}

void unpack_by_stdio(void* memory, Counts& counts) {
    auto& window = *static_cast<unpack_window*>(memory);
    for (uint32_t index = window.next; index < window.count; index++) {
        unpack_op& op = window.ops[index];
        if (op.code != UNPACK_WRITE && op.code != UNPACK_COPY) continue;
        run_up_to(window, index, counts);
        if (window.file.missing == 0 && window.file.unwritable == 0) {
            op.result = -fill_by_stream(window, op, counts);
            if (op.result < 0) window.file.unwritable = 1;
        }
        window.next++;
    }
    run_up_to(window, window.count, counts);
}

}  // namespace

const Backends unpack_backends = {&unpack_program, unpack_by_system_calls, unpack_by_stdio,
                                  nullptr};

}  // namespace ac::fs
