// The four tools, unruly callers and the administrator, all at once. It lasts until every act has
// come off at least once, and for $ANYCALL_STRESS_SECONDS at least.
#include "tests/kernel/stress.h"

#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <thread>

#include "tests/kernel/holds.h"
#include "tests/support/tar_builder.h"

namespace ac::test {
namespace {

using Clock = std::chrono::steady_clock;

unsigned setting(const char* variable, unsigned usual) {
    const char* value = getenv(variable);
    return value == nullptr ? usual : static_cast<unsigned>(std::stoul(value));
}

class Stress : public KernelTest {
  protected:
    // All the work is done in one file system, which any file left open would keep mounted.
    void SetUp() override {
        KernelTest::SetUp();
        if (HasFatalFailure()) return;
        ASSERT_EQ(mount("tmpfs", dir.path().c_str(), "tmpfs", 0, nullptr), 0);
        // The copies are in reach of every user, wherever the build lies.
        for (const char* name : {"magicgrep", "du-ac", "lsx", "tarx"}) {
            std::filesystem::copy(tool(name), dir / name);
        }
        TarBuilder archive;
        for (int index = 0; index < 60; index++) {
            const std::string name = fmt::format("tree/{}/{}/{}", index % 4, index % 3, index);
            const std::string content =
                index % 3 == 0 ? "#!/bin/sh\n" : std::string(index * index * 20, 'x');
            contents_[name] = contents_[name + "-link"] = content;
            dir.file(name, content);
            dir.symlink(name + "-link", std::to_string(index));
            archive.file(name, content).symlink(name + "-link", std::to_string(index));
            list_ += name + "\n";
        }
        dir.file("tree.tar", archive.finish());
    }

    void TearDown() override {
        umount2(dir.path().c_str(), MNT_DETACH);
        KernelTest::TearDown();
    }

    std::vector<Act> tool_acts() {
        std::vector<Act> acts;
        for (const Strings& words : {Strings{"magicgrep", "--magic", "#!/bin/sh", "--chunk=8"},
                                     Strings{"du-ac", "-a", "tree"}, Strings{"lsx", "-lR", "tree"},
                                     Strings{"tarx", "-cf", "-", "tree"}}) {
            const Result expected = run(command_for(words + Strings{"--mode=sys"}));
            EXPECT_THAT(expected.out, HasSubstr("57"));
            acts.push_back({words[0], [=, this](Random& random) {
                                const std::optional<Result> result = harass(random, words);
                                EXPECT_EQ(result.value_or(expected), expected);
                                return result.has_value();
                            }});
        }
        acts.push_back({"tarx -x", [this](Random& random) { return extract(random); }});
        acts.push_back({"read a changing tree", [this](Random& random) { return race(random); }});
        acts.push_back({"kill a tool", [this](Random& random) { return kill_a_tool(random); }});
        return acts;
    }

    std::vector<Act> administrators_acts() {
        return {{"load a policy", [this](Random& random) { return change_policy(random); }},
                {"unload and load", [](Random&) { return reload(); }},
                {"trace and stats", [this](Random&) { return watch(); }}};
    }

  private:
    Command command_for(Strings words, size_t user = 0) const {
        words[0] = dir / words[0];
        return {.argv = words, .input = list_, .directory = dir.path(), .prepare = [user] {
                    become_some_user(user);
                }};
    }

    // Stops and continues a tool while it works. Gives nothing if it had asked for the anycall
    // mode and lost it, and under auto that must not show.
    std::optional<Result> harass(Random& random, const Strings& words) const {
        const bool automatic = random.one_in(3);
        Background tool(
            command_for(words + Strings{automatic ? "--mode=auto" : "--mode=anycall",
                                        fmt::format("--threads={}", 1 + random.below(4))},
                        random.below(3)));
        for (size_t stops = random.below(30); stops > 0 && state_of(tool.pid()) != 'Z'; stops--) {
            usleep(static_cast<useconds_t>(random.below(20'000)));
            kill(tool.pid(), SIGSTOP);
            usleep(1000);
            kill(tool.pid(), SIGCONT);
        }
        Result result = tool.finish();
        if (automatic || result.err.find("mode anycall is not available") == std::string::npos) {
            return result;
        }
        EXPECT_THAT(result.status, testing::AnyOf(1, 2)) << result;
        return std::nullopt;
    }

    static Strings extraction_into(const TempDir& into) {
        chmod(into.path().c_str(), 0777);
        return {"tarx", "-xf", "tree.tar", "-C", into.path()};
    }

    bool extract(Random& random) const {
        const TempDir into;
        const std::optional<Result> result = harass(random, extraction_into(into));
        if (!result) return false;
        EXPECT_EQ(*result, Result{});
        for (const auto& [name, content] : contents_) {
            EXPECT_TRUE(read_file(into / name) == content) << name;
        }
        return true;
    }

    // The names that the fused calls find in the cache are renamed, removed and mounted on.
    bool race(Random& random) const {
        const TempDir place;
        chmod(place.path().c_str(), 0755);
        const std::string file = place / "a/b/file";
        place.file("a/b/file", "#!/bin/sh\n");
        const std::jthread changer([&](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                rename((place / "a/b").c_str(), (place / "a/c").c_str());
                rename((place / "a/c").c_str(), (place / "a/b").c_str());
                unlink(file.c_str());
                mknod(file.c_str(), S_IFREG | 0644, 0);
                mount("none", (place / "a").c_str(), "tmpfs", 0, nullptr);
                umount2((place / "a").c_str(), MNT_DETACH);
                usleep(2000);
            }
        });
        const Strings words = random.pick(
            std::array{Strings{"magicgrep", "--magic=#!"}, Strings{"tarx", "-cf", "-", "-T", "-"}});
        Command command = command_for(words + Strings{"--mode=anycall"}, random.below(3));
        command.directory = place.path();
        std::string list;
        for (int count = 0; count < 300; count++) list += "a/b/file\n";
        command.input = list;
        const Result result = run(command);
        EXPECT_THAT(result.status, testing::AnyOf(0, 1, 2)) << result.err;
        return result.err.find("mode anycall is not available") == std::string::npos;
    }

    // As soon as it has begun to pin, or a little later.
    bool kill_a_tool(Random& random) const {
        const TempDir into;
        const Strings words = random.pick(std::array{
            extraction_into(into), Strings{"du-ac", "tree"}, Strings{"lsx", "-lR", "tree"},
            Strings{"magicgrep", "-r", "--type=elf", "tree"}});
        Background tool(command_for(words + Strings{"--mode=anycall"}, random.below(3)));
        const std::string status = fmt::format("/proc/{}/status", tool.pid());
        while (read_file(status).find("VmPin:\t       0 kB") != std::string::npos) usleep(1000);
        if (random.one_in(3)) usleep(static_cast<useconds_t>(random.below(30'000)));
        kill(tool.pid(), SIGKILL);
        return tool.finish().status == 128 + SIGKILL;
    }

    bool change_policy(Random& random) {
        constexpr std::array rules = {"max_calls = 1",     "max_calls = 50",
                                      "max_time_ms = 1",   "max_pinned_kib = 1500",
                                      "users = [0, 1001]", "groups = [0, 1002, 65534]"};
        const std::string policy = fmt::format("[default]\n{}\n", random.pick(rules));
        const Strings programs = {"magic", "walk", "unpack"};
        EXPECT_EQ(load_policy(policy + "calls = []", programs).status, 1);
        EXPECT_EQ(load_policy(policy, programs), Result{});
        return true;
    }

    // The others never leave the device alone for long, so the module may stay.
    static bool reload() {
        const Result unloading = anycall({"unload"});
        if (unloading.status != 0) {
            EXPECT_THAT(unloading.err, HasSubstr("the module is still in use"));
        }
        // On the debug kernel and a busy host, the verifier can outlast a command's usual deadline.
        EXPECT_EQ(run({.argv = {tool("anycall"), "load"}, .prepare = [] { alarm(0); }}), Result{});
        return unloading.status == 0;
    }

    bool watch() const {
        const Result traced = anycall({"trace", "--", dir / "du-ac", dir / "tree"});
        EXPECT_EQ(traced.status, 0) << traced;
        EXPECT_THAT(anycall({"stats"}).out, HasSubstr("unpack"));
        return traced.err.find("statx(") != std::string::npos;
    }

    std::map<std::string, std::string> contents_;
    std::string list_;
};

// How often each act came off, in memory that all the processes share.
class Score {
  public:
    Score(const std::vector<Act>& acts, unsigned seconds)
        : acts_(acts), end_(Clock::now() + std::chrono::seconds(seconds)) {}
    ~Score() { munmap(shared_, sizeof *shared_); }

    // The player whose acts are by far the longest LEADS: it gets the CPU first, and then rests.
    void play(size_t first, size_t count, unsigned seed, bool leads) const {
        // Each act has a deadline of its own.
        alarm(0);
        if (leads) setpriority(PRIO_PROCESS, 0, -10);
        Random random(seed);
        for (size_t turn = random.below(count); !is_over(); turn++) {
            // In order at first, so that a short run soon has them all.
            const size_t act = first + (turn < 2 * count ? turn % count : random.below(count));
            shared_->tried[act]++;
            const auto began = Clock::now();
            try {
                const bool done = acts_[act].perform(random);
                shared_->done[act] += done ? 1 : 0;
                // The module may be away, and the administrator needs the CPU to bring it back.
                if (!done) usleep(300'000);
            } catch (const std::exception& error) {
                ADD_FAILURE() << error.what();
            }
            if (testing::Test::HasFailure()) {
                ADD_FAILURE() << "in the act '" << acts_[act].name << "'";
                shared_->failed = true;
            }
            // The others should mostly find the module there.
            const auto rested = Clock::now() + (Clock::now() - began);
            while (leads && came_off(first, count) && !is_over() && Clock::now() < rested)
                usleep(200'000);
        }
    }

    void report() const {
        for (size_t act = 0; act < acts_.size(); act++) {
            fmt::print("{:>6} of {:<6} {}\n", shared_->done[act].load(), shared_->tried[act].load(),
                       acts_[act].name);
        }
        EXPECT_TRUE(all_came_off());
    }

  private:
    struct Shared {
        std::array<std::atomic<unsigned>, 32> tried, done;
        std::atomic<bool> failed;
    };

    bool came_off(size_t first, size_t count) const {
        return std::ranges::all_of(std::span(shared_->done).subspan(first, count),
                                   [](unsigned times) { return times > 0; });
    }
    bool all_came_off() const { return came_off(0, acts_.size()); }
    bool is_over() const {
        constexpr std::chrono::minutes patience(8);
        return shared_->failed || Clock::now() >= (all_came_off() ? end_ : end_ + patience);
    }

    const std::vector<Act>& acts_;
    Clock::time_point end_;
    Shared* shared_ = static_cast<Shared*>(
        mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
};

// The kernel patches its scheduler when the first task gets a perf event, and when the last loses
// it. With each trace that would be a chance for QEMU to run stale code, so one event stays open.
UniqueFd keep_perf_hooks_on() {
    perf_event_attr idle = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof idle, .config = PERF_COUNT_SW_DUMMY};
    return UniqueFd(
        static_cast<int>(syscall(SYS_perf_event_open, &idle, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

TEST_F(Stress, LeavesNoWarningNoPinAndNoDescriptor) {
    const unsigned seed = setting("ANYCALL_STRESS_SEED", 1);
    const unsigned seconds = setting("ANYCALL_STRESS_SECONDS", 10);
    fmt::print("seed {}, {} s\n", seed, seconds);
    const UniqueFd hooks = keep_perf_hooks_on();
    ASSERT_TRUE(hooks);

    std::vector<Act> acts;
    std::vector<std::pair<size_t, size_t>> parts;
    const auto cast = [&](const std::vector<Act>& more, size_t players) {
        if (!more.empty()) parts.insert(parts.end(), players, {acts.size(), more.size()});
        acts.insert(acts.end(), more.begin(), more.end());
    };
    cast(tool_acts(), 2);
    cast(unruly_acts(), 2);
    cast(failing_acts(), 1);
    cast(administrators_acts(), 1);

    const Score score(acts, seconds);
    std::vector<pid_t> players;
    for (const auto& part : parts) {
        const auto own_seed = static_cast<unsigned>(seed * parts.size() + players.size());
        const bool leads = &part == &parts.back();
        players.push_back(start_child([&] {
            setenv("TMPDIR", dir.path().c_str(), 1);
            score.play(part.first, part.second, own_seed, leads);
        }));
    }
    for (const pid_t player : players) EXPECT_EQ(finish(player), 0);
    score.report();

    EXPECT_TRUE(eventually([&] { return umount(dir.path().c_str()) == 0; })) << "a file is open";
    EXPECT_TRUE(eventually([] { return module_info().pinned_bytes == 0; }));
    // An open device would hold the module, and an account that is left makes it warn as it goes.
    EXPECT_EQ(anycall({"unload"}), Result{});
}

}  // namespace
}  // namespace ac::test
