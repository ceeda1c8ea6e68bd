#include "utils/tarx/to_stdout.h"

#include <unistd.h>

#include "common/io/descriptors.h"
#include "utils/tarx/contents.h"

namespace ac::tarx {

int write_contents(const Member& member, Input& input, int fd, const std::function<void()>& tick) {
    uint64_t written = 0;
    int error = 0;
    const auto put = [&](std::string_view bytes) {
        if (error == 0) error = write_all(fd, bytes);
        written += bytes.size();
        tick();
    };
    const auto pad_to = [&](uint64_t offset) {
        static const std::string zeros(64 * 1024, '\0');
        while (written < offset && error == 0)
            put(std::string_view(zeros).substr(0, offset - written));
    };
    for_each_piece(member, input, [&](std::string_view bytes, uint64_t offset) {
        pad_to(offset);
        put(bytes);
    });
    pad_to(member.size);
    return error;
}

void write_to_stdout(const Member& member, Input& input, Messages& messages,
                     const std::function<void()>& tick) {
    const int error = write_contents(member, input, STDOUT_FILENO, tick);
    if (error != 0) messages.error(messages.about(member.name, with_cause("Cannot write", error)));
}

}  // namespace ac::tarx
