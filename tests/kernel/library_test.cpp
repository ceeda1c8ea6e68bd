// libanycall and the kit's calls: natively on the host, and in the kernel in the VM.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <memory>
#include <span>

#include "common/io/descriptors.h"
#include "libanycall/files.h"
#include "tests/kernel/library_fixture.h"
#include "tests/kernel/programs/tour.h"

namespace ac::test {
namespace {

class Library : public LibraryTest {
  protected:
    // Files whose sizes are their numbers.
    Strings make_files(size_t count, size_t name_size) const {
        Strings names;
        for (size_t index = 0; index < count; index++) {
            names.push_back(std::to_string(index) + "\xff\n");
            names.back().resize(name_size, 'n');
            dir.file(names.back(), std::string(index, 'x'));
        }
        return names;
    }

    static std::vector<const char*> pointers_to(const Strings& names) {
        std::vector<const char*> pointers;
        for (const std::string& name : names) pointers.push_back(name.c_str());
        return pointers;
    }
};

TEST_F(Library, OpensAndClosesMoreNamesThanAWindowHolds) {
    Strings names = make_files(400, 250);
    names.insert(names.end(), {"absent", std::string(100'000, 'n'), "."});
    std::vector<int> fds(names.size());
    const Job opener = start(vector_open_program);
    ASSERT_EQ(ac_vector_open(opener.get(), directory.get(), pointers_to(names).data(), names.size(),
                             O_RDONLY, 0, fds.data()),
              0);
    for (int index = 0; index < 400; index++) EXPECT_EQ(lseek(fds[index], 0, SEEK_END), index);
    EXPECT_THAT(std::span(fds).last(3),
                testing::ElementsAre(-ENOENT, -ENAMETOOLONG, testing::Gt(0)));
    EXPECT_EQ(ac_job_counts(opener.get()).kernel_calls, names.size());
    EXPECT_EQ(ac_job_counts(opener.get()).transitions, mode == AC_KERNEL ? 2 : names.size());

    std::vector<int> results(fds.size(), 1);
    ASSERT_EQ(
        ac_vector_close(start(vector_close_program).get(), fds.data(), fds.size(), results.data()),
        0);
    for (size_t index = 0; index < fds.size(); index++) {
        EXPECT_EQ(results[index], fds[index] < 0 ? -EBADF : 0);
        EXPECT_EQ(fcntl(fds[index], F_GETFD), -1);
    }
}

TEST_F(Library, StatsMoreItemsThanAWindowHolds) {
    Strings names = make_files(1100, 8);
    dir.symlink("dangling", "absent");
    names.insert(names.end(), {"dangling", "absent"});
    std::vector<struct statx> statuses(names.size());
    std::vector<int> results(names.size(), 1);
    ASSERT_EQ(ac_vector_stat(start(vector_stat_program).get(), directory.get(),
                             pointers_to(names).data(), names.size(), AT_SYMLINK_NOFOLLOW,
                             STATX_BASIC_STATS, statuses.data(), results.data()),
              0);
    for (size_t index = 0; index < 1100; index++) {
        EXPECT_EQ(results[index], 0);
        EXPECT_EQ(statuses[index].stx_size, index);
    }
    EXPECT_TRUE(S_ISLNK(statuses[1100].stx_mode));
    EXPECT_EQ(results.back(), -ENOENT);
    EXPECT_EQ(statuses.back().stx_mask, 0);
}

TEST_F(Library, ReaddirplusGivesEachEntryOnceWhateverTheRoom) {
    std::map<std::string, size_t> expected;
    for (const Strings& names : {make_files(1500, 4), make_files(20, 255)}) {
        for (size_t index = 0; index < names.size(); index++) expected[names[index]] = index;
    }
    const Job job = start(readdirplus_program);
    for (const size_t room : {size_t{AC_LEAST_ENTRIES}, size_t{5000}}) {
        lseek(directory.get(), 0, SEEK_SET);
        std::vector<ac_entry> entries(room);
        std::map<std::string, size_t> found;
        ssize_t count = 0;
        while ((count = ac_readdirplus(job.get(), directory.get(), entries.data(), room)) > 0) {
            for (const ac_entry& entry : std::span(entries).first(count)) {
                EXPECT_EQ(entry.result, 0);
                EXPECT_TRUE(found.emplace(entry.name, entry.status.stx_size).second);
            }
        }
        EXPECT_EQ(count, 0);
        EXPECT_EQ(found, expected);
    }
}

TEST_F(Library, ReportsMisuse) {
    std::vector<ac_entry> entries(AC_LEAST_ENTRIES);
    const Job job = start(readdirplus_program);
    EXPECT_EQ(ac_readdirplus(job.get(), -1, entries.data(), entries.size()), -EBADF);
    EXPECT_EQ(ac_readdirplus(job.get(), directory.get(), entries.data(), 1), -EINVAL);
    EXPECT_EQ(ac_readdirplus(job.get(), directory.get(), entries.data(), entries.size()), 0);
    EXPECT_EQ(ac_vector_close(job.get(), nullptr, 0, nullptr), -EINVAL);
}

TEST_F(Library, AnUnregisteredProgramFallsBackOnlyUnderAuto) {
    ac_program other = vector_close_program;
    other.name = "unregistered";
    ac_obstacle obstacle{};
    EXPECT_EQ(ac_job_open(&other, AC_KERNEL, &obstacle), nullptr);
    EXPECT_STRNE(obstacle.cause, "");
    EXPECT_STRNE(obstacle.remedy, "");

    const Job job(ac_job_open(&other, AC_AUTO, &obstacle), ac_job_close);
    ASSERT_NE(job, nullptr);
    EXPECT_EQ(ac_job_mode(job.get()), AC_NATIVE);
    EXPECT_STREQ(ac_job_obstacle(job.get())->cause, obstacle.cause);
    EXPECT_TRUE(ac_job_run(job.get()));
}

TEST_F(Library, TheCallsThatNoToolMakes) {
    const Job job = load_and_start(tour_program);
    auto& tour = *static_cast<tour_window*>(ac_job_window(job.get()));
    tour = {directory.get(), "old", "new", "hello"};
    sockaddr_un address = {AF_UNIX};
    (dir / "socket").copy(address.sun_path, sizeof address.sun_path - 1);
    memcpy(tour.address, &address, tour.address_size = sizeof address);
    tour.option = 10'000;
    ASSERT_TRUE(ac_job_run(job.get()));

    const auto& got = tour.results;
    EXPECT_THAT((std::array{got.write, got.fsync, got.lseek, got.read, got.fstatx, got.renameat,
                            got.renameat_again}),
                testing::ElementsAre(5, 0, 1, 3, 0, 0, -ENOENT));
    EXPECT_STREQ(tour.read, "ell");
    EXPECT_EQ(tour.status.stx_size, 5);
    EXPECT_EQ(read_file(dir / "new"), "hello");

    EXPECT_THAT((std::array{got.bind, got.listen, got.connect, got.setsockopt, got.getsockopt,
                            got.shutdown, got.last_recv}),
                testing::Each(0));
    EXPECT_THAT(
        (std::array{got.early_recv, got.send, got.recv, got.sendmsg, got.recvmsg, got.late_send}),
        testing::ElementsAre(-EAGAIN, 2, 2, 4, 4, -EPIPE));
    EXPECT_STREQ(tour.received, "he");
    EXPECT_STREQ(tour.message_received, "hell");
    EXPECT_EQ(tour.option_back, 20'000) << "the kernel doubles it";
    EXPECT_EQ(tour.peer_size, sizeof(sa_family_t)) << "the peer has no name";
}

}  // namespace
}  // namespace ac::test
