#include "utils/findx/long_format.h"

#include <sys/sysmacros.h>

#include <cstdlib>

#include "common/format/permissions.h"
#include "common/format/width.h"
#include "common/fs/accounts.h"
#include "utils/findx/times.h"

namespace ac::findx {
namespace {

void append_right(std::string& out, uint64_t number, size_t& width, const char* after = " ") {
    const std::string text = std::to_string(number);
    width = std::max(width, text.size());
    out.append(width - text.size(), ' ').append(text).append(after);
}

void append_left(std::string& out, const std::string& text, size_t& width) {
    width = std::max(width, display_width(text));
    out.append(text).append(width - std::min(width, text.size()) + 1, ' ');
}

void append_escaped(std::string& out, std::string_view name) {
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        if (const size_t index = std::string_view("\\\n\b\r\t\f \"").find(c); index != name.npos) {
            out.append({'\\', "\\nbrtf \""[index]});
        } else if (byte > ' ' && byte < 0x7f) {
            out += c;
        } else {
            out += '\\';
            for (const int shift : {6, 3, 0}) out += static_cast<char>('0' + (byte >> shift & 7));
        }
    }
}

}  // namespace

LongFormat::LongFormat(time_t now)
    : now_(now), counts_half_kilobytes_(getenv("POSIXLY_CORRECT") != nullptr) {}

void LongFormat::append(std::string& out, File& file) {
    const fs::Entry& status = file.status();
    append_right(out, status.ino, inode_);
    append_right(out,
                 counts_half_kilobytes_ ? status.blocks : status.blocks / 2 + status.blocks % 2,
                 blocks_);
    append_permissions(out += type_letter(status.mode), status.mode);
    append_right(out += ' ', status.nlink, links_);

    if (const auto user = fs::user_name(status.uid)) {
        append_left(out, *user, user_);
    } else {
        // GNU pads a number by itself, and counts the space after it for later lines.
        size_t width = 8;
        append_left(out, std::to_string(status.uid), width);
        user_ = std::max(user_, width + 1);
    }
    append_left(out, fs::group_name(status.gid).value_or(std::to_string(status.gid)), group_);

    if (S_ISCHR(status.mode) || S_ISBLK(status.mode)) {
        append_right(out, major(fs::device_of(status.rdev)), major_, ", ");
        append_right(out, minor(fs::device_of(status.rdev)), minor_);
    } else {
        append_right(out, status.size, size_);
    }
    append_listed_time(out, file.time(STATX_MTIME)->tv_sec, now_);
    append_escaped(out += ' ', file.path());
    if (S_ISLNK(status.mode)) {
        if (const auto target = file.link_target()) append_escaped(out += " -> ", *target);
    }
    out += '\n';
}

}  // namespace ac::findx
