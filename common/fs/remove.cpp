#include "common/fs/remove.h"

#include <fcntl.h>
#include <unistd.h>

#include <unordered_set>

#include "common/fs/path.h"
#include "common/io/canonical_path.h"
#include "common/io/descriptors.h"

namespace ac::fs {
namespace {

// Bounds the memory, and how stale the knowledge of links can get.
constexpr size_t max_independent = 16384;

// PATH from the root, by its text alone. Nothing if a ".." follows a name, which may be removed.
std::optional<std::string> absolute_by_text(std::string from, std::string_view path) {
    if (path.starts_with('/')) from = "/";
    for (bool had_name = false; !path.empty();) {
        const std::string_view name = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(name.size() + 1, path.size()));
        if (name == "..") {
            if (had_name) return std::nullopt;
            from.resize(std::max<size_t>(from.rfind('/'), 1));
        } else if (!name.empty() && name != ".") {
            append_component(from, name);
            had_name = true;
        }
    }
    return from;
}

// Operands by their absolute paths.
class OperandSet {
  public:
    explicit OperandSet(std::string here) : here_(std::move(here)) {}

    // Returns false if it may depend on one that is there.
    bool add(std::string_view operand) {
        const std::string_view leaf = last_component(operand);
        if (leaf.empty() || leaf == "." || leaf == "..") return false;
        const std::string_view parent = operand.substr(0, leaf.data() - operand.data());
        if (parent != last_parent_ && !enter(parent)) return false;
        std::string path = join_path(parent_path_, leaf);
        // A slash at the end follows a link.
        if (operand.ends_with('/') && canonical_path(parent_path_, leaf) != path) return false;
        return !parents_.contains(path) && leaves_.insert(std::move(path)).second;
    }

  private:
    bool enter(std::string_view parent) {
        const std::optional<std::string> path = absolute_by_text(here_, parent);
        if (!path) return false;
        if (!parents_.contains(*path) && canonical_path(here_, parent) != *path) return false;
        for (std::string above = *path; !above.empty() && parents_.insert(above).second;) {
            if (leaves_.contains(above)) return false;
            above.resize(above.rfind('/'));
        }
        last_parent_ = parent;
        parent_path_ = *path;
        return true;
    }

    std::string here_;
    std::unordered_set<std::string> leaves_;
    std::unordered_set<std::string> parents_;  // and theirs; none is a link
    std::optional<std::string_view> last_parent_;
    std::string parent_path_;
};

}  // namespace

int remove(const Visit& visit) {
    if (visit.event == Event::post ? visit.contents.removed
                                   : (visit.entry->flags & WALK_REMOVED) != 0) {
        return 0;
    }
    const FdLease parent = visit.parent()->lease();
    if (parent.error() != 0) return parent.error();
    const int flags = visit.event == Event::entry ? 0 : AT_REMOVEDIR;
    const auto unlink = [&] { return unlinkat(parent.fd(), visit.c_name(), flags); };
    return uninterrupted(unlink) == 0 ? 0 : errno;
}

size_t count_independent(std::span<const std::string_view> operands) {
    std::optional<std::string> here = operands.size() > 1 ? working_directory() : std::nullopt;
    if (!here) return 1;
    OperandSet set(std::move(*here));
    size_t count = 0;
    while (count < std::min(operands.size(), max_independent) && set.add(operands[count])) count++;
    return std::max<size_t>(count, 1);
}

}  // namespace ac::fs
