#include "utils/du/top/df_comparison.h"

#include <fmt/core.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <set>

#include "common/format/quote.h"
#include "common/fs/amounts.h"
#include "common/io/canonical_path.h"
#include "utils/du/mount_points.h"
#include "utils/du/top/deleted_files.h"

namespace ac::du {

void DfComparison::add(const fs::Visit& visit) {
    const fs::Entry& entry = *visit.entry;
    const bool post = visit.event == fs::Event::post;
    const walk_totals counted = post ? visit.contents.omitted : walk_totals{1, entry.blocks};
    if (post && visit.depth == 0) operands_.emplace_back(entry.dev, visit.path);
    fs::add_capped(found_[entry.dev],
                   settings_.inodes ? counted.count : fs::bytes_of_blocks(counted.blocks));
}

std::vector<std::string> DfComparison::lines() const {
    std::vector<std::string> lines;
    const MountPoints mounts;
    const std::string here = working_directory().value_or("/");
    std::set<uint32_t> compared;
    for (const auto& [dev, path] : operands_) {
        if (mounts.contains(canonical_path(here, path)) && compared.insert(dev).second) {
            compare(path, dev, lines);
        }
    }
    return lines;
}

void DfComparison::compare(const std::string& mount_point, uint32_t dev,
                           std::vector<std::string>& lines) const {
    struct statvfs status{};
    if (statvfs(mount_point.c_str(), &status) != 0) return;
    const uint64_t used = settings_.inodes ? status.f_files - status.f_ffree
                                           : (status.f_blocks - status.f_bfree) * status.f_frsize;
    if (used == 0) return;  // as for /proc, which keeps no count
    const uint64_t missing = used - std::min(used, found_.at(dev));
    lines.push_back(
        fmt::format("df counts {}{} as used on {}; the scan {}.", amount_text(used),
                    settings_.inodes ? " inodes" : "", quote_name(mount_point),
                    missing == 0 ? "found it all" : "did not find " + amount_text(missing)));
    // Compression and shared blocks can hide them from the difference.
    list_deleted(fs::device_of(dev), lines);
}

void DfComparison::list_deleted(dev_t device, std::vector<std::string>& lines) const {
    constexpr size_t max_listed = 5;
    auto [files, complete] = find_deleted_files(device);
    const auto amount_of = [&](const DeletedFile& file) {
        return settings_.inodes ? 1 : file.disk_size;
    };
    std::erase_if(files, [&](const DeletedFile& file) { return amount_of(file) == 0; });
    uint64_t total = 0;
    for (const DeletedFile& file : files) fs::add_capped(total, amount_of(file));
    if (total > 0)
        lines.push_back("Deleted files that are still open hold " + amount_text(total) + ":");
    for (const DeletedFile& file : std::span(files).first(std::min(files.size(), max_listed))) {
        lines.push_back(fmt::format(
            "{:>6}  {}  (process {}, {}{})", amount_text(amount_of(file)),
            quote_if_needed(file.path), file.pid, quote_if_needed(file.command),
            file.processes > 1 ? fmt::format(", and {} more", file.processes - 1) : ""));
    }
    if (files.size() > max_listed) {
        lines.push_back(fmt::format("        and {} more", files.size() - max_listed));
    }
    if (!complete && geteuid() != 0) {
        lines.emplace_back("Only root can see the deleted files that other users have open.");
    }
}

std::string DfComparison::amount_text(uint64_t amount) const {
    std::string text;
    append_size(text, amount, settings_.unit);
    return text;
}

}  // namespace ac::du
