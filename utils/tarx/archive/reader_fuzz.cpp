// For libFuzzer; scripts/fuzz runs it. Any bytes must give members that keep the promises of
// member.h, and the same ones from a pipe as from a file.
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "utils/tarx/archive/testing.h"

namespace ac::test {
namespace {

using namespace tarx;

void require(bool holds) {
    if (!holds) abort();
}

// Few mutations would get past the checksum, so it is mended wherever it ends in its usual blank.
void mend_checksums(std::string& archive) {
    for (size_t at = 0; at + block_size <= archive.size(); at += block_size) {
        auto* const block = reinterpret_cast<unsigned char*>(&archive[at]);
        char* const checksum = &archive[at + field::checksum.offset];
        if (checksum[field::checksum.size - 1] != ' ') continue;
        std::fill_n(checksum, field::checksum.size, ' ');
        snprintf(checksum, 7, "%06o", std::accumulate(block, block + block_size, 0U) & 0777777);
    }
}

void check(const Member& member) {
    require(before_nul(member.name) == member.name && before_nul(member.link) == member.link);
    require(member.mode <= 07777 && member.size <= INT64_MAX && member.stored <= INT64_MAX);
    require(member.modified.tv_nsec >= 0 && member.modified.tv_nsec < 1'000'000'000);
    require(member.sparse || member.extents.empty());
    require(member.sparse || member.exceeded != nullptr || member.kind != Kind::file ||
            member.size == member.stored);
    uint64_t start = 0;
    for (const auto& [offset, size] : member.extents) {
        require(offset + size <= INT64_MAX && (size == 0 || start + size <= member.stored));
        start += round_up(size);
    }
}

void fuzz(std::string archive) {
    mend_checksums(archive);
    // The last byte of a header has no meaning.
    const unsigned char options = archive.size() < block_size ? 0 : archive[block_size - 1];
    const auto option = [&](int bit) { return (options >> bit & 1) != 0; };
    const ReaderSettings settings{.ignore_zeros = option(0), .decoded = option(1)};
    const ListingSettings shown{3, option(2), !option(3), option(4), true, true, true};
    const auto visit = [&](Member& member, Reader& reader) {
        check(member);
        if (option(5)) reader.note_extracted();
    };

    MemorySource source(archive, option(6) ? 97 : SIZE_MAX);
    Input pipe(source);
    Transcript piped;
    piped.list(pipe, shown, settings, visit);

    const MemoryFile copy(archive);
    Input file(source, {}, copy.from());
    Transcript sought;
    sought.list(file, shown, settings, visit);
    require(piped.out == sought.out && piped.err == sought.err);
}

}  // namespace
}  // namespace ac::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    ac::test::fuzz({data, data + size});
    return 0;
}
