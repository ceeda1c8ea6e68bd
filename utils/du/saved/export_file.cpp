#include "utils/du/saved/export_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "common/format/quote.h"
#include "common/io/canonical_path.h"
#include "common/io/diagnostics.h"

namespace ac::du {
namespace {

std::atomic<const char*> unfinished_export;

void remove_export_and_die(int number) {
    if (const char* path = unfinished_export) unlink(path);
    signal(number, SIG_DFL);
    raise(number);
}

void remove_export_on_signals() {
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU}) {
        if (signal(number, remove_export_and_die) == SIG_IGN) signal(number, SIG_IGN);
    }
    // A limit on the file's size then gives an error.
    signal(SIGXFSZ, SIG_IGN);
}

std::string directory_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

bool is_open_as_stdout(const struct stat& file) {
    struct stat output{};
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
           output.st_ino == file.st_ino;
}

}  // namespace

ExportFile::ExportFile(std::string name) : name_(std::move(name)) {
    if (struct stat status{}; name_ != "-" && stat(name_.c_str(), &status) == 0) {
        earlier_ = status;
    } else if (name_ != "-") {
        check(errno == ENOENT && !name_.empty() && !name_.ends_with('/'));
    }
    if (name_ == "-" || (earlier_ && !S_ISCHR(earlier_->st_mode) && is_open_as_stdout(*earlier_))) {
        kind_ = Kind::standard_output;
        return;
    }
    if (earlier_) {
        errno = S_ISDIR(earlier_->st_mode) ? EISDIR : check_write_access(AT_FDCWD, name_.c_str());
        check(errno == 0);
        if (!S_ISREG(earlier_->st_mode)) kind_ = Kind::special;
    }
    if (kind_ == Kind::special) return;
    const auto here = name_.starts_with('/') ? "/" : working_directory();
    check(here.has_value());
    target_ = canonical_path(*here, name_);
    if (const int error = check_write_access(AT_FDCWD, directory_of(target_).c_str())) {
        throw Error(with_cause("cannot write " + quote_name(name_) + ": cannot create a file in " +
                                   quote_name(directory_of(target_)),
                               error));
    }
}

ExportFile::~ExportFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
    unfinished_export = nullptr;
}

void ExportFile::check(bool done) const {
    if (done) return;
    const int error = errno;
    throw Error(
        with_cause(is_stdout() ? "write error" : "cannot write " + quote_name(name_), error));
}

void ExportFile::open_output() {
    if (kind_ == Kind::regular) return create_temporary();
    fd_.reset(is_stdout() ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open(name_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    check(fd_.get() >= 0);
}

void ExportFile::create_temporary() {
    remove_export_on_signals();
    temporary_ = directory_of(target_) + ".du-ac-export-XXXXXX";
    unfinished_export = temporary_.c_str();
    fd_.reset(mkostemp(temporary_.data(), O_CLOEXEC));
    if (!fd_) temporary_.clear();
    check(fd_.get() >= 0);
    if (earlier_) return copy_access();
    const mode_t mask = umask(0);
    umask(mask);
    // FAT has no modes, and refuses. The file then stays as private as it can be.
    fchmod(fd_.get(), DEFFILEMODE & ~mask);
}

// A scan lists names that not everyone may see, so it must not become readable to more users.
void ExportFile::copy_access() {
    const int fd = fd_.get();
    mode_t mode = earlier_->st_mode & ACCESSPERMS;
    if (fchown(fd, earlier_->st_uid, earlier_->st_gid) != 0 &&
        fchown(fd, -1, earlier_->st_gid) != 0) {
        mode &= ~S_IRWXG;
    }
    constexpr const char* acl_name = "system.posix_acl_access";
    std::string acl(XATTR_SIZE_MAX, '\0');
    if (const ssize_t size = getxattr(target_.c_str(), acl_name, acl.data(), acl.size());
        size > 0) {
        check(fsetxattr(fd, acl_name, acl.data(), size, 0) == 0);
    } else {
        fremovexattr(fd, acl_name);
    }
    fchmod(fd, mode);
}

void ExportFile::write(std::string_view bytes) {
    if (!fd_) open_output();
    errno = write_all(fd_.get(), bytes);
    check(errno == 0);
}

void ExportFile::commit() {
    if (kind_ == Kind::regular) check(fsync(fd_.get()) == 0);
    check(close(fd_.release()) == 0);
    if (kind_ != Kind::regular) return;
    check(rename(temporary_.c_str(), target_.c_str()) == 0);
    unfinished_export = nullptr;
    temporary_.clear();
}

}  // namespace ac::du
