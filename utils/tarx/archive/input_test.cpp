#include "utils/tarx/archive/input.h"

#include <fcntl.h>

#include <deque>
#include <set>

#include "tests/support/random_tree.h"
#include "utils/tarx/archive/gnu_testing.h"

namespace ac::test {
namespace {

using tarx::Input;

std::string numbered_bytes(size_t size) {
    std::string bytes;
    for (size_t i = 0; bytes.size() < size; ++i) bytes.append(std::to_string(i)) += ' ';
    bytes.resize(size);
    return bytes;
}

// Peeks and skips at random, holding on to some of what it saw as a writer would.
void wander(Input& input, std::string_view bytes, Random& random) {
    struct Held {
        Input::Chunk chunk;
        std::string_view view;
        std::string_view expected;
    };
    constexpr size_t scales[] = {1, 600, 20'000, 200'000, Input::chunk_size};
    std::deque<Held> held;
    for (size_t position = 0; position < bytes.size();) {
        const std::string_view rest = bytes.substr(position);
        const size_t wanted = 1 + random.below(random.pick(scales));
        const std::string_view view = input.peek(wanted);
        ASSERT_GE(view.size(), std::min(wanted, rest.size()));
        ASSERT_TRUE(rest.starts_with(view));
        if (random.one_in(2)) held.push_back({input.chunk(), view, rest.substr(0, view.size())});
        if (!held.empty() && random.one_in(2)) held.pop_front();

        const size_t step = random.below(random.pick(scales) / 2 + 2);
        ASSERT_EQ(input.skip(step), step <= rest.size());
        position += std::min(step, rest.size());
        ASSERT_EQ(input.position(), position);
        for (const Held& one : held) ASSERT_TRUE(one.view == one.expected);
    }
    EXPECT_EQ(input.peek(1), "");
    EXPECT_TRUE(input.skip(0));
    EXPECT_FALSE(input.skip(1));
}

TEST(TarInput, GivesEveryByteAndKeepsWhatIsHeld) {
    const std::string whole = "before" + numbered_bytes(5 * Input::chunk_size);
    const std::string_view bytes = std::string_view(whole).substr(6);
    const MemoryFile file(whole);
    for (unsigned seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const size_t head = seed % 3 * 300;
        MemorySource source(bytes.substr(head), seed % 4 == 0 ? 4099 : SIZE_MAX);
        Input input(source, bytes.substr(0, head),
                    seed % 2 == 0 ? std::nullopt : std::optional(file.from(6)));
        wander(input, bytes, random);
    }
}

TEST(TarInput, ReusesChunksThatAreLetGo) {
    const std::string bytes(8 * Input::chunk_size, 'x');
    MemorySource source(bytes);
    Input input(source);
    std::set<const char*> chunks;
    for (Input::Chunk held; !input.peek(100'000).empty(); input.skip(100'000)) {
        held = input.chunk();
        chunks.insert(held.get());
    }
    EXPECT_EQ(chunks.size(), 2);
}

TEST(TarInput, DoesNotReadAgainOnceItHasEnough) {
    MemorySource source("abc");
    source.breaks = true;
    Input input(source);
    EXPECT_EQ(input.peek(2), "abc");
    EXPECT_TRUE(input.skip(3));
    EXPECT_THROW(input.peek(1), tarx::StreamError);
}

TEST(TarInput, ReadsPastTheHorizonOnlyWhatIsAskedFor) {
    MemorySource source("0123456789");
    Input input(source);
    input.read_ahead_to(4);
    EXPECT_EQ(input.peek(1), "0123");
    EXPECT_EQ(input.peek(6), "012345");
    EXPECT_TRUE(input.skip(8));
    EXPECT_EQ(source.rest, "89");
}

TEST(TarInput, ReportsAFileThatCannotBeRead) {
    const int directory = open("/", O_RDONLY | O_CLOEXEC);
    MemorySource unused("");
    Input input(unused, {}, tarx::Seekable{directory, 0, 100});
    EXPECT_THAT([&] { input.peek(1); }, testing::ThrowsMessage<tarx::StreamError>(
                                            testing::StrEq("Cannot read: Is a directory")));
    close(directory);
}

}  // namespace
}  // namespace ac::test
