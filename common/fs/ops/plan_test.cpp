#include "common/fs/ops/plan.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cstring>

#include "common/fs/ops/backends.h"
#include "common/fs/ops/metadata_script.h"
#include "tests/support/temp_dir.h"

namespace ac::fs {
namespace {

using Events = std::vector<std::string>;

class PlanTest : public testing::TestWithParam<std::tuple<Mode, unsigned>> {
  protected:
    static uint64_t key_of(const std::string& path) { return std::hash<std::string>()(path); }
    PlannedName name(const std::string& leaf) const { return {root_, leaf, key_of(leaf)}; }

    void begin(const std::string& leaf, uint16_t flags = 0) {
        label_ = leaf;
        plan_->begin(name(leaf), {.code = UNPACK_CREATE, .flags = flags, .mode = 0644}, {label_});
    }
    // The plan takes each buffer for one of CLAIMED_SIZE, so a megabyte soon fills a batch.
    std::weak_ptr<char[]> write(const std::string& text, uint64_t offset, size_t claimed_size) {
        const std::shared_ptr<char[]> buffer(new char[text.size()]);
        text.copy(buffer.get(), text.size());
        plan_->write(buffer, claimed_size, {buffer.get(), text.size()}, offset);
        return buffer;
    }
    // Each is a batch of its own.
    void file(const std::string& leaf, const std::string& text, uint16_t flags = 0) {
        begin(leaf, flags);
        write(text, 0, 2 << 20);
        plan_->end();
    }

    std::string content(const std::string& leaf) const {
        std::string text;
        const int error = read_named(dir_ / leaf, text);
        return error == 0 ? text : strerror(error);
    }
    struct stat status(const std::string& leaf) const {
        struct stat found{};
        EXPECT_EQ(lstat((dir_ / leaf).c_str(), &found), 0) << leaf;
        return found;
    }
    static std::string failure(std::string_view label, int code, int error) {
        return std::string(label) + " " + std::to_string(code) + " " + strerror(error);
    }

    const test::TempDir dir_{test::memory_directory()};
    const UniqueFd anchor_{open(dir_.path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    const AnchoredPath root_{anchor_.get(), ""};
    Engine engine_{{.mode = std::get<0>(GetParam()), .threads = std::get<1>(GetParam())},
                   {&unpack_backends}};
    std::string label_;
    Events events_;
    std::unique_ptr<Plan> plan_ = std::make_unique<Plan>(
        engine_, Plan::Listener{[this](int, std::string_view text) { events_.emplace_back(text); },
                                [this](const OpFailure& failed) {
                                    events_.push_back(failure(failed.label.name, failed.op.code,
                                                              -failed.op.result));
                                }});
};

TEST_P(PlanTest, WorkOnOneKeyKeepsItsOrder) {
    for (int round = 0; round < 100; round++) {
        // A slow batch, which the next ones would overtake.
        file("a", std::string(100'000, 'x') + std::to_string(round), UNPACK_REPLACE);
        const std::string link = "link" + std::to_string(round);
        plan_->begin_hard_link(name(link), name("a"), 0, {link});
        plan_->end();
        file("b" + std::to_string(round), "b");
    }
    plan_->drain();
    EXPECT_EQ(events_.size(), 0);
    for (int round = 0; round < 100; round++) {
        EXPECT_EQ(content("link" + std::to_string(round)).substr(100'000), std::to_string(round));
    }
}

TEST_P(PlanTest, ADirectoryIsThereForEveryLaterFile) {
    AnchoredPath directory = root_;
    for (int depth = 0; depth < 50; depth++) {
        plan_->make_directory({directory, "d", key_of(directory.path + "/d")}, 0755, "d");
        directory = directory / "d";
        plan_->begin({directory, "f", key_of(directory.path + "/f")},
                     {.code = UNPACK_CREATE, .mode = 0644}, {"f"});
        write(directory.path, 0, 2 << 20);
        plan_->end();
    }
    plan_->drain();
    EXPECT_EQ(events_, Events{});
    EXPECT_EQ(content(directory.path + "/f"), directory.path);
}

TEST_P(PlanTest, AFileSpansBatches) {
    std::string expected;
    begin("written");
    for (int piece = 0; piece < 200; piece++) {
        const std::string text = std::to_string(piece) + ",";
        write(text, expected.size(), 1 << 20);
        expected += text;
    }
    EXPECT_GE(plan_->await_descriptor(), 0);
    add_metadata({.mode = 0604, .time = timespec{1234, 0}}, true, *plan_);
    plan_->end();

    // More operations than a script holds, from two sources.
    dir_.file("one", std::string(1500, '1'));
    dir_.file("two", std::string(1500, '2'));
    const UniqueFd sources[] = {UniqueFd(open((dir_ / "one").c_str(), O_RDONLY)),
                                UniqueFd(open((dir_ / "two").c_str(), O_RDONLY))};
    std::string mixed;
    begin("copied");
    for (size_t at = 0; at < 1500; at++) {
        plan_->copy(sources[at % 2].get(), at, 1, at);
        mixed += "12"[at % 2];
    }
    plan_->end();
    plan_->drain();

    EXPECT_EQ(events_, Events{});
    EXPECT_EQ(content("written"), expected);
    EXPECT_EQ(status("written").st_mode, S_IFREG | 0604);
    EXPECT_EQ(status("written").st_mtime, 1234);
    EXPECT_EQ(content("copied"), mixed);
}

TEST_P(PlanTest, ResultsComeInTheOrderOfPlanning) {
    dir_.file("taken", "old");
    Events expected;
    std::vector<uint64_t> called;
    for (uint64_t item = 1; item <= 200; item++) {
        plan_->next_item();
        const std::string leaf = std::to_string(item);
        plan_->post_message(0, leaf);
        expected.push_back(leaf);
        begin(item % 7 == 0 ? "taken" : leaf);
        if (item % 7 == 0) expected.push_back(failure("taken", UNPACK_CREATE, EEXIST));
        write(std::string(item % 3 == 0 ? 100'000 : 1, 'x'), 0, 2 << 20);
        plan_->when_done([&, item](const unpack_op&) { called.push_back(item); }, 0);
        plan_->end();
        ASSERT_GE(called.size() + 1, plan_->first_pending_item());
    }
    plan_->drain();
    EXPECT_EQ(events_, expected);
    EXPECT_EQ(called.size(), 200);
    EXPECT_TRUE(std::ranges::is_sorted(called));
    EXPECT_EQ(content("taken"), "old");
}

TEST_P(PlanTest, AFailureIsReportedOnceAndSparesTheOtherFiles) {
    dir_.file("real/short", "abc");
    dir_.symlink("link", "real");
    const AnchoredPath through_link = root_ / "link";
    plan_->begin({through_link, "f", 1}, {.code = UNPACK_CREATE, .mode = 0644}, {"link/f"});
    for (int piece = 0; piece < 20; piece++) write("x", piece, 1 << 20);
    plan_->end();

    const UniqueFd source(open((dir_ / "real/short").c_str(), O_RDONLY));
    begin("cut");
    plan_->copy(source.get(), 0, 10, 0);
    for (int piece = 0; piece < 20; piece++) write("x", 10 + piece, 1 << 20);
    plan_->end();

    plan_->begin_hard_link(name("hard"), name("absent"), 0, {"hard"});
    plan_->end();
    plan_->begin_symlink(name("soft"), "real/short", 0, {"soft"});
    plan_->end();
    plan_->drain();

    ASSERT_EQ(events_.size(), 3);
    EXPECT_TRUE(events_[0].starts_with("link/f ")) << events_[0];
    EXPECT_EQ(events_[1], failure("cut", UNPACK_COPY, ENODATA));
    EXPECT_EQ(events_[2], failure("hard", UNPACK_LINK, ENOENT));
    EXPECT_EQ(content("real/f"), strerror(ENOENT));
    EXPECT_EQ(content("cut"), "abc");
    EXPECT_EQ(content("soft"), "abc");
}

TEST_P(PlanTest, SettlingAKeyCompletesItsWork) {
    begin("a");
    write("text", 0, 4);
    plan_->end();
    EXPECT_TRUE(plan_->may_have_touched(key_of("a")));
    plan_->settle(key_of("b"));
    EXPECT_EQ(content("a"), strerror(ENOENT));
    plan_->settle(key_of("a"));
    EXPECT_EQ(content("a"), "text");
}

TEST_P(PlanTest, DestructionWithWorkPendingLeaksNothingAndReportsNothing) {
    const unsigned spare = spare_descriptors(UINT16_MAX);
    for (int count = 0; count < 20; count++) file(std::to_string(count), "text");
    std::vector<std::weak_ptr<char[]>> buffers(50);
    begin("open");
    ASSERT_GE(plan_->await_descriptor(), 0);
    for (size_t at = 0; at < buffers.size(); at++) buffers[at] = write("x", at, 1 << 20);
    plan_->post_message(0, "never");
    plan_.reset();

    EXPECT_EQ(events_, Events{});
    EXPECT_EQ(spare_descriptors(UINT16_MAX), spare);
    EXPECT_TRUE(std::ranges::all_of(buffers, [](const auto& one) { return one.expired(); }));
    const std::string written = content("open");
    EXPECT_LT(written.size(), buffers.size());
    EXPECT_EQ(written, std::string(written.size(), 'x'));
}

TEST_P(PlanTest, AMetadataScriptTellsEachChangeOfItsOwnFailure) {
    MetadataScript script(*plan_);
    std::vector<int> failed;
    for (int index = 0; index < 600; index++) {
        const std::string leaf = std::to_string(index);
        if (index % 250 != 0) dir_.directory(leaf);
        script.change(root_ / leaf, true, {.mode = 0710},
                      [&, index](const unpack_op&, std::string_view) { failed.push_back(index); });
    }
    script.run();
    EXPECT_EQ(failed, (std::vector{0, 250, 500}));
    EXPECT_EQ(status("1").st_mode, S_IFDIR | 0710);
    EXPECT_EQ(status("599").st_mode, S_IFDIR | 0710);
}

INSTANTIATE_TEST_SUITE_P(Ops, PlanTest,
                         testing::Values(std::tuple(Mode::burst, 1U), std::tuple(Mode::burst, 4U),
                                         std::tuple(Mode::sys, 4U), std::tuple(Mode::libc, 4U)),
                         [](const auto& each) {
                             return std::string(name_of(std::get<0>(each.param))) + "_" +
                                    std::to_string(std::get<1>(each.param));
                         });

}  // namespace
}  // namespace ac::fs
