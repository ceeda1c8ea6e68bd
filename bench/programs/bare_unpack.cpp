// bare_unpack <ARCHIVE: the system calls that extraction into an empty directory needs, on one
// thread. It has no checks, and sets no owners: it is only for archives that the benchmark made.
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli/main.h"
#include "common/io/descriptors.h"
#include "utils/tarx/archive/reader.h"
#include "utils/tarx/contents.h"

namespace ac::bench {
namespace {

using namespace tarx;

struct Unused : Source, Messages {
    Unused() : Messages({}, {}) {}
    size_t read(char* /*into*/, size_t /*size*/) override { return 0; }
    void say(Type /*type*/, std::string_view text) override { throw Error(std::string(text)); }
};

void check(ssize_t result, const Member& member) {
    if (result < 0) throw Error(with_cause(member.name, errno));
}

void write_file(int directory, const char* leaf, const Member& member, Input& input) {
    const UniqueFd file(openat(directory, leaf, O_WRONLY | O_CREAT | O_EXCL, member.mode));
    check(file.get(), member);
    if (member.size < 32 * 1024) {
        for_each_piece(member, input, [&](std::string_view bytes, uint64_t /*offset*/) {
            check(write(file.get(), bytes.data(), bytes.size()), member);
        });
    } else {
        auto from = static_cast<off_t>(input.position());
        const auto end = static_cast<off_t>(from + member.size);
        while (from < end) check(sendfile(file.get(), STDIN_FILENO, &from, end - from), member);
    }
    const timespec times[] = {{0, UTIME_OMIT}, member.modified};
    check(futimens(file.get(), times), member);
}

int run(std::span<char*> /*arguments*/) {
    Unused unused;
    const auto size = static_cast<uint64_t>(lseek(STDIN_FILENO, 0, SEEK_END));
    Input input(unused, {}, Seekable{STDIN_FILENO, 0, size});
    Reader reader(input, {}, unused);
    std::string entered;
    UniqueFd directory;
    while (const Member* member = reader.next()) {
        const char* name = member->name.c_str();
        if (member->kind == Kind::directory && member->name != "./") {
            check(mkdir(name, member->mode | S_IRWXU), *member);
        } else if (member->kind == Kind::symlink) {
            check(symlink(member->link.c_str(), name), *member);
        } else if (member->kind == Kind::hard_link) {
            check(link(member->link.c_str(), name), *member);
        } else if (member->kind == Kind::file) {
            const std::string_view parent(name, member->name.rfind('/') + 1);
            if (parent != entered) directory.reset(open((entered = parent).c_str(), O_PATH));
            write_file(directory.get(), name + parent.size(), *member, input);
        }
    }
    return 0;
}

}  // namespace
}  // namespace ac::bench

int main(int argc, char** argv) { return ac::run_main(argc, argv, 2, ac::bench::run); }
