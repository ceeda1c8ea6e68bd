#include "utils/tarx/extract/fill.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include "utils/tarx/contents.h"

namespace ac::tarx {
namespace {

// From this size on, the kernel copies a member from the archive faster than we read and write it.
constexpr uint64_t min_copy = 32 * 1024;
constexpr uint64_t max_copy = 16 * 1024 * 1024;
// From this size on, a member's copies keep all later members waiting, and the other threads idle.
constexpr uint64_t min_huge = 4 * max_copy;

void copy_all(const Member& member, const Seekable& archive, Input& input, fs::Plan& plan,
              const std::function<void()>& tick) {
    bool whole = true;
    for (uint64_t done = 0; whole && done < member.stored;) {
        const uint64_t from = input.position();
        whole = input.skip(std::min(member.stored - done, max_copy));
        const uint64_t size = input.position() - from;
        if (size > 0) plan.copy(archive.fd, archive.start + from, size, done);
        done += size;
        if (whole) tick();
    }
    if (!whole) throw StreamError(cut_short);
}

void write_pieces(const Member& member, Input& input, fs::Plan& plan,
                  const std::function<void()>& tick) {
    for_each_piece(member, input, [&](std::string_view bytes, uint64_t offset) {
        plan.write(input.chunk(), Input::chunk_size, bytes, offset);
        tick();
    });
    if (member.sparse) {
        unpack_op op = {.code = UNPACK_TRUNCATE};
        op.data = {.offset = static_cast<__s64>(member.size)};
        plan.add(op);
    }
}

}  // namespace

void fill(const Member& member, Input& input, fs::Plan& plan, const std::function<void()>& tick) {
    const std::optional<Seekable>& archive = input.file();
    if (!archive || member.sparse || member.stored < min_copy) {
        return write_pieces(member, input, plan, tick);
    }
    if (member.stored >= min_huge && plan.has_helpers()) {
        const int file = plan.await_descriptor();
        struct statfs where{};
        fstatfs(file, &where);
        // The kernel copies 64 KiB at a time. These two are faster with the large writes of one
        // thread while another reads. Others may share blocks with a copy.
        if (where.f_type == EXT4_SUPER_MAGIC || where.f_type == TMPFS_MAGIC) {
            return write_pieces(member, input, plan, tick);
        }
    }
    copy_all(member, *archive, input, plan, tick);
}

}  // namespace ac::tarx
