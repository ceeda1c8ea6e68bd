// What only FUSE can show: long names, inode number 0, NFSv4 ACLs, and which files are touched.
#include <arpa/inet.h>
#include <sys/xattr.h>

#include <algorithm>
#include <map>
#include <set>

#include "tests/lsx/fixture.h"
#include "tests/support/acl.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

class LsxOnFuse : public LsxTest {
  protected:
    void SetUp() override {
        REQUIRE_FUSE();
        REQUIRE_REFERENCE("ls");
    }

    void set_nfs4_acl(const std::string& name, const std::string& acl) const {
        dir.file(name, "");
        ASSERT_EQ(setxattr((dir / name).c_str(), "system.nfs4_acl", acl.data(), acl.size(), 0), 0);
    }
};
IN_EVERY_MODE(LsxOnFuse, false);

TEST_P(LsxOnFuse, ListsTheLongestNames) {
    const FuseMount mount(dir.path());
    const size_t longest = mount.max_name();
    for (size_t n = 0; n < 160; n++) {
        mount.backing().file(stored_long_name(std::to_string(n), longest - n % 3 * longest / 4),
                             "");
    }
    EXPECT_EQ(std::ranges::count(call({}).out, '\n'), 160);
    EXPECT_TRUE(like_gnu(command({"-U"})));
    EXPECT_TRUE(like_gnu(command({"-l", "-I??[0-9]*", "-I[2-9]*"})));
}

TEST_P(LsxOnFuse, TakesInodeNumberZeroAsGnuDoes) {
    const FuseMount mount(dir.path(), {.zero_inode = "zero*"});
    for (const char* name : {"a", "zero", "zero.d/f", "d/zero"}) dir.file(name, "");
    for (const Strings& arguments : {Strings{"-U"}, {"-Ri"}, {"-RIa"}, {"zero", "zero.d"}}) {
        EXPECT_TRUE(like_gnu(command(arguments)));
    }
}

TEST_P(LsxOnFuse, TouchesOnlyWhatGnuTouches) {
    for (const bool no_types : {false, true}) {
        if (no_types && emulated()) break;
        const FuseMount mount(dir.path(), {.no_types = no_types});
        const TempDir& tree = mount.backing();
        for (const char* name :
             {"t/a", "t/old~", "t/hung", "t/hung.d/f", "t/d/hung", "t/.dot", "t/big/f", "away"}) {
            tree.file(name, "");
        }
        tree.symlink("t/hung.link", "a");
        tree.symlink("t/link", "../away");
        for (int n = 0; n < 40; n++)
            tree.file("t/big/" + stored_long_name("hung" + std::to_string(n), 1000), "");

        std::vector<Strings> choices = {{"-lRB", "-Ihung*"}, {"-FRL", "--hide=hung*"}};
        if (!emulated()) {
            choices.insert(choices.end(), {{},
                                           {"-p"},
                                           {"-F"},
                                           {"-lF"},
                                           {"-Ra"},
                                           {"-iB"},
                                           {"-Z"},
                                           {"--color"},
                                           {"--group-directories-first"},
                                           {"-R", "--hyperlink", "-Ihung*"}});
        }
        for (const Strings& arguments : choices) {
            Command listing = command(arguments + Strings{"t"});
            listing.environment.emplace_back("TERM=xterm");
            const auto touched = [&](const std::string& program, Result& result) {
                listing.argv[0] = program;
                mount.take_requests();
                result = run(listing);
                std::set<std::string> requests;
                for (const std::string& request : mount.take_requests()) requests.insert(request);
                return requests;
            };
            Result ours;
            Result gnus;
            const auto allowed = touched(reference("ls"), gnus);
            const auto requests = touched(tool("lsx"), ours);
            Strings extra;
            std::ranges::set_difference(requests, allowed, std::back_inserter(extra));
            EXPECT_THAT(extra, testing::IsEmpty()) << testing::PrintToString(arguments);
            EXPECT_TRUE(requests.contains("opendir /t"));
            EXPECT_EQ(ours, gnus);
        }
    }
}

std::string xdr(size_t number) {
    const uint32_t word = htonl(static_cast<uint32_t>(number));
    return {reinterpret_cast<const char*>(&word), sizeof word};
}

std::string ace(const std::string& who, unsigned type = 0, unsigned flags = 0) {
    return xdr(type) + xdr(flags) + xdr(1) + xdr(who.size()) + who +
           std::string(-who.size() % 4, '\0');
}

TEST_P(LsxOnFuse, MarksAnNfs4AclThatSaysMoreThanTheMode) {
    const FuseMount mount(dir.path());
    const std::string owner = ace("OWNER@");
    const std::string classes = owner + ace("GROUP@", 0, 0x40) + ace("EVERYONE@");
    const std::string denials = ace("OWNER@", 1) + ace("GROUP@", 1);
    const std::map<std::string, std::string> acls = {
        {"-classes", xdr(3) + classes},
        {"-denials", xdr(5) + denials + classes},
        {"-empty", xdr(0)},
        {"-posix too", xdr(3) + classes},
        {"+audit", xdr(1) + ace("OWNER@", 2)},
        {"+inherited", xdr(1) + ace("OWNER@", 0, 0x80)},
        {"+long", xdr(6) + denials + ace("EVERYONE@", 1) + classes},
        {"+many", xdr(7) + classes},
        {"+near", xdr(1) + ace("EVERYONE!")},
        {"+twice", xdr(2) + owner + owner},
        {"+user", xdr(4) + classes + ace("bob@ex")}};
    std::string expected = "total 0\n";
    for (const auto& [name, acl] : acls) {
        set_nfs4_acl(name, acl);
        expected +=
            std::string("-rw-r--r--") + (name[0] == '+' ? '+' : ' ') + " 1 0  " + name + "\n";
    }
    ASSERT_EQ(setxattr((mount.backing() / "-posix too").c_str(), "system.posix_acl_access",
                       posix_acl, sizeof posix_acl, 0),
              0);
    EXPECT_EQ(call({"-go", "--time-style=+"}), (Result{0, expected, ""}));
    EXPECT_TRUE(like_gnu(command({"-l"})));

    for (const std::string& malformed :
         {std::string(), xdr(2) + owner, xdr(1) + owner.substr(0, 22),
          xdr(1) + owner.substr(0, 12) + xdr(~0U)}) {
        set_nfs4_acl("bad", malformed);
        EXPECT_TRUE(like_gnu(command({"-l", "bad"})));
    }
}

}  // namespace
}  // namespace ac::test
