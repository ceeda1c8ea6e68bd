// The owner, mode, time and attributes that a member gets.
#pragma once

#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/plan.h"

namespace ac::tarx {

// The changes to make once a member is there. What it has already is left out.
struct Metadata {
    std::optional<unpack_owner> owner;
    std::optional<uint32_t> mode;
    std::optional<timespec> time;
    std::vector<ExtendedAttribute> attributes;
};

// Adds the operations to a Plan or a MetadataScript, for its member in hand. Attributes are set
// only if that IS_OPEN.
void add_metadata(const Metadata& metadata, bool is_open, auto& script) {
    // An ACL sets the mode too, and must have the last word. The others need write permission.
    const auto add_attributes = [&](bool acls) {
        for (const auto& [name, value] : metadata.attributes) {
            if (is_open && name.starts_with("system.") == acls) script.set_attribute(name, value);
        }
    };
    // The owner is first, because a change of it drops set-ID bits and capabilities.
    if (metadata.owner) {
        unpack_op op = {.code = UNPACK_OWNER};
        op.owner = *metadata.owner;
        script.add(op);
    }
    add_attributes(false);
    if (metadata.mode) script.add({.code = UNPACK_MODE, .mode = *metadata.mode});
    add_attributes(true);
    if (metadata.time) {
        unpack_op op = {.code = UNPACK_TIME};
        op.time = {metadata.time->tv_sec, metadata.time->tv_nsec};
        script.add(op);
    }
}

// Warns of a time before 1970 or in the future.
void check_time(const Metadata& metadata, std::string_view name, Messages& messages);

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
        Metadata metadata;
    };
    // PLAIN is that of the Node for the member's directory.
    Creation for_new(const Member& member, bool plain);
    // For a directory or a file that is there, with MODE. If PLAIN it is ours and has no ACL.
    // Unless it KEEPS_MODE until then, the mode is set even if it is right now.
    Metadata for_existing(const Member& member, uint32_t mode, bool plain, bool keeps_mode);

  private:
    Metadata all_but_mode(const Member& member, bool plain);
    void add_acl(Metadata& metadata, const Member& member, const char* attribute,
                 const std::optional<std::string>& text, bool plain);
    uint32_t final_mode(const Member& member) const;

    const ExtractSettings& settings_;
    Messages& messages_;
    uint32_t umask_;
    unpack_owner self_;
};

}  // namespace ac::tarx
