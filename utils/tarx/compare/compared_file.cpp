#include "utils/tarx/compare/compared_file.h"

#include <fcntl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "common/fs/accounts.h"
#include "common/io/diagnostics.h"
#include "utils/tarx/archive/input.h"

namespace ac::tarx {
namespace {

constexpr size_t read_size = 64 * 1024;

uint32_t file_type_of(Kind kind) {
    switch (kind) {
        case Kind::directory: return S_IFDIR;
        case Kind::character_device: return S_IFCHR;
        case Kind::block_device: return S_IFBLK;
        case Kind::fifo: return S_IFIFO;
        default: return S_IFREG;
    }
}

}  // namespace

ComparedFile::ComparedFile(const Member& member, int directory, const ExtractSettings& settings,
                           const Messages& style)
    : style_(style),
      directory_(directory),
      dereference_(settings.dereference),
      keeps_atime_(settings.keeps_atime),
      kind_(member.kind),
      name_(member.name),
      link_(member.link),
      mode_(member.mode),
      uid_(member.uid),
      gid_(member.gid),
      modified_(member.modified),
      has_nanoseconds_(member.format == "posix"),
      device_(makedev(member.device_major, member.device_minor)),
      size_(member.size) {
    if (settings.numeric_owner || kind_ != Kind::file) return;
    uid_ = fs::user_id(member.user).value_or(uid_);
    gid_ = fs::group_id(member.group).value_or(gid_);
}

void ComparedFile::differ(std::string_view how, Findings& findings) const {
    findings.push_back({Messages::Type::difference, style_.about(name_, how) + "\n"});
}

// Goes by errno. A missing file is a difference, and anything else an error.
void ComparedFile::fail(const std::string& name, std::string_view what, Findings& findings) const {
    const int error = errno;
    const std::string text = with_cause(what, error);
    if (error != ENOENT)
        return findings.push_back({Messages::Type::error, style_.about(name, text)});
    findings.push_back({Messages::Type::notice, style_.about(name, "Warning: " + text)});
    findings.push_back({Messages::Type::difference, ""});
}

bool ComparedFile::stat(const std::string& name, struct stat& status, Findings& findings) const {
    const int flags = dereference_ ? 0 : AT_SYMLINK_NOFOLLOW;
    if (uninterrupted([&] { return fstatat(directory_, name.c_str(), &status, flags); }) == 0) {
        return true;
    }
    fail(name, "Cannot stat", findings);
    return false;
}

bool ComparedFile::compare_status(Findings& findings) {
    struct stat status{};
    if (kind_ == Kind::symlink) compare_symlink(findings);
    if (kind_ == Kind::symlink || !stat(name_, status, findings)) return false;

    if (kind_ == Kind::hard_link) {
        compare_hard_link(status, findings);
    } else if ((status.st_mode & S_IFMT) != file_type_of(kind_)) {
        differ("File type differs", findings);
    } else if ((S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) && status.st_rdev != device_) {
        differ("Device number differs", findings);
    } else {
        if ((status.st_mode & ALLPERMS) != mode_) differ("Mode differs", findings);
        return kind_ == Kind::file && compare_regular(status, findings);
    }
    return false;
}

void ComparedFile::compare_symlink(Findings& findings) const {
    char text[PATH_MAX];
    const ssize_t size = readlinkat(directory_, name_.c_str(), text, sizeof text);
    if (size < 0) return fail(name_, "Cannot readlink", findings);
    if (std::string_view(text, size) != link_) differ("Symlink differs", findings);
}

void ComparedFile::compare_hard_link(const struct stat& status, Findings& findings) const {
    struct stat other{};
    if (!stat(link_, other, findings)) return;
    if (other.st_dev == status.st_dev && other.st_ino == status.st_ino) return;
    differ("Not linked to " + style_.quoting().before_colon(link_), findings);
}

bool ComparedFile::compare_regular(const struct stat& status, Findings& findings) {
    if (status.st_uid != uid_) differ("Uid differs", findings);
    if (status.st_gid != gid_) differ("Gid differs", findings);
    if (status.st_mtim.tv_sec != modified_.tv_sec ||
        (has_nanoseconds_ && status.st_mtim.tv_nsec != modified_.tv_nsec)) {
        differ("Mod time differs", findings);
    }
    if (static_cast<uint64_t>(status.st_size) != size_) {
        differ("Size differs", findings);
        return false;
    }
    // It may have become a FIFO since.
    const int flags =
        O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | (dereference_ ? 0 : O_NOFOLLOW);
    fd_.reset(uninterrupted([&] { return openat(directory_, name_.c_str(), flags); }));
    // Only the owner may, and only the owner could have put the time back.
    if (fd_ && keeps_atime_) fcntl(fd_.get(), F_SETFL, O_NOATIME);
    if (!fd_) fail(name_, "Cannot open", findings);
    return static_cast<bool>(fd_);
}

// Empty after a finding.
std::string_view ComparedFile::read(uint64_t offset, std::span<char> room,
                                    Findings& findings) const {
    const ssize_t got = uninterrupted(
        [&] { return pread(fd_.get(), room.data(), room.size(), static_cast<off_t>(offset)); });
    if (got < 0) {
        findings.push_back(
            {Messages::Type::error, style_.about(name_, with_cause("Cannot read", errno))});
    }
    if (got == 0) differ("Size differs", findings);
    return {room.data(), static_cast<size_t>(std::max<ssize_t>(got, 0))};
}

void ComparedFile::compare_data(uint64_t offset, std::string_view bytes, Findings& findings) const {
    char room[read_size];
    while (!bytes.empty()) {
        const auto found = read(offset, {room, std::min(bytes.size(), read_size)}, findings);
        if (found.empty()) return;
        if (!bytes.starts_with(found)) return differ("Contents differ", findings);
        bytes.remove_prefix(found.size());
        offset += found.size();
    }
}

void ComparedFile::compare_hole(Extent hole, Findings& findings) const {
    char room[read_size];
    const uint64_t end = hole.offset + hole.size;
    for (uint64_t offset = hole.offset; offset < end;) {
        const off_t data = lseek(fd_.get(), static_cast<off_t>(offset), SEEK_DATA);
        if (data < 0 && errno == ENXIO) return;
        if (data >= 0) offset = std::max<uint64_t>(offset, data);
        if (offset >= end) return;
        const auto found = read(offset, {room, std::min(end - offset, read_size)}, findings);
        if (found.empty()) return;
        if (const size_t at = found.find_first_not_of('\0'); at != found.npos) {
            const uint64_t block = offset + at - (offset + at - hole.offset) % block_size;
            return differ("File fragment at " + std::to_string(block) + " is not a hole", findings);
        }
        offset += found.size();
    }
}

}  // namespace ac::tarx
