#include "common/fs/walk.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <condition_variable>
#include <filesystem>
#include <map>
#include <set>
#include <thread>

#include "common/fs/path.h"
#include "common/fs/remove.h"
#include "common/fs/stat.h"
#include "common/io/descriptors.h"
#include "tests/support/every_mode.h"
#include "tests/support/random_tree.h"

namespace ac::fs {
namespace {

using test::Strings;
using testing::ElementsAre;
using testing::UnorderedElementsAre;
using testing::UnorderedElementsAreArray;

class WalkTest : public testing::TestWithParam<std::string> {
  protected:
    // The visits beneath the directory: "name", or "name/" before a directory and "name/." after.
    Strings visits(WalkOptions options, const std::function<void(Walk&, const Visit&)>& each = {}) {
        Walk walk(engine, std::move(options));
        start(walk);
        Strings all;
        while (const Visit* visit = walk.next()) {
            if (visit->depth == 0) continue;
            constexpr const char* endings[] = {"", "/", "/."};
            all.push_back(visit->path.substr(dir.path().size() + 1) +
                          endings[static_cast<int>(visit->event)]);
            if (each) each(walk, *visit);
        }
        return all;
    }

    void start(Walk& walk) const { walk.start(std::array{std::string_view(dir.path())}); }

    // Wide enough for every thread, with one directory that is too big for a run.
    void make_big_tree() const {
        test::Random random(1);
        test::make_random_tree(dir, random, test::emulated() ? 300 : 1500);
        for (int n = 0; n < 1200; n++)
            dir.file("big/" + std::string(40, 'n') + std::to_string(n) + (n % 50 == 0 ? "/f" : ""),
                     "");
    }

    test::TempDir dir{test::memory_directory()};
    Engine engine{{.mode = mode_named(GetParam()), .threads = 4},
                  {&walk_backends, &remove_backends}};
};
IN_EVERY_MODE(WalkTest, false);

size_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

// NOLINTNEXTLINE(misc-no-recursion)
void read_plainly(const std::string& top, const std::string& path, Strings& all) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(top + "/" + path, ignored)) {
        const std::string name = path + entry.path().filename().string();
        const bool is_directory = !entry.is_symlink() && entry.is_directory();
        all.push_back(name + (is_directory ? "/" : ""));
        if (!is_directory) continue;
        read_plainly(top, name + "/", all);
        all.push_back(name + "/.");
    }
}

TEST_P(WalkTest, TheOrderIsThatOfPlainRecursionHoweverItReadsAhead) {
    make_big_tree();
    Strings expected;
    read_plainly(dir.path(), "", expected);
    for (const ReadAhead ahead : {ReadAhead::none, ReadAhead::after_prepare, ReadAhead::full}) {
        EXPECT_EQ(visits({.read_ahead = ahead}), expected);
    }
}

TEST_P(WalkTest, WhatIsMergedIsNotVisitedAndNothingIsLost) {
    make_big_tree();
    const Strings all = visits({});
    const auto is_entry = [](const std::string& visit) { return !visit.ends_with("/."); };
    std::atomic<size_t> merged = 0;
    const Strings rest = visits({.merge = [&](DirBatch& batch) {
        std::erase_if(batch.entries, [&](const Entry& entry) {
            const DirBatch* below = batch.finished_subdirectory(entry);
            if (below != nullptr) merged += 1 + below->entries.size();
            return below != nullptr;
        });
    }});
    EXPECT_EQ(merged + std::ranges::count_if(rest, is_entry), std::ranges::count_if(all, is_entry));
    // The other modes may take one directory at a time.
    EXPECT_TRUE(merged > 0 || GetParam() != "burst");
}

TEST(WalkThreads, SixtyFourAllGetWorkAtOnceEvenAfterTheyHaveSlept) {
    constexpr size_t threads = 64;
    const test::TempDir dir(test::memory_directory());
    for (int n = 0; n < 300; n++) dir.file(std::to_string(n) + "/f", "");
    std::mutex mutex;
    std::condition_variable arrived;
    std::set<std::thread::id> working;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    const auto wait_for_all = [&](DirBatch& batch) {
        if (batch.directory->depth() != 2) return;
        std::unique_lock lock(mutex);
        if (working.insert(std::this_thread::get_id()).second) arrived.notify_all();
        arrived.wait_until(lock, deadline, [&] { return working.size() == threads; });
    };
    Engine engine({.mode = Mode::burst, .threads = threads}, {&walk_backends});
    Walk walk(engine, {.read_ahead = ReadAhead::after_prepare, .prepare = wait_for_all});
    for (int round = 0; round < 2; round++) {
        working.clear();
        walk.start(std::array{std::string_view(dir.path())});
        while (walk.next() != nullptr) continue;
        EXPECT_EQ(working.size(), threads);
    }
}

TEST_P(WalkTest, EachVisitCanLeaseItsParentOnAnyThread) {
    make_big_tree();
    const auto check = [](const DirRef& parent, const char* name, uint64_t ino) {
        const FdLease lease = parent->lease();
        struct stat status{};
        fstatat(lease.fd(), name, &status, AT_SYMLINK_NOFOLLOW);
        EXPECT_EQ(status.st_ino, ino) << name;
    };
    WalkOptions options;
    options.prepare = [&](DirBatch& batch) {
        if (!batch.entries.empty())
            check(batch.directory, batch.name(batch.entries[0]).data(), batch.entries[0].ino);
    };
    // So few that directories are evicted all the time.
    engine.descriptors().reserve(spare_descriptors(static_cast<unsigned>(descriptor_limit())) - 21);
    visits(options, [&](Walk&, const Visit& visit) {
        check(visit.parent(), visit.c_name(), visit.entry->ino);
    });
}

TEST_P(WalkTest, ALeaseFollowsNoLinkThatHasTakenADirectorysPlace) {
    dir.file("d/f", "");
    visits({}, [&](Walk&, const Visit& visit) {
        if (visit.name() != "f") return;
        ASSERT_EQ(rename((dir / "d").c_str(), (dir / "moved").c_str()), 0);
        dir.symlink("d", "moved");
        EXPECT_EQ(visit.parent()->lease().error(), ENOTDIR);
    });
}

TEST_P(WalkTest, DepthLimitsAndPruning) {
    for (const char* name : {"a/b/c/f", "x/y"}) dir.file(name, "");
    EXPECT_THAT(visits({.max_depth = 2}),
                UnorderedElementsAre("a/", "a/b/", "a/b/.", "a/.", "x/", "x/y", "x/."));
    EXPECT_THAT(visits({},
                       [](Walk& walk, const Visit& visit) {
                           if (visit.name() == "a") walk.prune();
                       }),
                UnorderedElementsAre("a/", "x/", "x/y", "x/."));

    WalkOptions options;
    options.filter.start_at(options.filter.name_is("b", Filter::prune, Filter::omit));
    options.prepare = [](DirBatch& batch) { EXPECT_NE(batch.directory->name(), "b"); };
    EXPECT_THAT(visits(options), UnorderedElementsAre("a/", "a/b/", "a/b/.", "a/.", "x/", "x/."));
}

TEST_P(WalkTest, FiltersOnNamesOfEveryLength) {
    const std::string letters = "abcdefghijklmnopqrstuvwxyz";
    Strings names;
    for (size_t size = 1; size <= letters.size(); size++) {
        names.push_back(letters.substr(0, size));
        if (size < letters.size()) names.push_back(letters.substr(size));
    }
    for (const std::string& name : names) dir.file(name, "");
    for (const std::string& text : names) {
        const auto expect = [&](auto test, const auto& holds) {
            WalkOptions options = {.stat_types = 0, .threads = 1};
            options.filter.start_at((options.filter.*test)(text, Filter::keep, Filter::omit));
            Strings expected;
            std::ranges::copy_if(names, std::back_inserter(expected), holds);
            EXPECT_THAT(visits(options), UnorderedElementsAreArray(expected)) << text;
        };
        expect(&Filter::name_is, [&](const std::string& name) { return name == text; });
        expect(&Filter::name_starts_with,
               [&](const std::string& name) { return name.starts_with(text); });
        expect(&Filter::name_ends_with,
               [&](const std::string& name) { return name.ends_with(text); });
    }
}

TEST_P(WalkTest, AFilterStatsOnlyWhatItsTestsNeedAndAddsUpTheRest) {
    dir.file("d/big.c", "0123456789");
    dir.file("d/small.c", "012");
    dir.file("d/big.h", "0123456789");
    WalkOptions options;
    Filter& filter = options.filter;
    filter.start_at(filter.name_ends_with(
        ".c", filter.range(WALK_SIZE, 5, 99, Filter::keep, Filter::omit), Filter::omit));
    walk_totals omitted{};
    EXPECT_THAT(
        visits(options, [&](Walk&, const Visit& visit) { omitted = visit.contents.omitted; }),
        ElementsAre("d/", "d/big.c", "d/."));
    EXPECT_EQ(omitted.count, 2);
    EXPECT_EQ(omitted.bytes, 3);
}

TEST_P(WalkTest, AFilterThatIsTooLongKeeps) {
    dir.file("name", "");
    WalkOptions options;
    Filter::Label first = Filter::omit;
    for (int n = 0; n < 2 * WALK_MAX_TESTS; n++)
        first = options.filter.name_is(std::to_string(n), Filter::prune, first);
    options.filter.start_at(first);
    EXPECT_THAT(visits(options), ElementsAre("name"));
}

TEST_P(WalkTest, GivesEachTimeThatWasAskedFor) {
    dir.symlink("link", "target");
    const timespec times[] = {{4'000'000'000, 1}, {2000, 2}};
    ASSERT_EQ(utimensat(AT_FDCWD, (dir / "link").c_str(), times, AT_SYMLINK_NOFOLLOW), 0);
    for (const uint32_t fields : {STATX_MTIME, STATX_MTIME | STATX_ATIME}) {
        const auto check = [&](Walk&, const Visit& visit) {
            EXPECT_EQ(visit.batch->time(*visit.entry, STATX_MTIME).tv_nsec, 2);
            EXPECT_STREQ(visit.batch->link_target(*visit.entry), "target");
            if (fields == STATX_MTIME) return;
            EXPECT_EQ(visit.batch->time(*visit.entry, STATX_ATIME).tv_sec, 4'000'000'000);
        };
        EXPECT_THAT(visits({.fields = fields, .flags = WALK_LINK_TARGET}, check),
                    ElementsAre("link"));
    }
}

TEST_P(WalkTest, AVisitAndAStatxConvertToWhatStatGives) {
    dir.file("file", "text", 0640);
    dir.symlink("device", "/dev/null");
    const timespec times[] = {{1000, 1}, {2000, 2}};
    ASSERT_EQ(utimensat(AT_FDCWD, (dir / "file").c_str(), times, 0), 0);
    const auto numbers = [](const struct stat& s) {
        return fmt::format("{} {} {} {} {} {} {} {} {} {}.{} {}.{} {}.{}", s.st_dev, s.st_rdev,
                           s.st_ino, s.st_mode, s.st_nlink, s.st_uid, s.st_gid, s.st_size,
                           s.st_blocks, s.st_atim.tv_sec, s.st_atim.tv_nsec, s.st_mtim.tv_sec,
                           s.st_mtim.tv_nsec, s.st_ctim.tv_sec, s.st_ctim.tv_nsec);
    };
    const auto check = [&](Walk&, const Visit& visit) {
        struct stat expected{};
        struct statx whole{};
        ASSERT_EQ(stat(visit.path.c_str(), &expected), 0);
        ASSERT_EQ(statx(AT_FDCWD, visit.path.c_str(), 0, STATX_BASIC_STATS, &whole), 0);
        EXPECT_EQ(numbers(stat_of(visit)), numbers(expected));
        EXPECT_EQ(numbers(stat_of(whole)), numbers(expected));
    };
    EXPECT_THAT(visits({.fields = STATX_BASIC_STATS, .follow = Follow::always}, check),
                UnorderedElementsAre("file", "device"));
}

TEST_P(WalkTest, WithoutReadingAheadEachVisitSeesWhatTheOnesBeforeDid) {
    for (const char* name : {"a", "b", "c"}) dir.file(std::string("d/") + name, "");
    size_t size = 0;
    const auto change = [&](Walk&, const Visit& visit) {
        if (visit.event == Event::pre) dir.file("d/new", "");
        if (visit.event != Event::entry) return;
        EXPECT_EQ(visit.entry->size, size++);
        for (const char* name : {"a", "b", "c", "new"})
            std::filesystem::resize_file(dir / "d/" + name, size);
    };
    visits({.read_ahead = ReadAhead::none}, change);
    EXPECT_EQ(size, 4);
}

TEST_P(WalkTest, AToolCanTakeDirectoriesWholeAndOrderThem) {
    for (const char* name : {"a/f", "c/x/f", "c/y/f", "b/f", "skipped/f"}) dir.file(name, "");
    Walk walk(engine, {});
    start(walk);
    Strings entered;
    while (const Visit* visit = walk.next()) {
        if (visit->event != Event::pre) continue;
        entered.emplace_back(last_component(visit->path));
        std::map<std::string_view, std::pair<BatchPtr, size_t>> sorted;
        while (const BatchPtr batch = walk.next_batch()) {
            for (size_t index = 0; index < batch->entries.size(); index++)
                sorted[batch->name(batch->entries[index])] = {batch, index};
        }
        sorted.erase("skipped");
        for (const auto& [name, place] : sorted) walk.schedule(place.first, place.second);
    }
    EXPECT_THAT(entered, ElementsAre(testing::_, "a", "b", "c", "x", "y"));
}

TEST_P(WalkTest, TheDestructorCancelsAtAnyPointAndLeavesNothingOpen) {
    make_big_tree();
    const size_t before = open_descriptors();
    for (size_t count = 0; count < 1500; count += 1 + count / 2) {
        {
            Walk walk(engine, {});
            start(walk);
            for (size_t done = 0; done < count; done++) {
                const Visit* visit = walk.next();
                ASSERT_NE(visit, nullptr);
                if (done % 97 == 96) visit->parent()->lease();
            }
        }
        ASSERT_EQ(open_descriptors(), before) << count;
    }
}

TEST_P(WalkTest, WhatPrepareThrowsReachesTheCaller) {
    make_big_tree();
    const size_t before = open_descriptors();
    for (int count = 1; count < 200; count *= 2) {
        std::atomic<int> left = count;
        WalkOptions options;
        options.prepare = [&](DirBatch&) {
            if (--left == 0) throw Error("thrown");
        };
        if (count > 64 && test::emulated()) break;
        EXPECT_THROW(visits(options), Error);
        ASSERT_EQ(open_descriptors(), before) << count;
    }
}

TEST_P(WalkTest, ARemovalVisitsAllInTheOrderOfAPlainWalk) {
    make_big_tree();
    ASSERT_EQ(test::run({.argv = {"chmod", "-R", "u+rwx", dir.path()}}).status, 0);
    const Strings expected = visits({});
    const auto finish = [](Walk&, const Visit& visit) {
        EXPECT_TRUE(visit.event == Event::pre || remove(visit) == 0) << visit.path;
    };
    EXPECT_EQ(visits({.stat_types = 0, .removes = true}, finish), expected);
    EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

TEST(Operands, AreIndependentUntilOneLiesOnTheWayToAnother) {
    const test::TempDir dir;
    dir.file("a/b/f", "");
    dir.symlink("link", "a");
    const auto count = [&](Strings paths) {
        for (std::string& path : paths)
            path = std::filesystem::canonical(dir.path()).string() + "/" + path;
        return count_independent(std::vector<std::string_view>(paths.begin(), paths.end()));
    };
    EXPECT_EQ(count({"a/b/f", "a/c", "ab/", "link", "./x"}), 5);
    for (const char* other :
         {"a", "a/b", "./a//b/", "a/b/f", "x/../y", "link/c", "link/", "a/c/."}) {
        EXPECT_EQ(count({"x", "a/b", other, "z"}), 2) << other;
    }
}

}  // namespace
}  // namespace ac::fs
