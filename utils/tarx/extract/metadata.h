// The owner, mode, time and attributes that a member gets.
#pragma once

#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/accounts.h"
#include "utils/tarx/extract/plan.h"

namespace ac::tarx {

// The changes to make once a member is there. What it has already is left out.
struct Metadata {
    std::optional<unpack_owner> owner;
    std::optional<uint32_t> mode;
    std::optional<timespec> time;
    std::vector<ExtendedAttribute> attributes;
};

// Ends the member in hand. Attributes are set only if it IS_OPEN.
void add_to_plan(const Metadata& metadata, bool is_open, std::string_view name, Plan& plan);

class MetadataRules {
  public:
    // Clears the process's umask if the archive's permissions are to be kept.
    MetadataRules(const ExtractSettings& settings, Messages& messages);

    uint32_t umask_in_force() const { return settings_.same_permissions ? 0 : umask_; }
    // For a directory that the archive has no member for.
    uint32_t parent_mode() const { return ACCESSPERMS & ~umask_; }
    uint32_t directory_mode(const Member& member) const;

    struct Creation {
        uint32_t mode;  // to create it with
        Metadata metadata;
    };
    // PLAIN is that of the Node for the member's directory.
    Creation for_new(const Member& member, bool plain);
    // For a directory or a file that is there, with MODE. If PLAIN it is ours and has no ACL.
    Metadata for_existing(const Member& member, uint32_t mode, bool plain);

  private:
    Metadata all_but_mode(const Member& member, bool plain);
    void add_acl(Metadata& metadata, const Member& member, const char* attribute,
                 const std::optional<std::string>& text, bool plain);
    bool wants_attribute(const std::string& name) const;
    uint32_t final_mode(const Member& member) const;

    const ExtractSettings& settings_;
    Messages& messages_;
    uint32_t umask_;
    unpack_owner self_;
    Accounts accounts_;
};

}  // namespace ac::tarx
