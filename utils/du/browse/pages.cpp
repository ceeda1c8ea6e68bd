#include "utils/du/browse/pages.h"

#include <fmt/core.h>

#include "common/format/quote.h"
#include "common/format/timestamp.h"
#include "utils/du/report.h"

namespace ac::du {
namespace {

constexpr uint64_t max_logged = 1000;

constexpr std::string_view help_text =
    R"(up k, down j       move                 s  sort by size; again to reverse
PgUp PgDn Home End move further         n  sort by name
right l Enter      open a directory     C  sort by the count of entries
left h <           go back              M  sort by the latest change
G  sort by growth, with --since         a  apparent size, or disk usage
f  list the largest files below         t  directories first
/  search below, by part of a name      e  hidden and excluded entries
   or by a shell pattern                g  share and graph columns
i  details of the entry                 c  count column
r  scan this directory again            m  time column
x  stop a scan or a deletion
E  list what could not be read          Space  mark or unmark
b  start a shell in this directory      u      unmark all
q  quit                                 d      delete the marked entries,
                                               or else the one in hand

!  could not be read, or not all of it  <  excluded by a pattern
.  something below could not be read    >  on another file system
H  counted under another name           @  a symbolic link or special file
e  an empty directory                   *  marked)";

void append_lines(std::vector<std::string>& lines, std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.emplace_back(line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
}

std::string_view type_text(FileType type) {
    switch (type) {
        case FileType::regular: return "file";
        case FileType::directory: return "directory";
        case FileType::symlink: return "symbolic link";
        case FileType::other: break;
    }
    return "special file";
}

std::string_view note_on(const TreeEntry& entry, const Totals& totals) {
    if (entry.excluded == Excluded::pattern) return "excluded by a pattern";
    if (entry.excluded != Excluded::no) return "on another file system";
    if (entry.read_error) return "could not be read, or not all of it";
    if (entry.repeated) return "counted under another name";
    return totals.has_error ? "something below could not be read" : "";
}

}  // namespace

std::string size_text(const View& view, uint64_t bytes) {
    std::string text;
    append_size(text, bytes, view.settings.unit);
    return text;
}

std::string growth_text(const View& view, NodeId id) {
    const ListOptions& options = view.options;
    if (!options.earlier) return "";
    return growth_text(options.size_of(view.tree.totals(id)),
                       options.size_of(options.earlier->of(id)), view.settings.unit);
}

std::string entries_text(uint64_t count) {
    return fmt::format("{} {}", count, count == 1 ? "entry" : "entries");
}

std::string time_text(int64_t seconds) {
    std::string text;
    if (seconds != no_time) TimestampFormatter("%Y-%m-%d %H:%M").append(text, {seconds, 0});
    return text;
}

void ErrorLog::add(std::string_view message) {
    if (count_++ < max_logged) append_lines(lines_, message);
}

Page ErrorLog::page(std::string title) const {
    Page page = {std::move(title), lines_};
    if (count_ == 0) page.lines.emplace_back("None.");
    if (count_ > max_logged) page.lines.push_back(fmt::format("and {} more", count_ - max_logged));
    return page;
}

Page help_page() {
    Page page = {.title = "Keys and flags"};
    append_lines(page.lines, help_text);
    return page;
}

Page info_page(const View& view, NodeId id) {
    const TreeEntry entry = view.tree.entry(id);
    const bool is_directory = entry.type == FileType::directory;
    const Totals totals =
        is_directory ? view.tree.totals(id) : Totals{entry.disk_size, entry.apparent_size};
    Page page = {.title = "Details"};
    const auto add = [&](std::string_view label, std::string_view value) {
        if (!value.empty()) page.lines.push_back(fmt::format("{:15}{}", label, value));
    };
    const auto in_full = [&](uint64_t bytes) {
        return fmt::format("{} ({} bytes)", size_text(view, bytes), bytes);
    };
    add("Path", quote(view.tree.path(id), QuotingStyle::shell_escape));
    add("Type", type_text(entry.type));
    add("Disk usage", in_full(totals.disk_size));
    add("Apparent size", in_full(totals.apparent_size));
    if (view.options.earlier) {
        const std::string date = view.options.earlier->baseline().date();
        add("Growth", growth_text(view, id) + (date.empty() ? "" : " since " + date));
    }
    if (is_directory) add("Entries", std::to_string(totals.inodes));
    if (entry.nlink > 1) add("Hard links", std::to_string(entry.nlink));
    add("Modified", time_text(entry.mtime));
    add("Latest change", time_text(totals.latest));
    add("Note", note_on(entry, totals));
    return page;
}

Page confirmation_page(const View& view, const Selection& selection) {
    const auto size = [&](const Totals& totals) {
        return size_text(view, view.options.size_of(totals));
    };
    Page page = {.title = "Delete", .footer = "Press y to delete. Any other key keeps them."};
    page.lines.push_back(fmt::format("Delete {}, {} in all, for good? [y/N]",
                                     entries_text(selection.entries), size(selection.totals)));
    if (view.options.size_of(selection.linked_elsewhere) > 0) {
        page.lines.push_back(size(selection.linked_elsewhere) +
                             " of that has hard links elsewhere, and will not be freed.");
    }
    if (selection.excluded > 0) {
        page.lines.push_back(entries_text(selection.excluded) +
                             " that the scan excluded will be kept.");
    }
    page.lines.emplace_back();
    for (const NodeId id : selection.tops) {
        page.lines.push_back("  " + quote(view.tree.path(id), QuotingStyle::shell_escape) +
                             (view.tree.is_directory(id) ? "/" : ""));
    }
    return page;
}

}  // namespace ac::du
