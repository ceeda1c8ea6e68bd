// Each act is a process of its own. Most of the verdict on them is the kernel's: its log, and the
// pins and files that it still holds at the end.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>

#include "bpf/copy.h"
#include "bpf/getpid.h"
#include "bpf/magic.h"
#include "bpf/unpack.h"
#include "bpf/walk.h"
#include "common/run/mode.h"
#include "tests/kernel/single_call.h"
#include "tests/kernel/stress.h"

namespace ac::test {
namespace {

constexpr int turned_away = 3;

// BODY starts in a new directory that holds the files "a" and "d/a". It returns false, or throws
// Unavailable, if the module or the policy turned it away.
bool in_own_process(Random& random, const std::function<bool(Random&)>& body) {
    const TempDir scratch;
    scratch.file("a", "content", 0666);
    scratch.file("d/a", "content", 0666);
    chmod(scratch.path().c_str(), 0777);
    Random own(static_cast<unsigned>(random.below(UINT32_MAX)));
    const int status = finish(start_child([&] {
        ASSERT_EQ(chdir(scratch.path().c_str()), 0);
        try {
            if (body(own)) return;
        } catch (const Unavailable&) {  // NOLINT(bugprone-empty-catch)
        }
        if (!testing::Test::HasFailure()) _exit(turned_away);
    }));
    EXPECT_THAT(status, testing::AnyOf(0, turned_away, 128 + SIGKILL));
    return status != turned_away;
}

void interrupt_every(suseconds_t microseconds) {
    struct sigaction action{};
    action.sa_handler = [](int) {};
    sigaction(SIGUSR1, &action, nullptr);
    sigevent event = {.sigev_signo = SIGUSR1, .sigev_notify = SIGEV_SIGNAL};
    const itimerspec times = {{0, microseconds * 1000}, {0, microseconds * 1000}};
    timer_t timer{};
    ASSERT_EQ(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    ASSERT_EQ(timer_settime(timer, 0, &times, nullptr), 0);
}

// Mostly values that mean something: as a count, an index, a descriptor, an operation or a name.
uint32_t junk_word(Random& random) {
    constexpr std::array<uint32_t, 10> telling = {0,
                                                  'a',
                                                  'd',
                                                  '.',
                                                  0644,
                                                  4096,
                                                  O_CREAT | O_RDWR,
                                                  INT32_MAX,
                                                  UINT32_MAX,
                                                  static_cast<uint32_t>(AT_FDCWD)};
    if (random.one_in(2)) return static_cast<uint32_t>(random.below(20));
    return random.one_in(4) ? static_cast<uint32_t>(random.below(UINT32_MAX))
                            : random.pick(telling);
}

void spoil(Random& random, void* bytes, size_t size, size_t words) {
    while (words-- > 0) static_cast<uint32_t*>(bytes)[random.below(size / 4)] = junk_word(random);
}

void fill_with_junk(Random& random, const Window& window) {
    std::array<uint32_t, 1021> pattern{};
    for (uint32_t& word : pattern) word = junk_word(random);
    for (size_t at = 0; at < window.size(); at += sizeof pattern) {
        memcpy(static_cast<char*>(window.data()) + at, pattern.data(),
               std::min(sizeof pattern, window.size() - at));
    }
}

// Whether the first four bytes of "a" are zero, COUNT times over.
void request_reads(magic_window& window, uint32_t count) {
    window.count = count;
    window.directory = AT_FDCWD;
    window.rules.span_count = 1;
    window.rules.spans[0] = {.length = 4, .patterns = {0, 1}};
    window.rules.words[0] = {.mask = UINT32_MAX, .end = 4, .next = 1};
    window.names[0] = 'a';
    for (magic_item& item : window.items) item.result = MAGIC_MORE;
}

// The programs do what the junk tells them, so it is given nothing but its own directory.
bool junk_in_requests(Random& random) {
    const ac_program& program = *random.pick(
        std::array{&magic_program, &walk_program, &walk_program, &remove_program, &copy_program,
                   &unpack_program, &unpack_program, &vector_open_program, &vector_close_program});
    const Device device;
    const int kept = dup2(device.fd(), 100);
    const Window window(program.window_size);
    if (chroot(".") != 0) _exit(126);
    become_some_user(random.below(3));
    const uint32_t id = device.pin(window, &program);
    close_range(0, kept - 1, 0);
    close_range(kept + 1, ~0U, 0);
    for (int fd = 0; fd < 12; fd++) open(fd % 2 == 0 ? "." : "a", fd % 2 == 0 ? O_RDONLY : O_RDWR);
    set_limit(RLIMIT_FSIZE, 1 << 20);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    interrupt_every(20'000);

    bool ran = false;
    for (int round = 0; round < 30; round++) {
        fill_with_junk(random, window);
        if ((&program == &walk_program || &program == &remove_program) && !random.one_in(4)) {
            request_walk(*static_cast<walk_window*>(window.data()));
            spoil(random, window.data(), offsetof(walk_window, directories[2]), 6);
        } else if (!random.one_in(4)) {
            const std::array<uint32_t, 2> count_and_next = {200, 0};
            memcpy(window.data(), &count_and_next, sizeof count_and_next);
        }
        const Outcome outcome = run_on(kept, program, id);
        EXPECT_THAT(outcome.result, testing::AnyOf(AC_DONE, AC_AGAIN));
        ran |= outcome.error == 0;
    }
    if (&program == &magic_program || &program == &walk_program) {
        EXPECT_EQ(std::filesystem::file_size("/a"), strlen("content"));
    }
    return ran;
}

// The copies, the waits and the other calls of single_call, with a timer to end each wait.
bool junk_in_calls(Random& random) {
    const Pinned<single_call_window> job;
    register_test_program("single_call");
    if (chroot(".") != 0) _exit(126);
    become_some_user(random.below(3));
    const Window heap(page);
    int ends[2];
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    const std::array fds = {ends[0], ends[1], open("a", O_RDWR), epoll_create1(0), job.device.fd()};
    set_limit(RLIMIT_FSIZE, 1 << 20);
    for (const int ignored : {SIGIO, SIGPIPE, SIGXFSZ}) signal(ignored, SIG_IGN);
    interrupt_every(5'000);

    const auto own = reinterpret_cast<uintptr_t>(heap.data());
    const auto inside = reinterpret_cast<uintptr_t>(job->bytes);
    const std::array<uint64_t, 8> addresses = {0,   0,        inside,         inside,
                                               own, own + 16, own + page - 4, ~0ULL << 31};
    constexpr size_t calls = ANYCALL_NR_getpeername + 1 - ANYCALL_NR_copy_from_caller;
    for (size_t round = 0; round < 20 * calls; round++) {
        fill_with_junk(random, heap);
        *static_cast<iovec*>(heap.data()) = {job->bytes, random.below(100)};
        job->call = ANYCALL_NR_copy_from_caller + round % calls;
        const auto& kinds = admin::signatures[job->call].arguments;
        for (size_t at = 0; at < ANYCALL_MAX_ARGUMENTS; at++) {
            const bool is_address = kinds[at] == ANYCALL_A_ADDRESS || kinds[at] == ANYCALL_A_TEXT;
            const bool is_fd = at == 0 || (at == 2 && job->call == ANYCALL_NR_epoll_ctl);
            job->arguments[at] = is_address ? random.pick(addresses)
                                 : is_fd    ? random.pick(fds)
                                            : junk_word(random);
        }
        // An owner could be another player, who would get signals.
        if (job->call == ANYCALL_NR_fcntl &&
            (job->arguments[1] == F_SETOWN || job->arguments[1] == F_SETOWN_EX)) {
            continue;
        }
        ac_counts counts{};
        ac_obstacle obstacle{};
        const int status = ac_device_run_interruptibly(job.device.fd(), &single_call_program,
                                                       job.id, &counts, &obstacle);
        if (status < 0) return false;
        EXPECT_EQ(status, job->result == -EINTR ? AC_INTERRUPTED : AC_DONE);
        EXPECT_GT(job->result, -512) << "a code that is the kernel's own";
    }
    return true;
}

// Each starts as a good argument. An ordinary user's can change nothing but its own windows.
bool junk_in_ioctls(Random& random) {
    become_some_user(random.below(3));
    const Pinned<getpid_window> job;
    const Window memory(16 * page);
    const anycall_program_id id = program_id("getpid", getpid_program.hash);
    const anycall_pin pin = {reinterpret_cast<uintptr_t>(memory.data()), 2 * page};
    const Window argument(page);
    const auto send = [&](unsigned long request, const auto& good) {
        char* place = static_cast<char*>(argument.data()) + page - sizeof good;
        memcpy(place, &good, sizeof good);
        spoil(random, place, sizeof good, random.below(3));
        // The end of the argument may lie in the fence, and the number may be off by a bit.
        place += random.one_in(10) ? 4 : 0;
        const unsigned long flipped = random.one_in(10) ? 1UL << random.below(32) : 0;
        const int error = control(job.device.fd(), request ^ flipped, place);
        EXPECT_THAT(error, testing::AnyOf(0, EINVAL, EFAULT, ENOTTY, EPERM, EACCES, ENOENT, ESTALE,
                                          ENOMEM, EDQUOT));
        return flipped == 0 ? error : ENOTTY;
    };
    for (int round = 0; round < 80; round++) {
        send(ANYCALL_INFO, anycall_info{});
        send(ANYCALL_LIST, anycall_list{});
        send(ANYCALL_FIND, id);
        send(ANYCALL_STATS, anycall_stats{id});
        send(ANYCALL_PIN_FOR, anycall_pin_for{pin, id});
        send(ANYCALL_RUN, anycall_run_args{id, 1 + static_cast<uint32_t>(random.below(4))});
        send(ANYCALL_UNPIN, 1 + static_cast<uint32_t>(random.below(8)));
        EXPECT_NE(send(ANYCALL_INSTALL, anycall_install{pin.address, 1}), 0);
    }
    return true;
}

bool signals_in_a_run(Random& random) {
    become_some_user(random.below(3));
    const Pinned<magic_window> job;
    constexpr uint32_t count = 100;
    request_reads(*job, count);
    const int first_free = UniqueFd(dup(0)).get();
    interrupt_every(static_cast<suseconds_t>(2000 + random.below(4000)));
    int stops = 0;
    while (stops < 20 && job.run(magic_program).result == AC_AGAIN) stops++;
    // Wherever the module left off, the native twin must be able to go on.
    __u64 calls = 0;
    while (magic_program.run(&*job, &calls) == AC_AGAIN) {
    }
    EXPECT_EQ(std::ranges::count(job->items, MAGIC_MISS, &magic_item::result), count);
    EXPECT_EQ(UniqueFd(dup(0)).get(), first_free) << "a descriptor is left";
    return stops > 0;
}

using Upset = void (*)(const Pinned<magic_window>& job);

// Calls UPSET while two threads run one long job in the same window.
bool during_a_run(Random& random, Upset upset) {
    become_some_user(random.below(3));
    const Pinned<magic_window> job;
    request_reads(*job, MAGIC_MAX_ITEMS);
    std::atomic<int> running = 2;
    const auto work = [&](const std::stop_token& stop) {
        while (!stop.stop_requested() && job.run(magic_program).result == AC_AGAIN) {
        }
        running--;
    };
    std::array<std::jthread, 2> workers = {std::jthread(work), std::jthread(work)};
    while (running > 0 && std::atomic_ref(job->next) < 4) usleep(500);
    if (running == 0) return false;
    upset(job);
    usleep(static_cast<useconds_t>(random.below(20'000)));
    // The process ends with the runs under way.
    _exit(testing::Test::HasFailure() ? 1 : 0);
}

Act alone(const char* name, const std::function<bool(Random&)>& body) {
    return {name, [body](Random& random) { return in_own_process(random, body); }};
}

Act upsetting(const char* name, Upset upset) {
    return alone(name, [upset](Random& random) { return during_a_run(random, upset); });
}

// Does WORK again and again: with its first allocation or copy failing, then its second, and so on.
void fail_each_in_turn(const UniqueFd& nth, const std::function<void()>& work) {
    std::array<char, 16> left = {'0'};
    int turn = 0;
    while (left[0] == '0') {
        const std::string number = std::to_string(++turn);
        ASSERT_GT(pwrite(nth.get(), number.data(), number.size(), 0), 0);
        work();
        // The fault may also fall on these two.
        while (pread(nth.get(), left.data(), left.size(), 0) <= 0) {
        }
        while (pwrite(nth.get(), "0", 1, 0) != 1) {
        }
    }
    EXPECT_GT(turn, 1) << "no fault was injected";
    fmt::print("injected {} faults\n", turn - 1);
    fflush(stdout);
}

UniqueFd open_fail_nth() { return UniqueFd(open("/proc/thread-self/fail-nth", O_RDWR)); }

bool faults_in_a_run(Random& random) {
    const UniqueFd nth = open_fail_nth();
    become_some_user(random.below(3));
    const Window window(sizeof(walk_window));
    auto& job = *static_cast<walk_window*>(window.data());
    bool ran = false;
    fail_each_in_turn(nth, [&] {
        request_walk(job);
        job.request.flags |= WALK_ATTRIBUTES;
        job.attribute_list.last_had_any = 1;
        const UniqueFd device(open(ANYCALL_DEVICE, O_RDONLY));
        anycall_pin_for request = {{reinterpret_cast<uintptr_t>(&job), window.size()},
                                   program_id("walk", walk_program.hash)};
        ran = control(device.get(), ANYCALL_PIN_FOR, &request) == 0 &&
              run_on(device.get(), walk_program, request.pin.window).error == 0;
    });
    return ran;
}

bool faults_in_an_installation(Random& random) {
    const admin::Verified program = verify_test_program("admission");
    const Device device;
    std::array<anycall_entry, 2> entries{};
    for (anycall_entry& entry : entries) {
        const std::string name = "spare_" + std::to_string(random.below(20));
        entry = {{program_id(name, 1), program.fd.get()}, full_grant};
    }
    const anycall_install request = {reinterpret_cast<uintptr_t>(entries.data()), entries.size()};
    fail_each_in_turn(open_fail_nth(), [&] {
        EXPECT_THAT(control(device.fd(), ANYCALL_INSTALL, &request),
                    testing::AnyOf(0, ENOMEM, EFAULT));
    });
    for (const anycall_entry& entry : entries) admin::unregister_program(device, entry.program.id);
    return true;
}

}  // namespace

std::vector<Act> unruly_acts() {
    using Job = const Pinned<magic_window>&;
    return {
        alone("junk in requests", junk_in_requests),
        alone("junk in calls", junk_in_calls),
        alone("junk in ioctls", junk_in_ioctls),
        alone("signals in a run", signals_in_a_run),
        upsetting("munmap in a run", [](Job job) { munmap(job.window.data(), job.window.size()); }),
        upsetting("unpin in a run", [](Job job) { job.device.unpin(job.id); }),
        upsetting("close in a run", [](Job job) { close(job.device.fd()); }),
        upsetting("kill in a run", [](Job) { raise(SIGKILL); }),
        upsetting("fork in a run",
                  [](Job job) {
                      const pid_t child = fork();
                      if (child == 0) _exit(job.run(magic_program).error);
                      EXPECT_EQ(finish(child), EXDEV);
                  }),
        upsetting("exec in a run", [](Job job) {
            dup(job.device.fd());
            execlp("true", "true", nullptr);
            ADD_FAILURE() << "cannot run true";
        })};
}

std::vector<Act> failing_acts() {
    if (!open_fail_nth()) return {};
    // By default the allocations that may sleep are spared, and each fault is logged as a warning.
    for (const char* knob :
         {"failslab/ignore-gfp-wait", "failslab/verbose", "fail_page_alloc/ignore-gfp-wait",
          "fail_page_alloc/min-order", "fail_page_alloc/verbose", "fail_usercopy/verbose"}) {
        EXPECT_TRUE(std::ofstream(std::string("/sys/kernel/debug/") + knob) << 0 << std::flush);
    }
    return {alone("faults in a run", faults_in_a_run),
            alone("faults in an installation", faults_in_an_installation)};
}

}  // namespace ac::test
