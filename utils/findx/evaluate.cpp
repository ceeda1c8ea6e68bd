#include "utils/findx/evaluate.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "common/format/file_json.h"
#include "common/fs/accounts.h"
#include "common/fs/attributes.h"
#include "utils/findx/file_systems.h"
#include "utils/findx/values.h"

namespace ac::findx {
namespace {

// For std::visit. The file has loaded the fields that the primary needs.
struct Evaluation {
    File& file;
    std::string& out;

    bool operator()(const Constant& constant) const { return constant.value; }

    bool operator()(const RegexTest& test) const {
        return test.regex->use([&](Regex& regex) { return regex.matches(file.path()); });
    }

    bool operator()(const ContentTest& test) const {
        if (file.type() != DT_REG) return false;
        const long result = file.at([&](int fd, const char* name) {
            const int verdict =
                test.matcher->use([&](magic::Matcher& one) { return one.match(fd, name); });
            errno = -verdict;
            return verdict;
        });
        if (result < 0) file.fail(static_cast<int>(-result));
        return result == MAGIC_MATCH;
    }

    bool operator()(const GlobTest& test) const {
        if (test.subject == GlobTest::path) return test.glob.matches(file.path());
        if (test.subject == GlobTest::name) {
            return file.depth() > 0 ? test.glob.matches(file.name())
                                    : test.glob.matches(base_name(file.name()));
        }
        if (test.subject == GlobTest::target && file.type() != DT_LNK) return false;
        const auto text =
            test.subject == GlobTest::target ? file.link_target() : file.security_context();
        return text && test.glob.matches(*text);
    }

    bool operator()(const TypeTest& test) const {
        int type = static_cast<int>(file.type());
        if (test.is_other_side &&
            (type == DT_LNK ||
             (file.follows() && (file.may_have_changed() || file.always_has_status())))) {
            type = file.fetch_type(!file.follows());
            if (!file.follows() && (type == -ENOENT || type == -ENOTDIR || type == -ELOOP))
                type = DT_LNK;
            if (type < 0) file.fail(-type);
        }
        return type >= 0 && (test.types >> type & 1) != 0;
    }

    bool operator()(const NumberTest& test) const {
        const fs::Entry& status = file.status();
        const uint64_t value = test.field == STATX_SIZE    ? status.size
                               : test.field == STATX_INO   ? status.ino
                               : test.field == STATX_NLINK ? status.nlink
                               : test.field == STATX_UID   ? status.uid
                                                           : status.gid;
        return value >= test.min && value <= test.max;
    }

    bool operator()(const TimeTest& test) const {
        const auto time = file.time(test.field);
        return time && nanoseconds_of(*time) >= test.min && nanoseconds_of(*time) <= test.max;
    }

    bool operator()(const UsedTest& test) const {
        const Nanoseconds difference =
            nanoseconds_of(*file.time(STATX_CTIME)) - nanoseconds_of(*file.time(STATX_ATIME));
        return difference >= test.min && difference <= test.max;
    }

    bool operator()(const ModeTest& test) const {
        const mode_t mode = file.status().mode & ALLPERMS;
        const mode_t bits = file.type() == DT_DIR ? test.for_directories : test.for_files;
        if (test.kind == ModeTest::any) return bits == 0 || (mode & bits) != 0;
        return (test.kind == ModeTest::all ? mode & bits : mode) == bits;
    }

    bool operator()(const SameFileTest& test) const {
        return test.id == fs::FileId{fs::device_of(file.status().dev), file.status().ino};
    }

    bool operator()(const AccessTest& test) const {
        // glibc's would try faccessat2, which old containers refuse.
        const auto ask = [&](int fd, const char* name) {
            return syscall(SYS_faccessat, fd, name, test.how);
        };
        return file.at(ask) == 0;
    }

    bool operator()(const FileSystemTest& test) const {
        return file_system_type(fs::device_of(file.status().dev)) == test.type;
    }

    bool operator()(const NoAccountTest& test) const {
        return !(test.is_group ? fs::group_name(file.status().gid)
                               : fs::user_name(file.status().uid));
    }

    bool operator()(const EmptyTest&) const {
        return file.type() == DT_DIR ? file.is_empty_directory()
                                     : file.type() == DT_REG && file.status().size == 0;
    }

    bool operator()(const Print& print) const {
        print.format.append(out, file);
        return true;
    }

    bool operator()(const Prune&) const { return file.pruned = true; }

    // The search has the rest.
    bool operator()(const auto&) const { return false; }
};

// The walk has brought all that can be had.
void append_json(std::string& out, File& file) {
    if (!file.load(any_status))
        return append_file_json(out, file.path(), file.name(), DTTOIF(file.type()), nullptr);
    const fs::Entry& entry = file.status();
    std::forward_list<std::string> strings;
    const fs::Attributes attributes =
        fs::needs_path(entry.attribute_error)
            ? fs::read_attributes(std::string(file.path()), file.follows() && file.type() != DT_LNK,
                                  strings)
            : fs::Attributes{entry.attributes, 0, file.batch().security_context(entry)};
    const std::string user = fs::user_name(entry.uid).value_or("");
    const std::string group = fs::group_name(entry.gid).value_or("");
    const auto target = file.type() == DT_LNK ? file.link_target() : std::nullopt;
    const JsonStatus status = {entry.size,
                               entry.blocks,
                               entry.ino,
                               entry.nlink,
                               entry.uid,
                               entry.gid,
                               user,
                               group,
                               file.time(STATX_MTIME),
                               fs::device_of(entry.rdev),
                               target ? target->c_str() : nullptr,
                               (attributes.found & WALK_HAS_ACL) != 0,
                               attributes.context};
    append_file_json(out, file.path(), file.name(), entry.mode, &status);
}

}  // namespace

bool runs_on_any_thread(const Primary& primary) {
    if (const auto* print = std::get_if<Print>(&primary)) {
        return print->sink->is_standard_output() && !print->format.flushes();
    }
    return !is_one_of<PrintLong, Execute, Delete, Quit>(primary);
}

bool evaluate(const Primary& primary, File& file, std::string& out) {
    if (is_one_of<PrintJson>(primary)) {
        append_json(out, file);
        return true;
    }
    return file.load(fields_of(primary)) && std::visit(Evaluation{file, out}, primary);
}

}  // namespace ac::findx
