// The owner, mode, time and attributes of a file, as operations in an order that keeps them all.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <vector>

#include "bpf/unpack.h"
#include "common/fs/extended_attribute.h"

namespace ac::fs {

// The changes to make once a file is there. What it has already is left out.
struct Metadata {
    std::optional<unpack_owner> owner;
    std::optional<uint32_t> mode;
    std::optional<timespec> time;
    std::vector<ExtendedAttribute> attributes;
};

// Adds the operations to a Plan or a MetadataScript, for its file in hand. Attributes are set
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

}  // namespace ac::fs
