#include "utils/lsx/directory_sizes.h"

#include "common/fs/amounts.h"
#include "common/fs/inode_set.h"
#include "utils/lsx/paths.h"

namespace ac::lsx {

DirectorySizes::DirectorySizes(const Settings& settings, Engine& engine, Printer& printer)
    : settings_(settings),
      walk_(engine, {.follow = Follow::operands,
                     .order = fs::Order::by_inode,
                     .filter = fs::totals_of_files(1)}),
      printer_(printer) {}

void DirectorySizes::fill_in(std::span<File* const> files, const std::string& path) {
    std::vector<File*> directories;
    std::ranges::copy_if(files, std::back_inserter(directories),
                         [&](const File* file) { return has_total(*file, path); });
    add_up(directories, path);
    if (!settings_.sizes_on_disk) return;
    for (File* file : files) file->size = fs::bytes_of_blocks(file->blocks);
}

// An operand whose contents are listed shows no size of its own.
bool DirectorySizes::has_total(const File& file, const std::string& path) const {
    if (!S_ISDIR(file.mode) || !file.has_status) return false;
    return path.empty() ? settings_.directories_as_files : file.name != "..";
}

void DirectorySizes::add_up(std::span<File* const> directories, const std::string& path) {
    if (directories.empty()) return;
    struct stat listed{};
    const bool in_directory =
        settings_.one_file_system && !path.empty() && stat(path.c_str(), &listed) == 0;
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
        } else if (settings_.one_file_system &&
                   fs::device_of(entry.dev) !=
                       (in_directory ? listed.st_dev : fs::device_of(visit->operand_dev))) {
            walk_.prune();
        } else if (S_ISDIR(entry.mode) ? visit->cycle == fs::Cycle::none
                                       : entry.nlink < 2 || linked.insert(entry.dev, entry.ino)) {
            fs::add_capped(total.size, fs::apparent_size(entry));
            fs::add_capped(total.blocks, entry.blocks);
        }
    }
}

}  // namespace ac::lsx
