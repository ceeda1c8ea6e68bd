#include "tests/support/temp_dir.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "tests/support/every_mode.h"

namespace ac::test {
namespace {

namespace fs = std::filesystem;

void require(bool done, const std::string& path) {
    if (!done) throw std::system_error(errno, std::generic_category(), path);
}

}  // namespace

std::string memory_directory() {
    return emulated() ? fs::temp_directory_path().string() : "/dev/shm";
}

TempDir::TempDir() : TempDir(fs::temp_directory_path()) {}

TempDir::TempDir(const std::string& parent) : path_(parent + "/anycall-test.XXXXXX") {
    umask(022);
    require(mkdtemp(path_.data()) != nullptr && chmod(path_.c_str(), 0755) == 0, path_);
}

TempDir::~TempDir() {
    std::error_code error;
    fs::remove_all(path_, error);
    if (!error) return;
    // Trees that are locked, or deeper than the descriptor limit.
    try {
        run({.argv = {"sh", "-c", R"(chmod -R u+rwx "$0"; rm -rf "$0")", path_}});
    } catch (const std::exception& failure) {
        ADD_FAILURE() << failure.what();
    }
}

std::string TempDir::with_parents(const std::string& name) const {
    std::string path = *this / name;
    if (name.find('/') != std::string::npos) fs::create_directories(fs::path(path).parent_path());
    return path;
}

void TempDir::file(const std::string& name, const std::string& content, mode_t mode) const {
    const int fd = open(with_parents(name).c_str(), O_WRONLY | O_CREAT | O_TRUNC, mode);
    require(fd >= 0, name);
    require(write(fd, content.data(), content.size()) == std::ssize(content), name);
    close(fd);
}

void TempDir::hole(const std::string& name, uint64_t size) const {
    file(name, "");
    fs::resize_file(*this / name, size);
}

void TempDir::directory(const std::string& name, mode_t mode) const {
    fs::create_directories(*this / name);
    require(chmod((*this / name).c_str(), mode) == 0, name);
}

void TempDir::symlink(const std::string& name, const std::string& target) const {
    fs::create_symlink(target, with_parents(name));
}

void TempDir::hard_link(const std::string& name, const std::string& existing) const {
    fs::create_hard_link(*this / existing, with_parents(name));
}

void TempDir::fifo(const std::string& name) const {
    require(mkfifo(with_parents(name).c_str(), 0644) == 0, name);
}

}  // namespace ac::test
