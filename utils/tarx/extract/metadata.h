// The owner, mode, time and attributes that a member gets.
#pragma once

#include "common/fs/ops/metadata.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/settings.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// Warns of a time before 1970 or in the future.
void check_time(const fs::Metadata& metadata, std::string_view name, Messages& messages);

// Leaves those that the options ask to have listed and set.
void drop_unwanted_attributes(Member& member, const ExtractSettings& settings);

class MetadataRules {
  public:
    // Sets the process's umask to umask_in_force().
    MetadataRules(const ExtractSettings& settings, Messages& messages);

    // It never holds the owner's bits, without which a directory would keep its own members out.
    uint32_t umask_in_force() const { return settings_.same_permissions ? 0 : umask_ & ~S_IRWXU; }
    // For a directory that the archive has no member for.
    uint32_t parent_mode() const { return ACCESSPERMS & ~umask_; }
    uint32_t directory_mode(const Member& member) const;

    struct Creation {
        uint32_t mode;  // to create it with
        fs::Metadata metadata;
    };
    // PLAIN is that of the Node for the member's directory.
    Creation for_new(const Member& member, bool plain);
    // For a directory or a file that is there, with MODE. If PLAIN it is ours and has no ACL.
    // Unless it KEEPS_MODE until then, the mode is set even if it is right now.
    fs::Metadata for_existing(const Member& member, uint32_t mode, bool plain, bool keeps_mode);

  private:
    fs::Metadata all_but_mode(const Member& member, bool plain);
    void add_acl(fs::Metadata& metadata, const Member& member, const char* attribute,
                 const std::optional<std::string>& text, bool plain);
    uint32_t final_mode(const Member& member) const;

    const ExtractSettings& settings_;
    Messages& messages_;
    uint32_t umask_;
    unpack_owner self_;
};

}  // namespace ac::tarx
