#include "utils/tarx/archive/bounds.h"
#include "utils/tarx/archive/gnu_testing.h"

namespace ac::test {
namespace {

using namespace std::string_literals;

TEST(TarPax, ReadsRecordsAsGnuDoes) {
    TarBuilder archive;
    for (const std::string& text : Strings{"",
                                           "x",
                                           "1",
                                           "0",
                                           "9 path=a\n",
                                           "9path=ab\n",
                                           "9 pathab\n",
                                           "8 path=a\n",
                                           " 10 path=a\n",
                                           " 11 path=a\n",
                                           "12   path=a\n",
                                           "9\tpath=a\n",
                                           "9 path=a\n\0junk"s,
                                           "9 path=a\njunk",
                                           "9 path=a\n  ",
                                           "0 path=a\n",
                                           "-9 path=a\n",
                                           "5 =a\n",
                                           "3 \n9 path=a\n",
                                           "11 pa\0th=a\n"s,
                                           "12 path=a=\n\n"}) {
        archive.blocks(raw_extension(text)).file("f");
    }
    expect_as_gnu(archive.finish());
}

TEST(TarPax, ReportsALengthPastTheHeader) {
    for (const std::string length : {"11", "99999999999999999999999"}) {
        EXPECT_EQ(
            listed(TarBuilder().blocks(raw_extension(length + " path=a\n")).file("f").finish()),
            (Result{2, "f\n", "Extended header length " + length + " is out of range\n"}));
    }
}

TEST(TarPax, ReadsValuesAsGnuDoes) {
    TarBuilder archive;
    const auto add = [&](const Strings& keys, const Strings& values) {
        for (const auto& key : keys) {
            for (const auto& value : values) {
                archive.add(
                    {.name = "f", .type = '2', .link = "l", .user = "u", .pax = {{key, value}}});
            }
        }
    };
    add({"path", "linkpath", "uname", "gname", "GNU.sparse.name"}, {"", "a\0b"s, "a/", "\xe9"});
    add({"uid", "gid"}, {"", "x", "-1", "-0", "+1", " 1", "1x", "4294967295", "4294967296"});
    add({"size"}, {"", "-1", "9223372036854775808"});
    add({"mtime"},
        {"", "1.", ".5", "-1.5", "-0.5", "-60.5", "1.1234567899", "-1.1234567891", "-1.9999999999",
         "1.5x", "1e3", "99999999999999999999", "9223372036854775807.5", "-9223372036854775808.5"});
    add({"atime", "ctime", "comment", "charset", "hdrcharset", "SCHILY.dev", "SCHILY.xattr",
         "LIBARCHIVE.xattr.a", "GNU.dumpdir", "GNU.volume.size", "GNU.volume.filename",
         "GNU.sparse.major", "GNU.sparse.numblocks"},
        {"x"});
    expect_as_gnu(archive.finish());
}

TEST(TarPax, HeadersOverrideEachOtherAsInGnu) {
    const auto path = [](const char* name, char type = 'x') {
        return raw_extension(pax_text({{"path", name}}), type);
    };
    TarBuilder archive;
    archive.global({{"uid", "5"}, {"uid", "6"}, {"uname", "g"}, {"unknown", ""}}).file("f");
    archive.add({.name = "f", .pax = {{"uid", "7"}, {"uid", "8"}, {"uname", ""}}});
    archive.blocks(path("kept")).global({{"mtime", "1000000000"}}).file("f");
    archive.global({}).blocks(path("lost") + raw_extension("")).file("f");
    archive.blocks(path("pax") + raw_extension("long", 'L')).file("f");
    archive.blocks(path("solaris", 'X')).add({.name = "f", .format = TarFormat::v7});
    archive.add({.name = "f", .pax = {{"GNU.sparse.name", "sparse"}, {"path", "p"}}});
    archive.add({.name = "f", .data = "abc", .size = 0, .pax = {{"size", "3"}}});
    expect_as_gnu(archive.file("last").finish());
}

TEST(TarPax, OnlyTheHeaderBlockNamesAnOwner) {
    const auto members = members_of(
        TarBuilder()
            .add({.name = "f", .user = "u", .group = "g", .pax = {{"uid", "7"}, {"gname", "pax"}}})
            .finish());
    EXPECT_EQ(members.at(0).uid, 7);
    EXPECT_EQ(members.at(0).user, "");
    EXPECT_EQ(members.at(0).group, "g");
}

TEST(TarPax, KeepsAttributesForOneMember) {
    const auto members = members_of(TarBuilder()
                                        .add({.name = "f",
                                              .pax = {{"SCHILY.xattr.user.%3D%25%41", "a\0\n"s},
                                                      {"SCHILY.acl.access", "user::r--\n"},
                                                      {"RHT.security.selinux", "context"},
                                                      {"atime", "-1.25"}}})
                                        .file("plain")
                                        .finish());
    using testing::FieldsAre;
    EXPECT_THAT(members.at(0).attributes, testing::ElementsAre(FieldsAre("user.=%%41", "a\0\n"s)));
    EXPECT_EQ(members.at(0).access_acl, "user::r--\n");
    EXPECT_EQ(members.at(0).security_context, "context");
    EXPECT_THAT(members.at(0).accessed, testing::Optional(FieldsAre(-2, 750'000'000)));
    const tarx::Member& plain = members.at(1);
    EXPECT_TRUE(plain.attributes.empty());
    EXPECT_FALSE(plain.access_acl || plain.security_context || plain.accessed);
}

TEST(TarPax, RefusesTooManyAttributes) {
    const PaxRecords many(tarx::attribute_limit.max + 1, {"SCHILY.xattr.a", ""});
    EXPECT_EQ(listed(TarBuilder().add({.name = "f", .pax = many}).finish()),
              (Result{2, "", "f: Extended header exceeds the limit of 16384 attributes\n"}));
}

TEST(TarPax, EscapesTheArchivesTextInMessages) {
    EXPECT_EQ(
        listed(TarBuilder().add({.name = "f", .pax = {{"\033c", ""}, {"uid", "\n"}}}).finish()).err,
        "Ignoring unknown extended header keyword '\\033c'\n"
        "Malformed extended header: invalid uid=\\n\n");
}

}  // namespace
}  // namespace ac::test
