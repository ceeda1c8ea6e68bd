// What -d checks of one member, in GNU tar's order and words.
#pragma once

#include <sys/stat.h>

#include <span>

#include "common/io/descriptors.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/settings.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct Finding {
    Messages::Type type;
    std::string text;
};
using Findings = std::vector<Finding>;

class ComparedFile {
  public:
    // The member's names start from DIRECTORY. STYLE only quotes them.
    ComparedFile(const Member& member, int directory, const ExtractSettings& settings,
                 const Messages& style);

    // Compares all but the contents. Returns whether those are worth comparing, and then the file
    // is open.
    bool compare_status(Findings& findings);
    // Several threads may call these two at once. Each adds one finding at most.
    void compare_data(uint64_t offset, std::string_view bytes, Findings& findings) const;
    void compare_hole(Extent hole, Findings& findings) const;
    void close() { fd_.reset(); }

  private:
    void differ(std::string_view how, Findings& findings) const;
    void fail(const std::string& name, std::string_view what, Findings& findings) const;
    bool stat(const std::string& name, struct stat& status, Findings& findings) const;
    void compare_symlink(Findings& findings) const;
    void compare_hard_link(const struct stat& status, Findings& findings) const;
    bool compare_regular(const struct stat& status, Findings& findings);
    std::string_view read(uint64_t offset, std::span<char> room, Findings& findings) const;

    const Messages& style_;
    int directory_;
    bool dereference_;
    bool keeps_atime_;
    Kind kind_;
    std::string name_;
    std::string link_;
    uint32_t mode_;
    uint32_t uid_;
    uint32_t gid_;
    timespec modified_;
    bool has_nanoseconds_;
    dev_t device_;
    uint64_t size_;
    UniqueFd fd_;
};

}  // namespace ac::tarx
