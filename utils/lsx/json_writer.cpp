#include "utils/lsx/json_writer.h"

#include <sys/sysmacros.h>

#include "common/format/json.h"
#include "utils/lsx/paths.h"

namespace ac::lsx {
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

}  // namespace

JsonWriter::JsonWriter(const Settings& settings)
    : users_(Accounts::Kind::users, settings.numeric_ids),
      groups_(Accounts::Kind::groups, settings.numeric_ids) {}

void JsonWriter::append(std::string& out, const File& file, std::string_view directory) {
    path_ = directory;
    descend(path_, file.name);
    append_json_name(out += '{', "path", path_);
    append_bytes(out, "name", file.name);
    append_bytes(out, "type", type_name(file.mode));
    if (file.has_status) append_status(out, file);
    out += "}\n";
}

void JsonWriter::append_status(std::string& out, const File& file) {
    append_key(out, "mode") += '"';
    for (const int shift : {9, 6, 3, 0}) out += static_cast<char>('0' + ((file.mode >> shift) & 7));
    out += '"';
    append_number(out, "size", file.size);
    append_number(out, "blocks", file.blocks);
    append_number(out, "inode", file.inode);
    append_number(out, "links", file.links);
    append_number(out, "uid", file.uid);
    append_number(out, "gid", file.gid);
    if (const Account& user = users_[file.uid]; user.named) append_bytes(out, "user", user.text);
    if (const Account& group = groups_[file.gid]; group.named)
        append_bytes(out, "group", group.text);
    if (file.has_time) {
        append_key(out, "time") += std::to_string(file.time.tv_sec);
        append_number(out, "time_ns", file.time.tv_nsec);
    }
    if (file.is_device()) {
        append_number(out, "major", major(file.device));
        append_number(out, "minor", minor(file.device));
    }
    if (file.target != nullptr) append_bytes(out, "target", file.target);
    if (file.mark == Mark::acl) append_key(out, "acl") += "true";
    if (file.context != nullptr) append_bytes(out, "context", file.context);
}

}  // namespace ac::lsx
