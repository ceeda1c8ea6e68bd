// The file that the expression looks at. Whatever the walk has not brought is fetched when it is
// first asked for, so no file gets a status that nothing needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/fs/walk_options.h"

namespace ac::findx {

// Among STATX_* fields: for what needs a status, but none of its optional fields.
constexpr uint32_t any_status = STATX_MODE;

constexpr bool needs_status(uint32_t fields) { return (fields & ~(STATX_TYPE | STATX_INO)) != 0; }

// By d_type, as -type and %y have them.
constexpr std::string_view type_letters = "UpcUdUbUfUlUsUUU";

// What the files of one batch share. For one thread.
class Parent {
  public:
    Parent(const fs::DirBatch& batch, const fs::WalkOptions& walk, bool ignores_vanished)
        : batch_(batch), walk_(walk), ignores_vanished_(ignores_vanished) {}

  private:
    friend class File;

    const fs::DirBatch& batch_;
    const fs::WalkOptions& walk_;
    bool ignores_vanished_;
    std::optional<fs::FdLease> lease_;
    std::string path_;  // of the last file that asked
    std::optional<size_t> path_length_;
    std::optional<std::string_view> start_point_;
};

// Each string is followed by a NUL.
class File {
  public:
    // PATH may be left empty.
    File(Parent& parent, const fs::Entry& entry, std::string_view path = {});

    std::string_view path();
    // In its directory. That of a start point is its path.
    std::string_view name() const { return parent_.batch_.name(entry_); }
    std::string_view start_point();
    unsigned depth() const { return parent_.batch_.directory->depth(); }
    // Whether a link in its place stands for what it points to.
    bool follows() const;
    // Whether GNU takes its status before the expression sees it, and so reports a failure anyway.
    bool always_has_status() const;
    // By an action.
    bool may_have_changed() const { return parent_.walk_.read_ahead == fs::ReadAhead::none; }
    const fs::DirBatch& batch() const { return parent_.batch_; }

    // Fetches those STATX_* FIELDS. If that fails, it is noted once among the problems.
    bool load(uint32_t fields);
    // These three are good for what has been loaded.
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): it misreads unique_ptr's test
    const fs::Entry& status() const { return fetched_ ? fetched_->entry : entry_; }
    unsigned type() const { return fs::type_of(status()); }
    std::optional<timespec> time(uint32_t field) const;

    // Calls CALL with the directory's descriptor and the name. Returns its result or -errno.
    long at(const auto& call) {
        if (!parent_.lease_) parent_.lease_ = parent_.batch_.directory->lease();
        if (parent_.lease_->error() != 0) return -parent_.lease_->error();
        const long result = call(parent_.lease_->fd(), name().begin());
        return result < 0 ? -errno : result;
    }
    // A d_type or -errno, by a call of its own.
    int fetch_type(bool follow);
    // These three note a failure among the problems.
    bool is_empty_directory();
    std::optional<std::string> link_target();
    std::optional<std::string> security_context();

    // Both add "'path': cause" to the problems.
    void fail(int error);
    void warn(int error);
    // For an error that the walk has met and the caller has dealt with.
    void mark_status_reported() { reported_ = true; }

    // For the caller to print.
    struct Problem {
        std::string message;
        bool is_failure = true;
    };
    std::vector<Problem> problems;
    bool pruned = false;

  private:
    struct Fetched {
        fs::Entry entry;
        struct statx whole;
    };

    int fetch_status();

    Parent& parent_;
    const fs::Entry& entry_;
    std::string_view path_;
    std::unique_ptr<Fetched> fetched_;
    int error_;
    bool reported_ = false;
};

// FIELD is a STATX_*TIME. Nothing if the file system keeps no birth times.
std::optional<timespec> time_in(const struct statx& status, uint32_t field);

// What -name sees of a start point.
std::string base_name(std::string_view path);
// The same with one slash after it, if PATH has any there.
std::string base_name_as_typed(std::string_view path);

}  // namespace ac::findx
