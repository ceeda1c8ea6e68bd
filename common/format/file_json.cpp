#include "common/format/file_json.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "common/format/json.h"
#include "common/format/number.h"

namespace ac {
namespace {

std::string_view type_name(mode_t mode) {
    switch (mode & S_IFMT) {
        case S_IFREG: return "file";
        case S_IFDIR: return "directory";
        case S_IFLNK: return "symlink";
        case S_IFIFO: return "fifo";
        case S_IFSOCK: return "socket";
        case S_IFBLK: return "block";
        case S_IFCHR: return "char";
        default: return "unknown";
    }
}

std::string& append_key(std::string& out, std::string_view key) {
    return out.append(",\"").append(key).append("\":");
}

void append_number(std::string& out, std::string_view key, uint64_t value) {
    append_decimal(append_key(out, key), value);
}

void append_bytes(std::string& out, std::string_view key, std::string_view bytes) {
    append_json_name(out += ',', key, bytes);
}

void append_status(std::string& out, mode_t mode, const JsonStatus& file) {
    append_key(out, "mode") += '"';
    for (const int shift : {9, 6, 3, 0}) out += static_cast<char>('0' + ((mode >> shift) & 7));
    out += '"';
    append_number(out, "size", file.size);
    append_number(out, "blocks", file.blocks);
    append_number(out, "inode", file.inode);
    append_number(out, "links", file.links);
    append_number(out, "uid", file.uid);
    append_number(out, "gid", file.gid);
    if (!file.user.empty()) append_bytes(out, "user", file.user);
    if (!file.group.empty()) append_bytes(out, "group", file.group);
    if (file.time) {
        append_key(out, "time") += std::to_string(file.time->tv_sec);
        append_number(out, "time_ns", file.time->tv_nsec);
    }
    if (S_ISCHR(mode) || S_ISBLK(mode)) {
        append_number(out, "major", major(file.device));
        append_number(out, "minor", minor(file.device));
    }
    if (file.target != nullptr) append_bytes(out, "target", file.target);
    if (file.has_acl) append_key(out, "acl") += "true";
    if (file.context != nullptr) append_bytes(out, "context", file.context);
}

}  // namespace

void append_file_json(std::string& out, std::string_view path, std::string_view name, mode_t mode,
                      const JsonStatus* status) {
    append_json_name(out += '{', "path", path);
    append_bytes(out, "name", name);
    append_bytes(out, "type", type_name(mode));
    if (status != nullptr) append_status(out, mode, *status);
    out += "}\n";
}

}  // namespace ac
