#include "common/magic/file_types.h"

#include <algorithm>
#include <map>

namespace ac::magic {
namespace {

using namespace std::string_literals;

// Bytes at a place, of which only the bits in MASK count.
struct Field {
    size_t at = 0;
    std::string bytes;
    char mask = '\xff';
};

using Signatures = std::vector<Signature>;

// The fields come in the order of their places, but a later one may replace a part of an earlier.
Signature all_of(const std::vector<Field>& fields) {
    Signature made = {.offset = fields.front().at};
    for (const Field& field : fields) {
        const size_t at = field.at - made.offset;
        const size_t size = field.bytes.size();
        made.bytes.resize(std::max(made.bytes.size(), at + size));
        made.mask.resize(made.bytes.size());
        made.bytes.replace(at, size, field.bytes);
        made.mask.replace(at, size, size, field.mask);
    }
    return made;
}

Signatures starting(const std::vector<std::string>& starts) {
    Signatures made;
    for (const std::string& start : starts) made.push_back({.bytes = start});
    return made;
}

Signatures except(const std::string& start, const Signatures& neighbours) {
    Signature made = {.bytes = start};
    made.exceptions.assign(neighbours.begin(), neighbours.end());
    return {made};
}

Signatures operator+(Signatures head, const Signatures& tail) {
    head.insert(head.end(), tail.begin(), tail.end());
    return head;
}

Signatures wrapped_or_not(const std::string& start) {
    Signature wrapped = {.bytes = start};
    wrapped.wrapped = true;
    return {{.bytes = start}, wrapped};
}

// HEIF, AVIF, QuickTime, 3GP, M4A and camera formats have the same first box, with other brands.
Signatures mp4() {
    Signatures made;
    for (const char* brand : {"iso",  "mp41", "mp42", "mp71", "avc1", "dash", "isml", "mmp4",
                              "mobi", "dby1", "bbxm", "niko", "ARRI", "F4A",  "F4B",  "F4P",
                              "F4V",  "M4B",  "M4P",  "MSNV", "NDAS", "NDS",  "NDX",  "XAVC"}) {
        made.push_back(all_of({{4, "ftyp"s + brand}}));
    }
    return made;
}

// Generators leave a byte-order mark or blank lines before the header.
Signatures pdf() {
    constexpr size_t max_blanks = 16;
    Signatures made = starting({"%PDF-", "\xef\xbb\xbf%PDF-"});
    for (size_t blanks = 1; blanks <= max_blanks; blanks++) {
        made.push_back(all_of({{0, std::string(blanks, '\0'), '\xd0'}, {blanks, "%PDF-"}}));
    }
    return made;
}

// The first format has no magic, nor has GNU's volume label. They are known by their numbers, which
// are octal digits, spaces and NULs, and by the zeros where later formats have more fields.
Signatures tar() {
    const auto octal = [](size_t at, size_t size) {
        return Field{at, std::string(size, '\0'), '\xc8'};
    };
    const Field checksum_start = {148, "   ", '\xe8'};
    const Field checksum_digits = {151, "000", '\xf8'};
    return {all_of({octal(148, 8), {257, "ustar\0"s}}),
            all_of({octal(148, 8), {257, "ustar  \0"s}}),
            all_of({octal(100, 56),
                    checksum_start,
                    checksum_digits,
                    {257, std::string(8, '\0')},
                    {504, std::string(8, '\0')}})};
}

// Documents, books and the archives of Java and Android are known by their first member.
Signatures zip() {
    const std::string member = "PK\3\4";
    Signatures neighbours;
    for (const char* type : {"application/vnd.", "application/epub+zip"}) {
        neighbours.push_back(all_of({{0, member}, {26, "\10\0\0\0mimetype"s + type}}));
    }
    for (const char* name :
         {"[Content_Types].xml", "_rels/.rels", "docProps/", "customXml/", "word/", "xl/", "ppt/",
          "AndroidManifest.xml", "META-INF/\xfe\xca", "META-INF/MANIFEST.MF\xfe\xca"}) {
        neighbours.push_back(all_of({{0, member}, {30, name}}));
    }
    return except(member, neighbours) + starting({"PK\5\6", "PK\7\10" + member, "PK00" + member});
}

// The versions before 0.8 have lower numbers in the first byte.
Signatures zstd() {
    return wrapped_or_not("\x28\xb5\x2f\xfd") +
           Signatures{all_of({{0, "\x24\xb5\x2f\xfd"}, {0, {'\x24'}, '\xfc'}}),
                      all_of({{0, "\x22\xb5\x2f\xfd"}, {0, {'\x22'}, '\xfe'}})};
}

Signatures riff(const std::vector<std::string>& containers, const std::string& form) {
    Signatures made;
    for (const std::string& start : containers) made.push_back(all_of({{0, start}, {8, form}}));
    return made;
}

// Functions, so that a run makes only the kinds that it asks for.
const std::map<std::string_view, Signatures (*)()>& types() {
    static const std::map<std::string_view, Signatures (*)()> table = {
        {"7z", [] { return starting({"7z\xbc\xaf\x27\x1c"}); }},
        {"ar",
         [] {
             return except("!<arch>\n",
                           starting({"!<arch>\ndebian-binary", "!<arch>\ndebian-split"})) +
                    starting({"!<thin>\n"});
         }},
        {"bzip2", [] { return Signatures{all_of({{0, "BZh"}, {3, "0", '\xf0'}})}; }},
        {"deb", [] { return starting({"!<arch>\ndebian-binary", "!<arch>\ndebian-split"}); }},
        {"elf", [] { return starting({"\177ELF"}); }},
        {"flac", [] { return wrapped_or_not("fLaC"); }},
        {"gif", [] { return starting({"GIF87a", "GIF89a"}); }},
        {"gzip", [] { return starting({"\x1f\x8b"}); }},
        {"iso", [] { return Signatures{all_of({{32769, "CD001"}})}; }},
        {"jpeg", [] { return starting({"\xff\xd8\xff"}); }},
        {"lz4",
         [] {
             return wrapped_or_not("\x04\x22\x4d\x18") +
                    starting({"\x02\x21\x4c\x18", "\x03\x21\x4c\x18"});
         }},
        {"mp4", mp4},
        {"ogg", [] { return starting({"OggS"}); }},
        {"pdf", pdf},
        {"png", [] { return starting({"\x89PNG\r\n\x1a\n"}); }},
        {"rpm", [] { return starting({"\xed\xab\xee\xdb"}); }},
        // Not a Rust attribute, AMR audio or a batch of news.
        {"script", [] { return except("#!", starting({"#![", "#!AMR", "#! rnews"})); }},
        {"sqlite", [] { return starting({"SQLite format 3\0"s}); }},
        {"tar", tar},
        // Not Canon's raw images.
        {"tiff",
         [] {
             return except("II*\0"s, starting({"II*\0\x10\0\0\0CR"s})) +
                    starting({"MM\0*"s, "II+\0"s, "MM\0+"s});
         }},
        {"wasm", [] { return starting({"\0asm"s}); }},
        {"wav", [] { return riff({"RIFF", "RIFX", "RF64"}, "WAVE"); }},
        {"webp", [] { return riff({"RIFF"}, "WEBP"); }},
        {"xz", [] { return starting({"\3757zXZ\0"s}); }},
        {"zip", zip},
        {"zstd", zstd},
    };
    return table;
}

}  // namespace

bool add_signatures(std::string_view type, std::vector<Signature>& signatures) {
    const auto known = types().find(type);
    if (known == types().end()) return false;
    signatures = std::move(signatures) + known->second();
    return true;
}

std::vector<Signature> all_signatures() {
    Signatures all;
    for (const auto& [name, make] : types()) {
        for (Signature& signature : make()) all.emplace_back(std::move(signature)).type = name;
    }
    return all;
}

std::string type_names() {
    std::string names;
    for (const auto& [name, make] : types()) names.append(names.empty() ? "" : ", ").append(name);
    return names;
}

}  // namespace ac::magic
