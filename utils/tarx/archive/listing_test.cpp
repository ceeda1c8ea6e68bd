#include "utils/tarx/archive/listing.h"

#include <sys/stat.h>

#include "utils/tarx/archive/gnu_testing.h"

namespace ac::test {
namespace {

using namespace std::string_literals;

TEST(TarListing, ShowsEveryTypeAsGnuDoes) {
    TarBuilder archive;
    for (const char type : "01234567ADMNSV\1\xe9"s + '\0') {
        for (const char* name : {"a b\n\\\xe9", "slash/"}) {
            archive.add({.name = name,
                         .type = type,
                         .data = tar_header({.name = "inside"}),
                         .link = "tar\tget",
                         .device_major = 8,
                         .device_minor = 300,
                         .patches = {{369, tar_number(77)}}});
        }
    }
    expect_as_gnu(archive.finish());
    expect_as_gnu(archive.finish(), names_only);
}

TEST(TarListing, WidensItsColumnsAsGnuDoes) {
    TarBuilder archive;
    archive.file("plain", "", 07777).file("plain", "", 07000);
    archive.add({.name = "owner", .uid = 1234567, .user = std::string(20, 'u'), .group = "g"});
    archive.add({.name = "fraction", .pax = {{"mtime", "1.5"}}});
    for (const int64_t time : {-1L, -62135596900L, -(1L << 37), 1L << 40, 1L << 56, INT64_MIN}) {
        archive.add({.name = "time", .time = time}).file("plain");
    }
    expect_as_gnu(archive.finish());
    expect_as_gnu(archive.finish(), {.verbosity = 2, .numeric_owner = true, .utc = true});
}

TEST(TarListing, FollowsTheTimeZoneUnlessAskedForUtc) {
    const std::string archive = TarBuilder().file("f").finish();
    const auto use_zone = [](const char* zone) {
        setenv("TZ", zone, 1);
        tzset();
    };
    use_zone("CET-1");
    EXPECT_EQ(listed(archive, {.verbosity = 2}).out,
              "-rw-r--r-- 0/0               0 2020-02-03 05:05 f\n");
    EXPECT_EQ(listed(archive, {.verbosity = 2, .utc = true}).out,
              "-rw-r--r-- 0/0               0 2020-02-03 04:05 f\n");
    use_zone("UTC0");
}

TEST(TarListing, ShowsAttributesAsGnuDoes) {
    const PaxRecords records{{"SCHILY.xattr.user.a%3Db", "v\0w"s},
                             {"SCHILY.xattr.security.empty", ""},
                             {"SCHILY.acl.access", "user::rw-\nuser:u:r--:12\n"},
                             {"SCHILY.acl.access", ""},
                             {"SCHILY.acl.default", "user::rwx,other::---,,lost"},
                             {"RHT.security.selinux", "context"}};
    TarBuilder archive;
    archive.add({.name = "several", .pax = {records[0], records[2], records[4], records[5]}});
    for (const auto& record : records) archive.add({.name = "one", .pax = {record}});
    for (unsigned bits = 0; bits < 16; ++bits) {
        expect_as_gnu(archive.finish(), {.verbosity = 2 + (bits & 1),
                                         .utc = true,
                                         .xattrs = (bits & 2) != 0,
                                         .acls = (bits & 4) != 0,
                                         .selinux = (bits & 8) != 0});
    }
}

TEST(TarListing, ShowsAPaxLabelAsGnuDoes) {
    const TarEntry pax{.name = "pax", .pax = {{"uid", "1"}}};
    const TarBuilder labelled = TarBuilder().global({{"GNU.volume.label", "label"}}).file("f");
    expect_as_gnu(TarBuilder(labelled).add(pax).add(pax).finish());
    expect_as_gnu(TarBuilder(labelled).add({.name = "v", .type = 'V'}).add(pax).finish());
}

TEST(TarListing, ShowsACreatedDirectoryAsGnuDoes) {
    const std::string archive =
        TarBuilder().add({.name = "a\n/f", .user = std::string(20, 'u')}).finish();
    const TempDir dir;
    const Result gnu =
        run({.argv = {"tar", "-xvvf-", "-C", dir.path()}, .input = archive, .prepare = [] {
                 umask(022);
             }});
    tarx::Listing listing({.verbosity = 2, .utc = true}, {});
    std::string out;
    listing.append(out, members_of(archive).at(0), "a\n/f");
    listing.append_created_directory(out, 0755, "a\n");
    EXPECT_EQ(out, gnu.out);
}

}  // namespace
}  // namespace ac::test
