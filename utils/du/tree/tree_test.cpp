#include "utils/du/tree/tree.h"

#include <gtest/gtest.h>
#include <malloc.h>

#include "common/io/diagnostics.h"

namespace ac::du {
namespace {

NodeId add_directory(Tree& tree, std::string_view name) {
    return tree.add(
        {.name = name, .type = FileType::directory, .apparent_size = 9, .disk_size = 1});
}

NodeId add_link(Tree& tree, std::string_view name, uint64_t dev = 1) {
    return tree.add({.name = name, .disk_size = 100, .dev = dev, .ino = 7, .hard_link = true});
}

// top/a/link and top/b/link are one file.
struct TwoLinks {
    explicit TwoLinks(bool count_links = false) : tree(count_links) {
        add_directory(tree, "top");
        a = add_directory(tree, "a");
        add_link(tree, "link");
        tree.close();
        b = add_directory(tree, "b");
        add_link(tree, "link");
        tree.close();
        tree.close();
    }

    uint64_t size(NodeId id) const { return tree.totals(id).disk_size; }

    Tree tree;
    NodeId a, b;
};

TEST(Tree, ChargesTheFirstLink) {
    const TwoLinks links;
    EXPECT_EQ(links.size(links.a), 101);
    EXPECT_EQ(links.size(links.b), 1);
    EXPECT_EQ(links.tree.totals(Tree::root), (Totals{.disk_size = 103, .inodes = 4}));
    EXPECT_EQ(links.tree.path(links.tree.first_child(links.b)), "top/b/link");
    EXPECT_EQ(TwoLinks(true).size(Tree::root), 203);
}

TEST(Tree, ChargesAnotherLinkWhenTheFirstIsRemoved) {
    TwoLinks links;
    links.tree.remove(std::array{links.tree.first_child(links.a), links.a});
    links.tree.recount();
    EXPECT_EQ(links.size(links.b), 101);
    EXPECT_EQ(links.size(Tree::root), 102);
    EXPECT_EQ(links.tree.size(), 3);
}

TEST(Tree, ChargesALinkOnceAfterARescan) {
    TwoLinks links;
    Tree& tree = links.tree;
    for (int round = 0; round < 20; round++) {
        tree.reopen(links.b, tree.entry(links.b));
        add_link(tree, "same");
        add_link(tree, "elsewhere", 2);
        tree.close();
        tree.recount();
        EXPECT_EQ(links.size(Tree::root), 203);
        EXPECT_EQ(tree.path(tree.first_child(links.b)), "top/b/same");
    }
    EXPECT_EQ(tree.id_limit(), 6);
}

TEST(Tree, HasTotalsWhileItIsFilled) {
    Tree tree;
    add_directory(tree, "top");
    add_directory(tree, "a");
    tree.add({.name = "file", .apparent_size = 5, .disk_size = 10, .mtime = 3});
    tree.add({.name = "out", .disk_size = 99, .excluded = Excluded::other_file_system});
    tree.set_read_error();
    tree.update_open_totals();
    const Totals expected = {12, 5, 3, 3, true};
    EXPECT_EQ(tree.totals(Tree::root), expected);
    tree.close();
    tree.close();
    EXPECT_EQ(tree.totals(Tree::root), expected);
    tree.recount();
    EXPECT_EQ(tree.totals(Tree::root), expected);
}

TEST(Tree, TakesAnyDepth) {
    constexpr uint32_t depth = 100'000;
    Tree tree;
    for (uint32_t level = 0; level < depth; level++) add_directory(tree, "d");
    while (tree.open_count() > 0) tree.close();
    tree.recount();
    EXPECT_EQ(tree.totals(Tree::root).inodes, depth);
    EXPECT_EQ(tree.path(depth - 1).size(), 2 * depth - 1);
    tree.remove(std::array{tree.first_child(Tree::root)});
    EXPECT_EQ(tree.size(), 1);
}

TEST(Tree, RefusesNamesThatItCannotHold) {
    Tree tree;
    EXPECT_THROW(tree.add({.name = std::string_view("a\0b", 3)}), Error);
    EXPECT_THROW(tree.add({.name = std::string(NamePool::block_bytes, 'a')}), Error);
    EXPECT_TRUE(tree.empty());
}

TEST(Tree, TakesUnder80BytesAnEntryAndItsName) {
    const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    const size_t before = allocated();
    Tree tree;
    add_directory(tree, "root");
    while (tree.size() < 100'000) {
        add_directory(tree, "name");
        for (int file = 0; file < 9; file++) tree.add({.name = "name"});
        tree.close();
    }
    EXPECT_LT(allocated() - before, tree.size() * (80 + 4));
}

}  // namespace
}  // namespace ac::du
