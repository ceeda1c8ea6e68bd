// What the module holds a program to, whatever the loader let through: its calls, its users and
// its pins.
#include <fcntl.h>
#include <sched.h>
#include <sys/fanotify.h>
#include <sys/mount.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "bpf/getpid.h"
#include "tests/kernel/holds.h"

namespace ac::test {
namespace {

class Grants : public KernelTest {
  protected:
    // The calls that the module refuses to a program that tries them all.
    static admin::CallSet refused_under(const admin::Verified& program,
                                        const anycall_grant& grant) {
        const Pinned<std::array<long, ANYCALL_CALL_COUNT>> job;
        admin::install(job.device,
                       std::array{anycall_entry{{program.id, program.fd.get()}, grant}});
        const uint64_t before = stats_of("each_call").refusals;
        const Outcome outcome = job.run({"each_call", 1});
        admin::CallSet refused;
        for (size_t call = 0; call < refused.size(); call++) refused[call] = (*job)[call] == -EPERM;
        admin::CallSet counted = ~refused;
        counted.reset(ANYCALL_NR_copy_from_caller).reset(ANYCALL_NR_copy_to_caller);
        EXPECT_EQ(outcome, (Outcome{.kernel_calls = counted.count()}));
        EXPECT_EQ(stats_of("each_call").refusals - before, refused.count());
        return refused;
    }

    static int pin_for_getpid(const Device& device, const Window& window) {
        return try_pin(device.fd(), window.data(), window.size(), getpid_program);
    }
};

TEST_F(Grants, EachCallNeedsItsOwnGrant) {
    const admin::Verified program = verify_test_program("each_call");
    EXPECT_EQ(refused_under(program, full_grant), admin::CallSet());
    for (size_t call = 0; call < ANYCALL_CALL_COUNT; call++) {
        anycall_grant grant = full_grant;
        grant.calls = 1ULL << call;
        EXPECT_EQ(refused_under(program, grant), ~admin::CallSet(grant.calls)) << call;
    }
}

TEST_F(Grants, WithoutLeaveToWriteOnlyTheReadingCallsAreLeft) {
    anycall_grant grant = full_grant;
    grant.flags = 0;
    const admin::CallSet refused = refused_under(verify_test_program("each_call"), grant);
    EXPECT_EQ(refused, ~admin::calls_that(ANYCALL_READS));
    for (const char* writer :
         {"copy_file_range", "fchmod", "fchmodat2", "fchown", "fchownat", "fsetxattr", "ftruncate",
          "linkat", "mkdirat", "mknodat", "openat2", "pwrite64", "sendfile64", "symlinkat",
          "unlinkat", "utimensat", "fcntl", "fdatasync", "writev"}) {
        EXPECT_TRUE(refused[admin::call_named(writer).value()]) << writer;
    }
}

TEST_F(Grants, NoFlagLetsAReadingProgramCreateOrChangeAFile) {
    ASSERT_EQ(anycall({"load", test_object("declared")}), Result{});
    dir.file("file", "content");
    const auto open_with = [&](const std::string& name, int flags) {
        const Pinned<vector_window> job;
        request_opens(*job, {dir / name});
        job->flags = flags;
        EXPECT_EQ(job.run({"declared", 1}).error, 0);
        return std::min(UniqueFd(job->items[0].fd).get(), 0);
    };
    // The kernel sets its O_LARGEFILE on every file; glibc's is 0.
    const int large_file = fcntl(UniqueFd(open("/", O_RDONLY)).get(), F_GETFL);
    const int harmless = O_CLOEXEC | O_DIRECTORY | O_NOATIME | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK |
                         O_PATH | large_file;
    for (int bit = 0; bit < 32; bit++) {
        const int flag = static_cast<int>(1U << bit);
        for (const char* name : {"file", "absent", "."}) {
            EXPECT_EQ(open_with(name, flag) == -EPERM, (flag & harmless) == 0) << name << bit;
        }
    }
    EXPECT_EQ(open_with(".", O_TMPFILE | O_RDWR), -EPERM);
    EXPECT_EQ(open_with("file", O_RDONLY), 0);
    EXPECT_EQ(read_file(dir / "file"), "content");
    EXPECT_FALSE(std::filesystem::exists(dir / "absent"));
}

TEST_F(Grants, BadInstallationsChangeNothing) {
    const admin::Verified program = verify_test_program("admission");
    const Device device;
    const anycall_entry removal = {{program_id("magic", 0), -1}};
    const anycall_entry good = {{program.id, program.fd.get()}, full_grant};
    const auto install = [&](const anycall_entry& last, uint32_t count = 3) {
        const std::array entries = {removal, good, last};
        const anycall_install request = {reinterpret_cast<uintptr_t>(entries.data()), count};
        return control(device.fd(), ANYCALL_INSTALL, &request);
    };
    for (void (*spoil)(anycall_grant&) : std::initializer_list<void (*)(anycall_grant&)>{
             [](anycall_grant& grant) { grant.calls = 1ULL << ANYCALL_CALL_COUNT; },
             [](anycall_grant& grant) { grant.max_calls = 0; },
             [](anycall_grant& grant) { grant.max_time_ms = 0; },
             [](anycall_grant& grant) { grant.flags = 1U << 31; },
             [](anycall_grant& grant) { grant.user_count = ANYCALL_MAX_IDS + 1; },
             [](anycall_grant& grant) { grant.group_count = ANYCALL_MAX_IDS + 1; },
             [](anycall_grant& grant) { grant.reserved[3] = 1; }}) {
        anycall_entry bad = good;
        spoil(bad.grant);
        EXPECT_EQ(install(bad), EINVAL);
    }
    EXPECT_EQ(install(good, ANYCALL_MAX_INSTALL + 1), EINVAL);
    in_child([&] {
        drop_privileges();
        EXPECT_EQ(install(good), EPERM);
    });
    EXPECT_EQ(control(device.fd(), ANYCALL_FIND, &removal.program.id), ESTALE);
    EXPECT_EQ(control(device.fd(), ANYCALL_FIND, &program.id), ENOENT);

    EXPECT_EQ(install(good), 0);
    EXPECT_EQ(control(device.fd(), ANYCALL_FIND, &removal.program.id), ENOENT);
    EXPECT_EQ(control(device.fd(), ANYCALL_FIND, &program.id), 0);
}

TEST_F(Grants, OnlyTheListedUsersAndGroupsRunAProgram) {
    ASSERT_EQ(
        load_policy("[program.getpid]\nusers = ['nobody', 1001]\ngroups = [2001]", {"getpid"}),
        Result{});
    const auto expect = [](int error, uid_t user, gid_t group, const std::vector<gid_t>& others) {
        in_child([&] {
            become_user(user, group, others);
            EXPECT_EQ(Pinned<getpid_window>().run(getpid_program).error, error) << user;
            EXPECT_EQ(Pinned<vector_window>().run(vector_close_program).error, 0);
            ASSERT_EQ(unshare(CLONE_NEWUSER), 0);
            EXPECT_EQ(pin_for_getpid(Device(), Window(page)), error)
                << "there, it looks like nobody";
        });
    };
    const uint64_t before = stats_of("getpid").refusals;
    expect(0, nobody, 1, {});
    expect(0, 1001, 1, {});
    expect(0, 1002, 2001, {});
    expect(0, 1003, 1, {7, 2001});
    expect(EACCES, 2001, 1001, {7});
    expect(EACCES, 0, 0, {});
    EXPECT_EQ(stats_of("getpid").refusals - before, 4);
}

TEST_F(Grants, AUsersProcessesShareOneLimitOnPins) {
    ASSERT_EQ(load_policy("[default]\nmax_pinned_kib = 16", {"getpid"}), Result{});
    const Window two_pages(2 * page);
    const Device device;
    EXPECT_EQ(pin_for_getpid(device, Window(5 * page)), EDQUOT);
    const uint32_t first = device.pin(Window(3 * page), &getpid_program);
    in_child([&] {
        EXPECT_EQ(pin_for_getpid(Device(), two_pages), EDQUOT);
        EXPECT_EQ(pin_for_getpid(Device(), Window(page)), 0);
        drop_privileges();
        EXPECT_EQ(pin_for_getpid(Device(), two_pages), 0) << "another user";
    });

    EXPECT_THAT([&] { device.pin(two_pages, &getpid_program); },
                testing::ThrowsMessage<Unavailable>(HasSubstr("change the policy")));

    // Naming another program is no way round.
    const uint32_t other = device.pin(two_pages, &spare_program);
    EXPECT_EQ(run_on(device.fd(), getpid_program, other).error, EDQUOT);
    device.unpin(first);
    EXPECT_EQ(run_on(device.fd(), getpid_program, other), Outcome{});
    EXPECT_EQ(stats_of("getpid").pinned_bytes, 2 * page);
}

TEST_F(Grants, ALowerLimitOnPinsBindsTheWindowsThatAreThere) {
    const Pinned<getpid_window> job;
    EXPECT_EQ(job.run(getpid_program), Outcome{});
    ASSERT_EQ(load_policy("[program.getpid]\nmax_pinned_kib = 0", {"getpid"}), Result{});
    EXPECT_EQ(job.run(getpid_program).error, EDQUOT);
}

TEST_F(Grants, AToolFallsBackOrSaysWhatThePolicyDenies) {
    const Scripts scripts(dir, 10);
    for (const auto& [rule, cause] : {std::pair{"users = []", "does not let this user run"},
                                      std::pair{"max_pinned_kib = 4", "pin no more memory"},
                                      std::pair{"enabled = false", "'magic' is not registered"}}) {
        ASSERT_EQ(load_policy(std::string("[program.magic]\n") + rule, {"magic"}), Result{});
        const Result automatic = run(scripts.search({}));
        EXPECT_EQ(automatic.out, scripts.matches);
        EXPECT_THAT(automatic.err, AllOf(HasSubstr(cause), Not(HasSubstr("mode=anycall"))));
        const Result asked = run(scripts.search({"--mode=anycall"}));
        EXPECT_EQ(asked.status, 2);
        EXPECT_THAT(asked.err, HasSubstr(cause));
    }
}

TEST_F(Grants, AToolThatFallsBackLetsGoOfTheModule) {
    const Scripts scripts(dir, 30);
    Gate first(scripts.paths[2], FAN_OPEN_PERM);
    Gate second(scripts.paths[25], FAN_OPEN_PERM);
    Background search(scripts.search({"--threads=1", "--chunk=10"}));
    ASSERT_TRUE(first.await_arrival());
    admin::unregister_program(Device(), program_id("magic", 0));
    first.open();
    ASSERT_TRUE(second.await_arrival());
    EXPECT_EQ(anycall({"unload"}), Result{});
    second.open();
    EXPECT_EQ(search.finish().out, scripts.matches);
}

TEST_F(Grants, ARefusedLoadChangesNothing) {
    ASSERT_EQ(load_policy("[program.getpid]\nusers = []", {"getpid"}), Result{});
    const uint32_t programs = module_info().programs;
    for (const auto& [rule, cause] :
         {std::pair{"calls = ['openat', 'close']",
                    "policy.toml:4:1: the program 'magic' refers to "
                    "'pread64', which 'calls' does not allow"},
          std::pair{"calls = ['pread64', 'close']", "refers to 'openat'"},
          std::pair{"max_calls = ", "policy.toml:4:"}}) {
        const Result result = load_policy(
            std::string("[program.vector_open]\nenabled = false\n[program.magic]\n") + rule,
            {"vector_open", "getpid", "magic"});
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(cause));
        EXPECT_EQ(module_info().programs, programs);
        EXPECT_EQ(Pinned<getpid_window>().run(getpid_program).error, EACCES);
    }
}

TEST_F(Grants, LoadFindsTheInstalledPolicyAndDoesNotOverlookABrokenOne) {
    in_child([] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(mount("tmpfs", "/etc", "tmpfs", 0, nullptr), 0);
        std::filesystem::create_directory("/etc/anycall");
        std::filesystem::create_symlink("target", "/etc/anycall/policy.toml");
        EXPECT_THAT(anycall({"load", test_object("declared")}).err,
                    HasSubstr("cannot read '/etc/anycall/policy.toml'"));
        std::ofstream("/etc/anycall/target") << "[program.declared]\nusers = []";
        EXPECT_EQ(anycall({"load", test_object("declared")}), Result{});
    });
    EXPECT_EQ(Pinned<vector_window>().run({"declared", 1}).error, EACCES);
}

TEST_F(Grants, WithoutAPolicyOnlyRootAndTheGroupAreAdmitted) {
    const auto expect_errors = [](const Strings& options, int of_member) {
        ASSERT_EQ(anycall(Strings{"load", test_object("declared")} + options), Result{});
        for (const auto& [user, group, error] :
             {std::tuple(0, 0, 0), {1000, 777, of_member}, {1000, 778, EACCES}}) {
            in_child([user = user, group = group, error = error] {
                become_user(user, 1000, {static_cast<gid_t>(group)});
                const anycall_program_id id = program_id("declared", 1);
                EXPECT_EQ(control(Device().fd(), ANYCALL_FIND, &id), error) << user << " " << group;
            });
        }
    };
    in_child([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(mount("tmpfs", "/etc", "tmpfs", 0, nullptr), 0);
        std::ofstream("/etc/passwd") << "root:x:0:0::/:/bin/sh\n";
        for (const int of_member : {EACCES, 0}) {
            if (of_member == 0) std::ofstream("/etc/group") << "anycall:x:777:\n";
            expect_errors({}, of_member);
            expect_errors({"--policy=" ANYCALL_BUILD_DIR "/share/anycall/policy.toml"}, of_member);
        }
    });
}

TEST_F(Grants, LoaderHoldsAProgramToItsDeclaration) {
    for (const auto& [object, cause] :
         {std::pair{"undeclared_call", "it refers to 'openat', which it does not declare"},
          std::pair{"writing_reader", "it declares that it only reads, but also 'unlinkat'"},
          std::pair{"unknown_call", "it declares 'execve', which is not a kernel call"}}) {
        const Result result = anycall({"load", test_object(object)});
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(cause));
    }
    EXPECT_EQ(Pinned<vector_window>().run({"declared", 1}).error, ENOENT);
}

// Each installation gives both names the same new hash, the first name first. So with a gap
// between the two, the second would be seen to lag.
TEST_F(Grants, AReloadUnderLoadIsAtomic) {
    const admin::Verified program = verify_test_program("admission");
    const Pinned<char> job;
    const auto install = [&](uint64_t hash) {
        std::vector<anycall_entry> entries(20, {{{}, program.fd.get()}, full_grant});
        for (anycall_entry& entry : entries) entry.program.id = program_id("filler", hash);
        entries.front().program.id = program_id("first", hash);
        entries.back().program.id = program_id("second", hash);
        admin::install(job.device, entries);
    };
    constexpr uint64_t last = 300;
    install(0);
    const std::jthread reloader([&] {
        for (uint64_t hash = 1; hash <= last; hash++) install(hash);
    });
    const auto hash_of = [&](std::string_view name) {
        for (const anycall_program_id& id : job.device.programs()) {
            if (id.name == name) return id.hash;
        }
        ADD_FAILURE() << name << " was missing";
        return __u64{last};
    };
    for (uint64_t hash = 0; hash < last;) {
        hash = hash_of("first");
        EXPECT_GE(hash_of("second"), hash);
        EXPECT_THAT(job.run({"second", hash}),
                    testing::AnyOf(Outcome{.result = 42}, Outcome{.error = ESTALE}));
    }
}

TEST_F(Grants, ARunKeepsTheGrantThatItBeganWith) {
    BlockedRun blocked(dir);
    ASSERT_EQ(load_policy("[program.vector_open]\nusers = []\nmax_calls = 1", {"vector_open"}),
              Result{});
    blocked.release();
    EXPECT_EQ(blocked.join(), (Outcome{.kernel_calls = 3}));
    EXPECT_EQ(blocked.job.run(vector_open_program).error, EACCES);
}

}  // namespace
}  // namespace ac::test
