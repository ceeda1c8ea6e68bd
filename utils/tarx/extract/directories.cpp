#include "utils/tarx/extract/directories.h"

#include <algorithm>

#include "utils/tarx/extract/acl.h"
#include "utils/tarx/extract/direct.h"
#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {
namespace {

constexpr size_t max_record_bytes = 8 * 1024 * 1024;
constexpr size_t max_message_bytes = 1024 * 1024;
constexpr size_t max_active_bytes = 4 * 1024 * 1024;
constexpr size_t bytes_per_active = 160;

class Forwarder : public Messages {
  public:
    Forwarder(const Messages& like, std::function<void(Type, std::string_view)> to)
        : Messages(like), to_(std::move(to)) {}
    void say(Type type, std::string_view text) override { to_(type, text); }

  private:
    std::function<void(Type, std::string_view)> to_;
};

bool is_acl(const fs::ExtendedAttribute& attribute) {
    return attribute.name == access_acl_name || attribute.name == default_acl_name;
}

// Whether the finished directory could keep its members out, let strangers in among them, or hand
// them another group or ACL.
bool must_reopen(const DirectoryRecord& record) {
    const fs::Metadata& metadata = record.metadata;
    const uint32_t mode = metadata.mode.value_or(record.working_mode);
    const uint32_t bearing = S_IRWXU | S_IWGRP | S_IWOTH | S_ISGID;
    const unpack_owner owner = metadata.owner.value_or(record.working_owner);
    return ((mode ^ record.working_mode) & bearing) != 0 || !record.working_acls.empty() ||
           owner.user != record.working_owner.user || owner.group != record.working_owner.group;
}

}  // namespace

Directories::Directories(ExtractPlan& plan, Tree& tree)
    : plan_(plan),
      tree_(tree),
      script_(plan),
      records_(max_record_bytes, tree.target_fd()),
      messages_(max_message_bytes, tree.target_fd()) {}

std::optional<DirectoryRecord> Directories::load(const std::string& path) const {
    const std::string bytes = records_.get(path);
    return bytes.empty() ? std::nullopt : std::optional(DirectoryRecord::decode(bytes));
}

std::optional<DirectoryRecord> Directories::find(const Node& node) const {
    return node.has_record == false ? std::nullopt : load(tree_.absolute_path(node));
}

void Directories::use(Node& node) {
    const uint64_t member = plan_.item_number();
    chain_.clear();
    for (Node* one = &node; one != nullptr && one->last_use != member; one = one->parent) {
        chain_.push_back(one);
    }
    // From the top, since each may be the way to the next.
    std::ranges::reverse(chain_);
    for (Node* next : chain_) {
        Node& one = *next;
        one.last_use = member;
        if (one.has_record == false) continue;
        if (const auto active = one.active.lock()) {
            active->last_use = member;
            continue;
        }
        std::string path = tree_.absolute_path(one);
        const std::optional<DirectoryRecord> record = load(path);
        one.has_record = record.has_value();
        if (!record) continue;
        one.mode = record->working_mode;
        one.owner = record->working_owner;
        if (!active_.contains(path) && must_reopen(*record)) reopen(tree_.path_of(one), *record);
        one.active = activate(std::move(path), tree_.anchor_of(one), one.path_size);
    }
}

std::weak_ptr<ActiveDirectory> Directories::activate(std::string path, int anchor,
                                                     size_t path_size) {
    const auto [entry, is_new] = active_.try_emplace(std::move(path));
    if (is_new) {
        entry->second = std::make_shared<ActiveDirectory>();
        active_bytes_ += bytes_per_active + entry->first.size();
    }
    *entry->second = {anchor, path_size, plan_.item_number()};
    return entry->second;
}

void Directories::deactivate(Active::iterator directory) {
    active_bytes_ -= bytes_per_active + directory->first.size();
    active_.erase(directory);
}

// If this fails, so does the member that needed it, and that is what the user hears of.
void Directories::reopen(const fs::AnchoredPath& at, const DirectoryRecord& record) {
    fs::Metadata working = {.mode = record.working_mode & ALLPERMS,
                            .attributes = record.working_acls};
    if (record.metadata.owner) working.owner = record.working_owner;
    bool is_closed_to_us = false;
    const auto note_failure = [&](const unpack_op& op, std::string_view) {
        if (op.code == UNPACK_OPEN_DIRECTORY && op.result == -EACCES) is_closed_to_us = true;
    };
    script_.change(at, true, working, note_failure);
    script_.run();
    if (!is_closed_to_us) return;
    script_.change(at, false, working, note_failure);
    script_.change(at, true, working, note_failure);
    script_.run();
}

LookupResult Directories::make(Node& parent, std::string_view leaf, uint32_t mode,
                               std::string_view name) {
    const LookupResult made = tree_.make_directory(parent, leaf, mode, name);
    if (made.node == nullptr) return made;
    forget(tree_.absolute_path(*made.node));
    made.node->has_record = false;
    return made;
}

// Whether the earlier record has been applied depends on the threads, and the result must not.
// Most of it is undone or set again. Its plain attributes cannot be, so they are made sure of.
void Directories::supersede(const Node& node, DirectoryRecord earlier) {
    drop_messages(earlier.serial);
    std::erase_if(earlier.metadata.attributes, is_acl);
    if (earlier.metadata.attributes.empty()) return;
    plan_.drain();
    script_.change(tree_.path_of(node), true, {.attributes = earlier.metadata.attributes},
                   [](const unpack_op&, std::string_view) {});
    script_.run();
}

void Directories::add(Node& node, DirectoryRecord record) {
    if (std::optional<DirectoryRecord> earlier = find(node)) supersede(node, std::move(*earlier));
    record.serial = serials_++;
    record.working_mode = node.mode;
    record.working_owner = node.owner;
    std::string path = tree_.absolute_path(node);
    records_.put(path, record.encode());
    node.active = activate(std::move(path), tree_.anchor_of(node), node.path_size);
    node.has_record = true;
}

void Directories::forget(const std::string& path) {
    const std::optional<DirectoryRecord> record = load(path);
    if (!record) return;
    drop_messages(record->serial);
    records_.put(path, {});
    if (const auto active = active_.find(path); active != active_.end()) deactivate(active);
}

int Directories::remove(Node& parent, std::string_view leaf, bool recursive) {
    plan_.drain();
    tree_.forget(parent, leaf);
    const fs::AnchoredPath directory = tree_.path_of(parent);
    const int error =
        remove_now(directory, std::string(leaf), recursive, [&](const fs::AnchoredPath& at) {
            const std::string path = tree_.absolute_path(at);
            const std::optional<DirectoryRecord> record = load(path);
            if (!record || active_.contains(path)) return;
            reopen(at, *record);
            activate(path, at.anchor, at.path.size());
        });
    if (error == 0 && leaf != ".") forget(tree_.absolute_path(directory / leaf));
    return error;
}

void Directories::finish_idle() {
    // Members that change nothing fill no batch.
    if (active_bytes_ > max_active_bytes) plan_.drain();
    const uint64_t member = plan_.first_pending_item();
    if (std::exchange(swept_before_, member) != member) finish_used_before(member);
}

void Directories::finish_all() {
    plan_.drain();
    finish_used_before(UINT64_MAX);
}

// A directory is used whenever one inside it is, so this order puts each after all that it holds.
void Directories::finish_used_before(uint64_t member) {
    std::vector<Active::iterator> idle;
    for (auto one = active_.end(); one != active_.begin();) {
        if ((--one)->second->last_use < member) idle.push_back(one);
    }
    std::ranges::stable_sort(idle, {}, [](Active::iterator one) { return one->second->last_use; });
    for (const Active::iterator one : idle) {
        finish(one->first, *one->second);
        deactivate(one);
    }
    script_.run();
    store_messages();
}

void Directories::finish(const std::string& path, const ActiveDirectory& directory) {
    const fs::AnchoredPath at = {directory.anchor, path.substr(path.size() - directory.path_size)};
    DirectoryRecord record = *load(path);
    // Opening it would show whether a later member has taken its place.
    if (!record.can_open && !is_directory_now(at)) return;
    if (record.working_acls.empty() && std::ranges::any_of(record.metadata.attributes, is_acl)) {
        for (const char* name : {access_acl_name, default_acl_name}) {
            const std::string value = get_attribute_now(at, name);
            record.working_acls.push_back({name, value.empty() ? empty_acl() : value});
        }
        records_.put(path, record.encode());
    }
    const auto on_failure = [this, serial = record.serial, name = std::move(record.name)](
                                const unpack_op& op, std::string_view attribute) {
        Forwarder held(plan_, [&](auto type, auto text) { hold_message(serial, type, text); });
        report_failure({op, attribute, {name}}, OldFiles::replace, held);
    };
    script_.change(at, record.can_open, record.metadata, on_failure);
}

// Each is its type, its text and a NUL.
void Directories::hold_message(uint64_t serial, Messages::Type type, std::string_view text) {
    if (serial != held_serial_) store_messages();
    held_serial_ = serial;
    held_.append(1, static_cast<char>(type)).append(text).append(1, '\0');
    has_messages_ = true;
}

// A directory that is finished twice fails twice, and the user hears of it once.
void Directories::store_messages() {
    if (!held_.empty()) messages_.put(std::to_string(held_serial_), std::exchange(held_, {}));
}

void Directories::drop_messages(uint64_t serial) {
    if (has_messages_) messages_.put(std::to_string(serial), {});
}

void Directories::report() {
    for (uint64_t serial = serials_; has_messages_ && serial-- > 0;) {
        const std::string held = messages_.get(std::to_string(serial));
        for (size_t start = 0; start < held.size(); start = held.find('\0', start + 1) + 1) {
            plan_.say(static_cast<Messages::Type>(held[start]), &held[start + 1]);
        }
    }
    has_messages_ = false;
    plan_.drain();
}

}  // namespace ac::tarx
