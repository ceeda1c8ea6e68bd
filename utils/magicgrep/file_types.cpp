#include "utils/magicgrep/file_types.h"

namespace ac::magicgrep {
namespace {

using namespace std::string_view_literals;

struct FileType {
    std::string_view name;
    std::string_view bytes;  // ? stands for any byte
    uint64_t offset = 0;
};

// In the order of their names. A kind with several signatures has a row for each.
constexpr FileType types[] = {
    {"7z", "7z\xbc\xaf\x27\x1c"},
    {"ar", "!<arch>\n"},
    {"bzip2", "BZh"},
    {"deb", "!<arch>\ndebian-binary"},
    {"elf", "\177ELF"},
    {"flac", "fLaC"},
    {"gif", "GIF87a"},
    {"gif", "GIF89a"},
    {"gzip", "\x1f\x8b"},
    {"iso", "CD001", 32769},
    {"jpeg", "\xff\xd8\xff"},
    {"lz4", "\x04\x22\x4d\x18"},
    {"mp4", "ftyp", 4},
    {"ogg", "OggS"},
    {"pdf", "%PDF-"},
    {"png", "\x89PNG\r\n\x1a\n"},
    {"rpm", "\xed\xab\xee\xdb"},
    {"script", "#!"},
    {"sqlite", "SQLite format 3\0"sv},
    {"tar", "ustar\0"sv, 257},
    {"tar", "ustar  \0"sv, 257},
    {"tiff", "II*\0"sv},
    {"tiff", "MM\0*"sv},
    {"wasm", "\0asm"sv},
    {"wav", "RIFF????WAVE"},
    {"webp", "RIFF????WEBP"},
    {"xz", "\3757zXZ\0"sv},
    {"zip", "PK\3\4"},
    {"zip", "PK\5\6"},
    {"zip", "PK\7\10"},
    {"zstd", "\x28\xb5\x2f\xfd"},
};

}  // namespace

bool add_signatures(std::string_view type, std::vector<Signature>& signatures) {
    const size_t before = signatures.size();
    for (const FileType& known : types) {
        if (known.name != type) continue;
        std::string mask;
        for (const char byte : known.bytes) mask.push_back(byte == '?' ? '\0' : '\xff');
        signatures.push_back({known.offset, std::string(known.bytes), mask});
    }
    return signatures.size() > before;
}

std::string type_names() {
    std::string names;
    std::string_view last;
    for (const FileType& known : types) {
        if (known.name != last) names.append(last.empty() ? "" : ", ").append(known.name);
        last = known.name;
    }
    return names;
}

}  // namespace ac::magicgrep
