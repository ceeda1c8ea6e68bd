#include "utils/tarx/extract/spill_map.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <filesystem>

#include "tests/support/sandbox.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using tarx::SpillMap;

constexpr size_t small_map_bytes = 64 * 1024;
constexpr int no_directory = -1;

// Puts 20,000 keys, then changes and empties some. Returns whether each has its last value.
bool keeps_everything(SpillMap& map) {
    const auto value = [](int key, int round) {
        return round == 1 && key % 6 == 0
                   ? ""
                   : std::string(key % 90, '\0') + static_cast<char>('a' + round);
    };
    constexpr int count = 20'000;
    for (int key = 0; key < count; key++) map.put(std::to_string(key), value(key, 0));
    for (int key = 0; key < count; key += 3) map.put(std::to_string(key), value(key, 1));
    for (int key = 0; key < count; key++) {
        if (map.get(std::to_string(key)) != value(key, key % 3 == 0 ? 1 : 0)) return false;
    }
    return map.get("absent").empty();
}

TEST(SpillMap, KeepsTheLastValuesWithinItsMemory) {
    SpillMap map(small_map_bytes, no_directory);
    EXPECT_TRUE(keeps_everything(map));
    EXPECT_LE(map.bytes_in_memory(), small_map_bytes);
}

TEST(SpillMap, TakesTheSpareDirectoryAndLeavesNothingInIt) {
    const TempDir spare(memory_directory());
    const auto attempt = [&] {
        setenv("TMPDIR", "/absent", 1);
        const int fd = open(spare.path().c_str(), O_PATH);
        SpillMap map(small_map_bytes, fd);
        _exit(keeps_everything(map) && map.bytes_in_memory() <= small_map_bytes ? 0 : 1);
    };
    EXPECT_EXIT(attempt(), testing::ExitedWithCode(0), "");
    EXPECT_TRUE(std::filesystem::is_empty(spare.path()));
}

TEST(SpillMap, LosesNothingWithoutRoomForItsFile) {
    const auto attempt = [](bool has_file) {
        if (!has_file) setenv("TMPDIR", "/absent", 1);
        set_limit(RLIMIT_FSIZE, 500'000);
        SpillMap map(small_map_bytes, no_directory);
        _exit(keeps_everything(map) && map.bytes_in_memory() > small_map_bytes ? 0 : 1);
    };
    EXPECT_EXIT(attempt(false), testing::ExitedWithCode(0), "");
    EXPECT_EXIT(attempt(true), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ac::test
