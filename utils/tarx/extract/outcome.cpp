#include "utils/tarx/extract/outcome.h"

#include <fmt/core.h>

#include "common/format/permissions.h"
#include "common/io/diagnostics.h"
#include "utils/tarx/archive/bounds.h"
#include "utils/tarx/extract/acl.h"

namespace ac::tarx {
namespace {

std::string what_failed(const unpack_op& op, std::string_view link) {
    switch (op.code) {
        case UNPACK_MKDIR: return cannot_make(Kind::directory, link);
        case UNPACK_MKNOD:
            return cannot_make(S_ISFIFO(op.mode) ? Kind::fifo : Kind::block_device, link);
        case UNPACK_SYMLINK: return cannot_make(Kind::symlink, link);
        case UNPACK_LINK: return cannot_make(Kind::hard_link, link);
        case UNPACK_WRITE:
        case UNPACK_COPY: return "Cannot write";
        case UNPACK_TRUNCATE: return "Cannot truncate";
        case UNPACK_OWNER:
            return fmt::format("Cannot change ownership to uid {}, gid {}", op.owner.user,
                               op.owner.group);
        case UNPACK_MODE: {
            std::string text = "Cannot change mode to ";
            append_permissions(text, op.mode);
            return text;
        }
        case UNPACK_TIME: return "Cannot utime";
        case UNPACK_GET_TYPE: return "Cannot stat";
        case UNPACK_CLOSE: return "Cannot close";
        default: return cannot_make(Kind::file, link);
    }
}

// Another process has made the same directory, or a later member has taken one's place.
bool is_harmless(const unpack_op& op, int error) {
    if (op.code == UNPACK_MKDIR) return error == EEXIST;
    return op.code == UNPACK_OPEN_DIRECTORY &&
           (error == ENOENT || error == ENOTDIR || error == ELOOP);
}

// Some file systems keep no owner or time for a symlink, and GNU tar lets that pass.
bool is_beyond_symlinks(const unpack_op& op) {
    return (op.code == UNPACK_OWNER || op.code == UNPACK_TIME) &&
           (op.result == -EOPNOTSUPP || op.result == -ENOSYS);
}

}  // namespace

std::string cannot_make(Kind kind, std::string_view link) {
    switch (kind) {
        case Kind::directory: return "Cannot mkdir";
        case Kind::hard_link: return "Cannot hard link to " + quote_value(link);
        case Kind::symlink: return "Cannot create symlink to " + quote_value(link);
        case Kind::fifo: return "Cannot mkfifo";
        case Kind::character_device:
        case Kind::block_device: return "Cannot mknod";
        default: return "Cannot open";
    }
}

void report_attribute(Messages& messages, std::string_view name, std::string_view attribute,
                      int error) {
    std::string what = quote_name(attribute) + " extended attribute";
    if (attribute == access_acl_name || attribute == default_acl_name) what = "POSIX ACLs";
    messages.warn(Warning::xattr_write,
                  with_cause("Cannot set " + what + " for file " + quote_name(name), error));
}

void report_skipped(Messages& messages, std::string_view name) {
    messages.warn(Warning::existing_file, messages.about(name, "skipping existing file"));
}

void report_failure(const fs::OpFailure& failure, OldFiles old_files, Messages& messages) {
    const unpack_op& op = failure.op;
    const int error = -op.result;
    const auto [name, link] = failure.label;
    if (is_harmless(op, error) || (failure.on_symlink && is_beyond_symlinks(op))) return;
    if (op.code == UNPACK_ATTRIBUTE) {
        report_attribute(messages, name, failure.attribute, error);
    } else if (error == EEXIST && old_files == OldFiles::skip) {
        report_skipped(messages, name);
    } else if (error == ENODATA && op.code == UNPACK_COPY) {
        messages.error(messages.about(name, cut_short));
    } else {
        messages.error(messages.about(name, with_cause(what_failed(op, link), error)));
    }
}

}  // namespace ac::tarx
