// --type: each kind's variants, and the formats that start like one and are not.
#include <map>

#include "tests/magicgrep/fixture.h"

namespace ac::test {
namespace {

using namespace std::string_literals;

class Types : public MagicgrepTest {};
IN_EVERY_MODE(Types, true);

std::string tar_with(const Strings& options) {
    return run({.argv = Strings{"tar", "-cC/etc"} + options + Strings{"passwd"}}).out;
}

std::string zip_starting(const std::string& name, const std::string& rest = "") {
    return "PK\3\4" + std::string(22, '\0') + static_cast<char>(name.size()) + "\0\0\0"s + name +
           rest;
}

std::string brand(const std::string& name) { return "\0\0\0\x10"s + "ftyp" + name + "\0\0\0\0"s; }

// By kind. Those of no kind come under "".
std::map<std::string, Strings> samples() {
    const std::string skippable = "P*M\x18\4\0\0\0size"s;
    const std::string long_skippable = "^*M\x18\0\x20\0\0"s + std::string(8192, 'x');
    const std::string id3 = "ID3\3\0\0\0\0\1\2"s + std::string(130, '\0');
    return {
        {"7z", {"7z\xbc\xaf'\x1c"}},
        {"ar", {"!<arch>\n", "!<arch>\ndebian.o/       0   ", "!<thin>\n"}},
        {"bzip2", {"BZh91AY&SY", "BZh1\x17rE8P\x90"}},
        {"deb", {"!<arch>\ndebian-binary   ", "!<arch>\ndebian-split    "}},
        {"elf", {read_file("/bin/sh").substr(0, 64)}},
        {"flac", {"fLaC\0\0"s, id3 + "fLaC"}},
        {"gif", {"GIF87a", "GIF89a"}},
        {"gzip", {run({.argv = {"gzip"}}).out}},
        {"iso", {std::string(32768, '\0') + "\1CD001"}},
        {"jpeg", {"\xff\xd8\xff\xe0", "\xff\xd8\xff\xdb"}},
        {"lz4", {"\x04\"M\x18", "\x02!L\x18", skippable + "\x04\"M\x18"}},
        {"mp4", {brand("isom"), brand("iso6"), brand("mp42"), brand("dash"), brand("MSNV")}},
        {"ogg", {"OggS"}},
        {"pdf", {"%PDF-1.7", "\xef\xbb\xbf%PDF-1.4", "\n%PDF-1.4", " \r\n\r\n%PDF-1.4"}},
        {"png", {"\x89\x50\x4e\x47\x0d\x0a\x1a\x0a"}},
        {"rpm", {"\xed\xab\xee\xdb"}},
        {"script", {"#!/bin/sh\n", "#!", "#!perl"}},
        {"sqlite", {"SQLite format 3\0\x10"s}},
        {"tar",
         {tar_with({"-Hgnu"}), tar_with({"-Hposix"}), tar_with({"-Hv7"}), tar_with({"-Vlabel"})}},
        {"tiff", {"MM\0*"s, "II*\0\10\0\0\0"s, "II+\0\10\0"s, "MM\0+\0\10"s}},
        {"wasm", {"\x00\x61\x73\x6d\x01"s}},
        {"wav", {"RIFF\x24\0\0\0WAVEfmt "s, "RIFX\0\0\0\x24WAVE"s, "RF64\xff\xff\xff\xffWAVE"}},
        {"webp", {"RIFF\xff\1\0\0WEBPVP8 "s}},
        {"xz", {"\xfd\x37\x7a\x58\x5a\x00"s}},
        {"zip",
         {"PK\5\6", zip_starting("a"), zip_starting("META-INF/"), zip_starting("mimetype", "text"),
          "PK\7\10" + zip_starting("a"), "PK00" + zip_starting("a")}},
        {"zstd",
         {"(\xb5/\xfd", "'\xb5/\xfd", skippable + "(\xb5/\xfd",
          long_skippable + skippable + "(\xb5/\xfd"}},
        {"",
         {brand("heic"), brand("avif"), brand("qt  "), brand("3gp4"), brand("M4A "), brand("crx "),
          "II*\0\x10\0\0\0CR\2\0"s, "#![allow(unused)]\n", "#!AMR\n", "RIFF\0\0\0\0AVI "s,
          zip_starting("mimetype", "application/epub+zip"), zip_starting("[Content_Types].xml"),
          zip_starting("META-INF/", "\xfe\xca"), id3 + "\xff\xfb\x90", skippable,
          "Files start with %PDF-\n", std::string(10240, '\0'), std::string(1024, '0'),
          std::string(257, 'x') + "ustar\0"s + std::string(300, 'x')}}};
}

TEST_P(Types, EachFindsItsOwnVariantsAndNoOtherFormat) {
    std::string list;
    std::map<std::string, std::string> names;
    for (const auto& [type, contents] : samples()) {
        for (size_t n = 0; n < contents.size(); n++) {
            const std::string name = type + "_" + std::to_string(n);
            dir.file(name, contents[n]);
            list += name + "\n";
            names[type] += name + "\n";
        }
    }
    Strings all = {"-v", "--interpreter=sh", "--magic=none", "--offset=100000"};
    for (const auto& [type, own] : names) {
        if (type.empty()) continue;
        EXPECT_EQ(call({"--type", type}, list), (Result{0, own, ""}));
        all.push_back("--type=" + type);
    }
    EXPECT_EQ(call(all, list), (Result{0, names[""], ""}));
    // A kind's exceptions are its own.
    EXPECT_EQ(call({"--type=ar", "--magic=!<"}, list).out, names["ar"] + names["deb"]);
}

}  // namespace
}  // namespace ac::test
