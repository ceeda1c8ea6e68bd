#include "utils/tarx/extract/created_links.h"

#include <gtest/gtest.h>

namespace ac::test {
namespace {

class CreatedLinks : public testing::Test {
  protected:
    static tarx::LinkPath at(const std::string& path, uint64_t mount = 1) {
        return {"/tärget/" + path, path.size(), mount};
    }

    const int no_spare = -1;
    tarx::CreatedLinks links{no_spare};
};

TEST_F(CreatedLinks, AnOldLinkWithTheSameTextIsAnotherFile) {
    links.add(at("chroot/var/run"), "/run");
    EXPECT_TRUE(links.may_have(at("chroot/var/run"), "/run"));
    EXPECT_FALSE(links.may_have(at("var/run"), "/run"));
}

TEST_F(CreatedLinks, KnowsALinkByEveryPathThatItMayHave) {
    links.add(at("d/kit"), "../out");
    for (const tarx::LinkPath& path : {at("D/KIT"), at("d/\u212ait"), at("d./kit"), at("D~1/kit"),
                                       at("bound/kit", 2), at("bound/kit", 0)}) {
        EXPECT_TRUE(links.may_have(path, "../out")) << path.absolute;
        EXPECT_FALSE(links.may_have(path, "../other")) << path.absolute;
    }
    links.add(at("\u212aey"), "/");
    EXPECT_TRUE(links.may_have(at("key"), "/"));
}

TEST_F(CreatedLinks, OneOfUnknownTextMayHaveAny) {
    links.add(at("twin"), "");
    EXPECT_TRUE(links.may_have(at("TWIN"), "../out"));
    EXPECT_FALSE(links.may_have(at("other"), "../out"));
}

}  // namespace
}  // namespace ac::test
