// What each directive of -printf stands for.
#include <cstdio>
#include <limits>

#include "common/format/character.h"
#include "common/format/number.h"
#include "common/format/permissions.h"
#include "common/fs/accounts.h"
#include "utils/findx/file_systems.h"
#include "utils/findx/format.h"
#include "utils/findx/times.h"

namespace ac::findx {
namespace {

void append_name(std::string& out, std::string_view name, bool masks) {
    if (!masks) out += name;
    while (masks && !name.empty()) {
        const Character character = first_character(name);
        out += character.printable ? name.substr(0, character.size) : "?";
        name.remove_prefix(character.size);
    }
}

// GNU leaves the slashes after a name of one byte.
std::string_view leading_directories(std::string_view path) {
    const size_t last = path.find_last_not_of('/');
    if (last != path.npos && last > 0) path = path.substr(0, last + 1);
    const size_t slash = path.rfind('/');
    return slash == path.npos ? "." : path.substr(0, slash);
}

std::string_view below_start_point(File& file) {
    const std::string_view rest = file.path().substr(file.start_point().size());
    return rest.substr(rest.starts_with('/') ? 1 : 0);
}

char target_type_letter(File& file) {
    const int type = file.type() == DT_LNK ? file.fetch_type(true) : static_cast<int>(file.type());
    if (type >= 0) return type_letters[type];
    if (type == -ENOENT || type == -ENOTDIR) return 'N';
    if (type == -ELOOP) return 'L';
    file.warn(-type);
    return '?';
}

void append_account(std::string& out, const std::optional<std::string>& name, uint32_t id) {
    name ? void(out += *name) : append_decimal(out, id);
}

// The three that take printf's flags for numbers.
void append_printed(std::string& out, const std::string& format, auto value) {
    const size_t start = out.size();
    const auto size = static_cast<size_t>(snprintf(nullptr, 0, format.c_str(), value));
    out.resize(start + size);
    snprintf(&out[start], size + 1, format.c_str(), value);
}

double sparseness(const fs::Entry& status) {
    if (status.size == 0) return status.blocks == 0 ? 1 : std::numeric_limits<double>::infinity();
    return 512 * static_cast<double>(status.blocks) / static_cast<double>(status.size);
}

void append_text(std::string& out, const Directive& directive, File& file, bool masks) {
    const fs::Entry& status = file.status();
    switch (directive.letter) {
        case 'p': return append_name(out, file.path(), masks);
        case 'P': return append_name(out, below_start_point(file), masks);
        case 'h': return append_name(out, leading_directories(file.path()), masks);
        case 'f':
            if (file.depth() > 0) return append_name(out, file.name(), masks);
            return append_name(out, base_name_as_typed(file.name()), masks);
        case 'l':
            if (file.type() == DT_LNK) append_name(out, file.link_target().value_or(""), masks);
            return;
        case 'H': out += file.start_point(); return;
        case 'F': out += file_system_type(fs::device_of(status.dev)); return;
        case 'Z': out += file.security_context().value_or(""); return;
        case 'y': out += type_letters[file.type() & 15]; return;
        case 'Y': out += target_type_letter(file); return;
        case 'M': return append_permissions(out += type_letter(status.mode), status.mode);
        case 'u': return append_account(out, fs::user_name(status.uid), status.uid);
        case 'g': return append_account(out, fs::group_name(status.gid), status.gid);
        case 'U': return append_decimal(out, status.uid);
        case 'G': return append_decimal(out, status.gid);
        case 'D': return append_decimal(out, fs::device_of(status.dev));
        case 'i': return append_decimal(out, status.ino);
        case 'n': return append_decimal(out, status.nlink);
        case 's': return append_decimal(out, status.size);
        case 'b': return append_decimal(out, status.blocks);
        case 'k': return append_decimal(out, status.blocks / 2 + status.blocks % 2);
        default:
            if (const auto time = file.time(fields_of(directive))) {
                append_time(out, *time, directive.time_letter);
            }
    }
}

}  // namespace

uint32_t fields_of(const Directive& directive) {
    // clang-format off
    switch (directive.letter) {
        case 'd': case 'f': case 'h': case 'H': case 'p': case 'P': case 'Z': return 0;
        case 'a': case 'A': return STATX_ATIME;
        case 'c': case 'C': return STATX_CTIME;
        case 't': case 'T': return STATX_MTIME;
        case 'B': return STATX_BTIME;
        case 'b': case 'k': return STATX_BLOCKS;
        case 'g': case 'G': return STATX_GID;
        case 'u': case 'U': return STATX_UID;
        case 'i': return STATX_INO;
        case 'n': return STATX_NLINK;
        case 's': return STATX_SIZE;
        case 'S': return STATX_SIZE | STATX_BLOCKS;
        case 'y': return STATX_TYPE;
        default: return STATX_MODE;
    }
    // clang-format on
}

void append_directive(std::string& out, const Directive& directive, File& file, bool masks) {
    switch (directive.letter) {
        case 'd':
            return append_printed(out, directive.prefix + 'd', static_cast<int>(file.depth()));
        case 'm': return append_printed(out, directive.prefix + 'o', file.status().mode & ALLPERMS);
        case 'S': return append_printed(out, directive.prefix + 'g', sparseness(file.status()));
        default: break;
    }
    const size_t start = out.size();
    append_text(out, directive, file, masks);
    if (out.size() - start > directive.precision) out.resize(start + directive.precision);
    if (const size_t size = out.size() - start; size < directive.width) {
        out.insert(directive.left_aligned ? out.size() : start, directive.width - size, ' ');
    }
}

}  // namespace ac::findx
