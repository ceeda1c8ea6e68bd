#include "utils/lsx/directory_sizes.h"

#include "common/fs/amounts.h"
#include "common/fs/inode_set.h"
#include "utils/lsx/paths.h"

namespace ac::lsx {

DirectorySizes::DirectorySizes(Engine& engine, Printer& printer)
    : walk_(engine, {.follow = Follow::operands,
                     .order = fs::Order::by_inode,
                     .filter = fs::totals_of_files(1)}),
      printer_(printer) {}

void DirectorySizes::fill_in(std::span<File* const> directories, const std::string& path) {
    std::vector<std::string> paths;
    for (const File* directory : directories)
        paths.push_back(path_in_message(path, directory->name));
    const std::vector<std::string_view> operands(paths.begin(), paths.end());
    walk_.start(operands);

    fs::InodeSet linked;
    size_t started = 0;
    while (const fs::Visit* visit = walk_.next()) {
        const auto complain = [&](const std::string& what, int error) {
            printer_.complain(with_cause(what + quote_name(visit->path), error), exit_minor);
        };
        if (visit->event != fs::Event::post && visit->depth == 0) {
            directories[started]->size = directories[started]->blocks = 0;
            started++;
            linked = {};
        }
        File& total = *directories[started - 1];
        const fs::Entry& entry = *visit->entry;
        if (visit->event == fs::Event::post) {
            const fs::Contents& contents = visit->contents;
            fs::add_capped(total.size, contents.omitted.bytes);
            fs::add_capped(total.blocks, contents.omitted.blocks);
            if (contents.error != 0) complain("cannot read directory ", contents.error);
        } else if (entry.error != 0) {
            complain("cannot access ", entry.error);
        } else if (S_ISDIR(entry.mode) ? visit->cycle == fs::Cycle::none
                                       : entry.nlink < 2 || linked.insert(entry.dev, entry.ino)) {
            fs::add_capped(total.size, fs::apparent_size(entry));
            fs::add_capped(total.blocks, entry.blocks);
        }
    }
}

}  // namespace ac::lsx
