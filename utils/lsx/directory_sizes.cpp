#include "utils/lsx/directory_sizes.h"

#include "common/walk/amounts.h"
#include "common/walk/inode_set.h"
#include "common/walk/traversal.h"
#include "utils/lsx/paths.h"

namespace ac::lsx {

DirectorySizes::DirectorySizes(Engine& engine, unsigned spare_descriptors, Printer& printer)
    : walker_(engine, {.flags = WALK_RECURSE | WALK_DESCEND | WALK_HIDDEN | WALK_SUM},
              engine.threads(), spare_descriptors),
      printer_(printer) {}

void DirectorySizes::fill_in(std::span<File* const> directories, const std::string& path) {
    std::vector<std::string> paths;
    for (const File* directory : directories)
        paths.push_back(path_in_message(path, directory->name));
    const std::vector<std::string_view> operands(paths.begin(), paths.end());
    walk::Traversal traversal(walker_);
    traversal.start(operands, true);

    const auto complain = [&](const std::string& what, int error) {
        printer_.complain(with_cause(what + quote_name(traversal.path()), error), exit_minor);
    };
    using Event = walk::Traversal::Event;
    walk::InodeSet linked;
    size_t started = 0;
    for (Event event; (event = traversal.next()) != Event::end;) {
        if (event == Event::entry && traversal.depth() == 0) {
            directories[started]->size = directories[started]->blocks = 0;
            started++;
            linked = {};
        }
        File& total = *directories[started - 1];
        const walk::Entry& entry = traversal.entry();
        if (event == Event::leave) {
            const walk::Traversal::Contents& contents = traversal.contents();
            walk::add_capped(total.size, contents.summed.bytes);
            walk::add_capped(total.blocks, contents.summed.blocks);
            if (contents.error != 0) complain("cannot read directory ", contents.error);
        } else if (entry.error != 0) {
            complain("cannot access ", entry.error);
        } else if (S_ISDIR(entry.mode) ? traversal.cycle() == walk::Traversal::Cycle::none
                                       : entry.nlink < 2 || linked.insert(entry.dev, entry.ino)) {
            walk::add_capped(total.size, walk::apparent_size(entry));
            walk::add_capped(total.blocks, entry.blocks);
        }
    }
}

}  // namespace ac::lsx
