#include "common/fs/ops/metadata_script.h"

namespace ac::fs {
namespace {

constexpr size_t max_value_bytes = 1024 * 1024;

// To enter the parent, open the directory, set owner, mode and time, and close it.
constexpr size_t ops_without_attributes = 6;

}  // namespace

void MetadataScript::change(const AnchoredPath& at, bool can_open, const Metadata& metadata,
                            OnFailure on_failure) {
    if (!script_.has_room(ops_without_attributes, at.path.size() + 4)) run();
    script_.enter(UNPACK_ENTER, at.parent());
    changes_.push_back({script_.ops().size(), std::move(on_failure)});
    const unpack_code code = can_open ? UNPACK_OPEN_DIRECTORY : UNPACK_SELECT;
    script_.add({.code = static_cast<__u16>(code), .name = script_.keep(at.leaf())});
    add_metadata(metadata, can_open, *this);
    if (can_open) add({.code = UNPACK_CLOSE});
}

void MetadataScript::add(const unpack_op& op) {
    if (!script_.has_room(1, 0)) continue_in_next();
    script_.add(op);
}

void MetadataScript::set_attribute(std::string_view name, std::string_view value) {
    if (!script_.has_room(1, name.size() + 1) || script_.value_bytes() >= max_value_bytes) {
        continue_in_next();
    }
    script_.set_attribute(name, value);
}

// Only a directory with attributes can fill the script. It is open, and so can go on in the next.
void MetadataScript::continue_in_next() {
    OnFailure on_failure = changes_.back().on_failure;
    run();
    changes_.push_back({0, std::move(on_failure)});
}

void MetadataScript::run() {
    plan_.run_now(script_, state_);
    const std::span<const unpack_op> ops = script_.ops();
    auto change = changes_.begin();
    for (size_t index = 0; index < ops.size(); index++) {
        if (change + 1 != changes_.end() && change[1].first_op == index) ++change;
        if (ops[index].result < 0) change->on_failure(ops[index], script_.attribute_of(ops[index]));
    }
    script_ = {};
    changes_.clear();
}

}  // namespace ac::fs
