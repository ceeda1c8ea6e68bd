// anycall load, unload and status, and what a tool makes of each state.
#include <grp.h>
#include <sys/fanotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/kernel/holds.h"

namespace ac::test {
namespace {

class Admin : public KernelTest {
  protected:
    // Root and an ordinary user are told the same.
    static std::string status() {
        const Result result = anycall({"status"});
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_EQ(anycall({"status"}, true), result);
        return result.out;
    }

    // SCRIPT finds a copy of the command in bin, and the test's own /lib/modules and modprobe.d.
    Result away_from_build(const std::string& script) const {
        dir.file("bin/anycall", read_file(tool("anycall")), 0755);
        const std::string mounts = R"(mkdir -p lib/modules modprobe.d /etc/modprobe.d
            mount -t overlay -o lowerdir=lib:/usr/lib none /usr/lib
            mount --bind lib/modules /lib/modules; mount --bind modprobe.d /etc/modprobe.d; )";
        return run({.argv = {"unshare", "-m", "sh", "-ec", mounts + script},
                    .directory = dir.path(),
                    .environment = {"build=" ANYCALL_BUILD_DIR}});
    }

    void expect_fallback(const std::string& cause) const {
        EXPECT_THAT(status(), AllOf(Not(HasSubstr("magicgrep: auto takes anycall")),
                                    HasSubstr(cause), HasSubstr("'anycall load' as root")));
        const Result automatic = run(scripts.search({}));
        EXPECT_EQ(automatic.status, 0);
        EXPECT_EQ(automatic.out, scripts.matches);
        EXPECT_THAT(automatic.err, AllOf(HasSubstr(cause), Not(HasSubstr("mode=anycall"))));

        const Result asked = run(scripts.search({"--mode=anycall"}));
        EXPECT_EQ(asked.status, 2);
        EXPECT_EQ(asked.out, "");
        EXPECT_THAT(asked.err, HasSubstr(cause));
    }

    const Scripts scripts{dir, 30};
};

TEST_F(Admin, StatusWhenAllIsWell) {
    EXPECT_THAT(status(), AllOf(HasSubstr("module: loaded; 0 runs under way, 0 windows"),
                                HasSubstr(" magic"), HasSubstr("magicgrep: auto takes anycall")));
    const BlockedRun blocked(dir);
    EXPECT_THAT(status(), HasSubstr("1 runs under way, 1 windows, 80 KiB pinned"));
}

TEST_F(Admin, StatusWhenTheDeviceIsClosedToUsers) {
    ASSERT_EQ(chmod(ANYCALL_DEVICE, 0600), 0);
    EXPECT_THAT(anycall({"status"}).out, HasSubstr("auto takes anycall"));
    EXPECT_THAT(anycall({"status"}, true).out,
                AllOf(HasSubstr("loaded, but out of reach"), HasSubstr("Permission denied"),
                      Not(HasSubstr("auto takes anycall"))));
    EXPECT_EQ(chmod(ANYCALL_DEVICE, 0666), 0);
}

TEST_F(Admin, StatusTellsAnOutsiderHowToGetIn) {
    ASSERT_EQ(load_policy(read_file(ANYCALL_BUILD_DIR "/share/anycall/policy.toml"), {"magic"}),
              Result{});
    const std::string told = anycall({"status"}, true).out;
    EXPECT_THAT(told, HasSubstr("to get it: have root add this user to the group 'anycall'"));
    EXPECT_EQ(told.find("groupadd") != std::string::npos, getgrnam("anycall") == nullptr);
    EXPECT_THAT(anycall({"status"}).out, HasSubstr("magicgrep: auto takes anycall"));
}

TEST_F(Admin, StatusUnderSeccomp) {
    in_child([] {
        enter_seccomp();
        EXPECT_THAT(status(), AllOf(HasSubstr("auto takes burst"), HasSubstr("seccomp filter")));
    });
}

TEST_F(Admin, WithoutTheProgram) {
    admin::unregister_program(Device(), program_id("magic", 0));
    expect_fallback("'magic' is not registered");
}

TEST_F(Admin, WithAProgramOfAnotherBuild) {
    const uint32_t before = module_info().programs;
    ASSERT_EQ(anycall({"load", test_object("other_magic")}), Result{});
    EXPECT_EQ(module_info().programs, before);
    expect_fallback("'magic' is registered from another build");
}

TEST_F(Admin, ARemedyNamesTheObjectToLoad) {
    const auto remedy_for = [](const ac_program& program) {
        ac_obstacle obstacle{};
        EXPECT_FALSE(ac_device_check_program(Device().fd(), &program, &obstacle));
        return std::string(obstacle.remedy);
    };
    EXPECT_EQ(remedy_for({"magic", 2}), "run this build's 'anycall load' as root");
    EXPECT_EQ(remedy_for({"mapping", 2}),
              "run 'anycall load mapping.bpf.o' as root, with a policy that enables it");
    register_test_program("mapping");
    EXPECT_EQ(remedy_for({"mapping", 2}), "run 'anycall load mapping.bpf.o' as root");
    EXPECT_EQ(remedy_for({.name = "mapping", .object = "/opt/prog.bpf.o"}),
              "run 'anycall load /opt/prog.bpf.o' as root");
    const std::string deep = "/" + std::string(200, 'd') + "/prog.bpf.o";
    EXPECT_EQ(remedy_for({.name = "mapping", .object = deep.c_str()}),
              "run 'anycall load prog.bpf.o' as root");
}

TEST_F(Admin, WithoutTheModule) {
    ASSERT_EQ(anycall({"unload"}), Result{});
    EXPECT_THAT(status(), HasSubstr("module: not loaded"));
    expect_fallback("the module is not loaded");
    EXPECT_EQ(anycall({"unload"}), Result{});
}

TEST_F(Admin, StatusSaysWhyTheLastLoadFailedUntilOneSucceeds) {
    ASSERT_EQ(anycall({"unload"}), Result{});
    const Result failed = anycall({"load", "--module", dir / "absent.ko"});
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(status(), HasSubstr("the last load failed: cannot load '" + dir / "absent.ko"));
    EXPECT_THAT(status(), HasSubstr("to get it: mend that failure, then run"));
    ASSERT_EQ(anycall({"load"}), Result{});
    EXPECT_THAT(status(), Not(HasSubstr("failed")));
}

TEST_F(Admin, StatusSaysWhyThereIsNoModule) {
    ASSERT_EQ(anycall({"unload"}), Result{});
    EXPECT_THAT(away_from_build("bin/anycall status").out,
                AllOf(HasSubstr("there is no module for Linux"), HasSubstr("to get it: install"),
                      Not(HasSubstr("anycall load"))));
    EXPECT_THAT(away_from_build("bin/anycall load").err, HasSubstr("there is no module for Linux"));
}

TEST_F(Admin, LoadsTheInstalledModuleAsModprobeWould) {
    ASSERT_EQ(anycall({"unload"}), Result{});
    ASSERT_EQ(away_from_build(R"sh(mkdir "/lib/modules/$(uname -r)"; cd "/lib/modules/$(uname -r)"
        zstd -1 <"$build/lib/modules/$(uname -r)/anycall.ko" >anycall.ko.zst; /sbin/depmod)sh")
                  .status,
              0);
    const auto load_with = [&](const std::string& configuration) {
        dir.file("modprobe.d/test.conf", configuration + "\n");
        return away_from_build(R"(bin/anycall load "$build/bpf/getpid.bpf.o")");
    };
    EXPECT_THAT(away_from_build("bin/anycall status").out, Not(HasSubstr("there is no module")));
    EXPECT_EQ(
        load_with("install anycall exit 3").err,
        "anycall: cannot load the module: its install command in modprobe.d failed: 'exit 3'\n");
    EXPECT_THAT(load_with("install anycall true").err, HasSubstr("modprobe.d puts something else"));

    // A blacklist binds only aliases.
    ASSERT_EQ(load_with("blacklist anycall\n"
                        "softdep anycall pre: first\ninstall first touch ran"),
              Result{});
    EXPECT_TRUE(ac_module_is_loaded());
    EXPECT_EQ(access((dir / "ran").c_str(), F_OK), 0);
}

TEST_F(Admin, LoadAndUnloadNeedRoot) {
    const uint32_t before = module_info().programs;
    for (const char* command : {"load", "unload"}) {
        const Result result = anycall({command}, true);
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr("needs root"));
    }
    EXPECT_EQ(module_info().programs, before);
}

TEST_F(Admin, UnloadsAndLoadsAgainAndAgain) {
    for (int round = 0; round < 3; round++) {
        ASSERT_EQ(anycall({"unload"}), Result{});
        EXPECT_FALSE(ac_module_is_loaded());
        EXPECT_NE(access(ANYCALL_DEVICE, F_OK), 0);
        ASSERT_EQ(anycall({"load"}), Result{});
        EXPECT_EQ(run(scripts.search({"--mode=anycall"})).out, scripts.matches);
    }
}

TEST_F(Admin, UnloadingWaitsForRunningToolsAndAutoCarriesOn) {
    Gate first(scripts.paths[12], FAN_OPEN_PERM);
    Background automatic(scripts.search({"--threads=1", "--chunk=10"}));
    ASSERT_TRUE(first.await_arrival());
    Gate second(scripts.paths[2], FAN_OPEN_PERM);
    Background asked(scripts.search({"--threads=1", "--chunk=10", "--mode=anycall"}));
    ASSERT_TRUE(second.await_arrival());

    Background unloading({{tool("anycall"), "unload"}});
    ASSERT_TRUE(eventually([] { return module_info().programs == 0; }));
    EXPECT_EQ(module_info().runs, 2);
    first.open();
    second.open();

    const Result carried_on = automatic.finish();
    EXPECT_EQ(carried_on.status, 0);
    EXPECT_EQ(carried_on.out, scripts.matches);
    EXPECT_THAT(carried_on.err, HasSubstr("mode=burst (auto: began as anycall, but"));

    // The run under way finishes, so the first chunk's matches come out.
    const Result failed = asked.finish();
    EXPECT_EQ(failed.status, 2);
    EXPECT_EQ(failed.out, scripts.matches.substr(0, scripts.matches.find(scripts.paths[12])));
    EXPECT_THAT(failed.err, HasSubstr("'magic' is not registered"));

    EXPECT_EQ(unloading.finish(), Result{});
    EXPECT_FALSE(ac_module_is_loaded());
}

}  // namespace
}  // namespace ac::test
