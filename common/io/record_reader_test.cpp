#include "common/io/record_reader.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>

#include "common/io/descriptors.h"
#include "tests/support/temp_dir.h"

namespace ac {
namespace {

using testing::ElementsAre;

std::vector<std::string> records_of(const std::string& content, size_t limit) {
    const test::TempDir dir;
    dir.file("list", content);
    const UniqueFd file(open((dir / "list").c_str(), O_RDONLY));
    RecordReader reader(file.get(), '\n', limit);
    std::vector<std::string> records;
    do {
        while (const auto record = reader.next()) {
            records.push_back(std::string(record->bytes) + (record->cut ? "..." : ""));
            EXPECT_EQ(reader.number(), records.size());
        }
    } while (reader.refill());
    return records;
}

TEST(RecordReader, TheLastRecordNeedsNoDelimiter) {
    EXPECT_THAT(records_of("a\n\nbc", 9), ElementsAre("a", "", "bc"));
    EXPECT_THAT(records_of("a\n", 9), ElementsAre("a"));
    EXPECT_THAT(records_of("", 9), ElementsAre());
}

TEST(RecordReader, ALongRecordIsCutOnceHoweverLong) {
    const std::string huge(300'000, 'x');
    EXPECT_THAT(records_of("abc\nabcd\n" + huge + "\nz\n" + huge, 3),
                ElementsAre("abc", "abc...", "xxx...", "z", "xxx..."));
}

TEST(RecordReader, RecordsSurviveTheEdgesOfReads) {
    std::vector<std::string> records;
    std::string content;
    for (size_t n = 0; n < 3000; n++) content += records.emplace_back(n % 211, 'a' + n % 26) + "\n";
    EXPECT_EQ(records_of(content, 500), records);
}

TEST(RecordReader, HalfARecordWaitsForItsRest) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const UniqueFd from(ends[0]);
    const UniqueFd to(ends[1]);
    RecordReader reader(from.get(), '\n', 9);
    write_all(to.get(), "ab");
    ASSERT_TRUE(reader.refill());
    EXPECT_FALSE(reader.next());
    write_all(to.get(), "c\n");
    ASSERT_TRUE(reader.refill());
    EXPECT_EQ(reader.next()->bytes, "abc");
}

}  // namespace
}  // namespace ac
