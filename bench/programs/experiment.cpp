// The papers' microbenchmarks. Each checks its answers, and prints microseconds as a table with
// tabs. The column of the anycall mode is there only if that mode is available.
//
//     experiment transition | setup | getpid | vector DIRECTORY | readdirplus DIRECTORY...
#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bpf/getpid.h"
#include "bpf/vector.h"
#include "common/cli/main.h"
#include "common/fs/walk.h"
#include "common/io/descriptors.h"
#include "common/run/transition.h"

namespace ac::bench {
namespace {

constexpr unsigned burst_sizes[] = {1, 2, 5, 10, 30, 100, 300};
const Backends getpid_backends = {&getpid_program};
const Backends open_backends = {&vector_open_program};
const Backends close_backends = {&vector_close_program};

void require(bool holds, std::string_view what) {
    if (!holds) throw Error(fmt::format("wrong answer from {}", what));
}

std::unique_ptr<Engine> engine_in(Mode mode, const std::vector<const Backends*>& kinds) {
    try {
        return std::make_unique<Engine>(RunOptions{.mode = mode, .threads = 1}, kinds);
    } catch (const Unavailable&) {
        return nullptr;
    }
}

void print_row(size_t size, const std::vector<Work>& entries) {
    fmt::print("{}\t{:.4f}\n", size, fmt::join(race(entries), "\t"));
}

// What a process pays before its first run, and after its last.
void time_setup() {
    fmt::print("processes\tanycall\n");
    print_row(1, {[] {
                  require(engine_in(Mode::anycall, {&getpid_backends}) != nullptr, "the module");
              }});
}

void time_getpid() {
    const auto engine = engine_in(Mode::anycall, {&getpid_backends});
    const auto job = engine ? engine->job(getpid_backends) : nullptr;
    const pid_t self = getpid();
    fmt::print("calls\tsystem calls{}\n", job ? "\tanycall" : "");
    for (const unsigned count : burst_sizes) {
        std::vector<Work> entries = {[&] {
            for (unsigned call = 0; call < count; call++) require(getpid() == self, "getpid");
        }};
        if (job) {
            entries.emplace_back([&] {
                auto& window = job->window<getpid_window>() = {.count = count};
                job->run();
                require(window.done == count && window.pid == self, "the getpid program");
            });
        }
        print_row(count, entries);
    }
}

// As in the paper, the files are unnamed temporary ones.
constexpr int temporary = O_TMPFILE | O_WRONLY;

void open_and_close(Job& opener, Job& closer, int directory, unsigned count) {
    auto& opening = opener.window<vector_window>();
    auto& closing = closer.window<vector_window>();
    opening.count = closing.count = count;
    opening.next = closing.next = 0;
    opening.dirfd = directory;
    opening.flags = temporary;
    opening.names[0] = '.';
    opener.run();
    std::copy_n(opening.items, count, closing.items);
    closer.run();
    require(std::all_of(closing.items, closing.items + count,
                        [](const vector_item& item) { return item.closed == 0; }),
            "the vector programs");
}

void time_vector(const char* path) {
    const UniqueFd directory(open(path, O_PATH));
    const auto engine = engine_in(Mode::anycall, {&open_backends, &close_backends});
    const auto opener = engine ? engine->job(open_backends) : nullptr;
    const auto closer = engine ? engine->job(close_backends) : nullptr;
    fmt::print("files\tsystem calls{}\n", engine ? "\tanycall" : "");
    for (const unsigned count : burst_sizes) {
        std::vector<int> fds(count);
        std::vector<Work> entries = {[&] {
            for (int& fd : fds) fd = openat(directory.get(), ".", temporary, 0);
            for (const int fd : fds) require(close(fd) == 0, "open and close");
        }};
        if (engine) {
            entries.emplace_back([&] { open_and_close(*opener, *closer, directory.get(), count); });
        }
        print_row(count, entries);
    }
}

size_t readdir_and_stat(const char* path) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(path), closedir);
    if (!stream) throw Error(with_cause(path, errno));
    size_t files = 0;
    while (const dirent* entry = readdir(stream.get())) {
        struct stat status{};
        fstatat(dirfd(stream.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW);
        if (S_ISREG(status.st_mode)) files++;
    }
    return files;
}

size_t readdirplus(fs::Walk& walk, std::string_view path) {
    walk.start({&path, 1});
    size_t files = 0;
    while (const fs::Visit* visit = walk.next()) {
        if (S_ISREG(visit->entry->mode)) files++;
    }
    return files;
}

void time_readdirplus(std::span<char*> paths) {
    std::vector<std::unique_ptr<Engine>> engines;
    std::vector<std::unique_ptr<fs::Walk>> walks;
    fmt::print("files\treaddir and stat");
    for (const Mode mode : {Mode::burst, Mode::anycall}) {
        auto engine = engine_in(mode, {&fs::walk_backends});
        if (!engine) continue;
        walks.push_back(std::make_unique<fs::Walk>(
            *engine,
            fs::WalkOptions{
                .follow = fs::Follow::operands, .order = fs::Order::by_inode, .threads = 1}));
        engines.push_back(std::move(engine));
        fmt::print("\t{}", name_of(mode));
    }
    fmt::print("\n");
    for (const char* path : paths) {
        const size_t files = readdir_and_stat(path);
        std::vector<Work> entries = {[&] { readdir_and_stat(path); }};
        for (const auto& walk : walks) {
            entries.emplace_back([&] { require(readdirplus(*walk, path) == files, "the walker"); });
        }
        print_row(files, entries);
    }
}

int run(std::span<char*> arguments) {
    const std::string_view name = arguments.size() < 2 ? "" : arguments[1];
    if (name == "transition") {
        fmt::print("calls\tsystem call\tvDSO\n1\t{:.4f}\n", fmt::join(time_a_transition(), "\t"));
    } else if (name == "setup") {
        time_setup();
    } else if (name == "getpid") {
        time_getpid();
    } else if (name == "vector" && arguments.size() == 3) {
        time_vector(arguments[2]);
    } else if (name == "readdirplus") {
        time_readdirplus(arguments.subspan(2));
    } else {
        throw Error("say transition, setup, getpid, vector DIRECTORY or readdirplus DIRECTORY...");
    }
    return 0;
}

}  // namespace
}  // namespace ac::bench

int main(int argc, char** argv) { return ac::run_main(argc, argv, 2, ac::bench::run); }
