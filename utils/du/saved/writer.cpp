#include <algorithm>

#include "common/format/json.h"
#include "common/format/number.h"
#include "utils/du/saved/format.h"

namespace ac::du {
namespace {

void append_field(std::string& out, std::string_view key, uint64_t value) {
    append_decimal(out.append(",\"").append(key).append("\":"), value);
}

void append_size_field(std::string& out, std::string_view key, uint64_t size) {
    if (size > 0) append_field(out, key, std::min<uint64_t>(size, INT64_MAX));
}

void append_fields(std::string& out, const TreeEntry& entry, std::optional<uint64_t> parent_dev) {
    append_json_bytes(out += R"({"name":)", entry.name);
    // ncdu knows a second name only if it is a hard link, so any other must come without sizes.
    const bool repeated = entry.repeated && !entry.hard_link;
    if (!repeated && entry.excluded == Excluded::no) {
        // ncdu would add a directory's own length to the apparent size, which du does not.
        if (entry.type != FileType::directory) append_size_field(out, "asize", entry.apparent_size);
        append_size_field(out, "dsize", entry.disk_size);
    }
    if (entry.dev != parent_dev) append_field(out, "dev", entry.dev);
    // ncdu reads no minus sign. It writes a time before 1970 like this too.
    if (entry.mtime != no_time) append_field(out, "mtime", static_cast<uint64_t>(entry.mtime));
    if (entry.hard_link) {
        append_field(out, "ino", entry.ino);
        out += R"(,"hlnkc":true)";
        if (entry.nlink > 0) append_field(out, "nlink", entry.nlink);
    }
    if (entry.read_error) out += R"(,"read_error":true)";
    if (entry.excluded != Excluded::no) {
        append_json_string(out += R"(,"excluded":)",
                           exclusion_names[static_cast<size_t>(entry.excluded)]);
    }
    if (entry.type == FileType::symlink || entry.type == FileType::other)
        out += R"(,"notreg":true)";
    if (entry.type == FileType::symlink) out += R"(,"symlink":true)";
    if (repeated) out += R"(,"repeated":true)";
    out += '}';
}

}  // namespace

void write_scan(const Tree& tree, const ScanInfo& info,
                const std::function<void(std::string_view)>& write) {
    constexpr size_t piece_size = 64 * 1024;
    std::string out = "[" + std::to_string(scan_major_version) + "," +
                      std::to_string(scan_minor_version) +
                      R"(,{"progname":"du-ac","progver":")" ANYCALL_VERSION "\"";
    if (info.time != no_time) append_field(out, "timestamp", static_cast<uint64_t>(info.time));
    out += '}';

    std::vector<std::optional<uint64_t>> devices = {std::nullopt};
    const auto enter = [&](NodeId id) {
        TreeEntry entry = tree.entry(id);
        if (id == Tree::root) entry.name = info.root;
        const bool is_directory = entry.type == FileType::directory;
        append_fields(out += is_directory ? ",\n[" : ",\n", entry, devices.back());
        if (is_directory) devices.emplace_back(entry.dev);
        if (out.size() < piece_size) return;
        write(out);
        out.clear();
    };
    tree.traverse(Tree::root, enter, [&](NodeId) {
        devices.pop_back();
        out += ']';
    });
    write(out += "]\n");
}

}  // namespace ac::du
