#include "utils/tarx/extract/plan.h"

#include <algorithm>

#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {
namespace {

constexpr size_t megabyte = 1024 * 1024;

// A batch ends with the member that takes it past the first of these, or inside one at the second.
constexpr size_t enough_held = 2 * Input::chunk_size;
constexpr size_t max_held = 4 * Input::chunk_size;
constexpr uint64_t enough_copied = 2 * megabyte;
constexpr uint64_t max_copied = 16 * megabyte;
constexpr size_t max_words = megabyte / 4;

// All that a member needs if it is not opened, and so cannot go on in another batch.
constexpr size_t ops_a_member = 8;

unpack_op data_op(unpack_code code, uint64_t from, uint64_t size, uint64_t offset) {
    unpack_op op = {.code = static_cast<__u16>(code)};
    op.data = {from, size, static_cast<__s64>(offset)};
    return op;
}

}  // namespace

Plan::Plan(Engine& engine, int archive, OldFiles old_files, Messages& console)
    : Messages(console),
      old_files_(old_files),
      console_(console),
      touched_(megabyte),
      batch_(new Batch{.number = 1}),
      writers_(engine, archive, [this](const Batch& batch) { retire(batch); }) {}

void Plan::note(Note::About about, size_t first_op, Subject subject, Type type) {
    batch_->notes.push_back(
        {about, type, first_op, batch_->words.size(), subject.name.size(), subject.link.size()});
    batch_->words.append(subject.name).append(subject.link);
    batch_->held_bytes += sizeof(Note) + subject.name.size() + subject.link.size();
}

void Plan::say(Type type, std::string_view text) {
    if (batch_->words.size() >= max_words) submit(false);
    note(Note::About::nothing, 0, {text}, type);
}

void Plan::make_directory(const Site& site, uint32_t mode, std::string_view name) {
    if (!batch_->directories.has_room(2, site.directory.path.size() + site.leaf.size() + 3) ||
        batch_->words.size() >= max_words) {
        submit(false);
    }
    Script& script = batch_->directories;
    script.enter(UNPACK_ENTER, site.directory);
    note(Note::About::directory, script.ops().size(), {name});
    script.add({.code = UNPACK_MKDIR, .name = script.keep(site.leaf), .mode = mode});
    touched_.add(site.key);
    batch_->keys.push_back(site.key);
}

void Plan::use(uint64_t key) {
    if (touched_.may_have(key)) batch_->after = std::max(batch_->after, writers_.last_with(key));
    touched_.add(key);
    batch_->keys.push_back(key);
}

void Plan::begin(const Site& site, unpack_op op, Subject subject, const Site* source) {
    const std::string_view other = source != nullptr ? source->leaf : subject.link;
    const size_t text = site.directory.path.size() + site.leaf.size() + other.size() +
                        (source != nullptr ? source->directory.path.size() : 0);
    if (!batch_->members.has_room(ops_a_member, text + 8)) submit(true);

    Script& script = batch_->members;
    use(site.key);
    script.enter(UNPACK_ENTER, site.directory);
    if (source != nullptr) {
        use(source->key);
        script.enter(UNPACK_ENTER_SOURCE, source->directory);
    }
    op.name = script.keep(site.leaf);
    if (op.code == UNPACK_LINK || op.code == UNPACK_SYMLINK) op.other = script.keep(other);
    note(Note::About::member, script.ops().size(), subject);
    script.add(op);

    is_open_ = op.code == UNPACK_CREATE || op.code == UNPACK_OPEN_DIRECTORY;
    subject_ = subject;
    key_ = site.key;
}

void Plan::make_room(size_t text) {
    if (!is_open_) return;
    if (!batch_->members.has_room(1, text) || batch_->held_bytes >= max_held ||
        batch_->copied_bytes >= max_copied) {
        submit(true);
    }
}

void Plan::add(const unpack_op& op) {
    make_room(0);
    batch_->members.add(op);
}

void Plan::write(const Input::Chunk& chunk, std::string_view bytes, uint64_t offset) {
    add(data_op(UNPACK_WRITE, reinterpret_cast<uint64_t>(bytes.data()), bytes.size(), offset));
    if (batch_->chunks.empty() || batch_->chunks.back() != chunk) {
        batch_->chunks.push_back(chunk);
        batch_->held_bytes += Input::chunk_size;
    }
}

void Plan::copy(uint64_t from, uint64_t size, uint64_t offset) {
    add(data_op(UNPACK_COPY, from, size, offset));
    batch_->copied_bytes += size;
}

void Plan::set_attribute(std::string_view name, std::string_view value) {
    make_room(name.size() + 1);
    batch_->members.set_attribute(name, value);
    batch_->held_bytes += value.size();
}

void Plan::when_done(std::function<void(const unpack_op&)> callback, size_t size) {
    batch_->callbacks.emplace_back(batch_->members.ops().size() - 1, std::move(callback));
    batch_->held_bytes += size;
}

void Plan::end() {
    if (is_open_ && !batch_->members.has_room(1, 0)) submit(true);
    if (std::exchange(is_open_, false)) batch_->members.add({.code = UNPACK_CLOSE});
    if (batch_->held_bytes >= enough_held || batch_->copied_bytes >= enough_copied) submit(true);
}

void Plan::submit(bool full) {
    std::unique_ptr<Batch> last = std::exchange(batch_, std::make_unique<Batch>());
    batch_->number = last->number + 1;
    last->last_member = member_number_;
    if (is_open_) {
        batch_->from = last->to = std::make_shared<Handover>();
        batch_->after = last->number;
        batch_->keys.push_back(key_);
        note(Note::About::member, 0, subject_);
    }
    writers_.submit(std::move(last), full);
}

void Plan::drain() {
    if (!batch_->notes.empty()) submit(false);
    writers_.drain();
    first_pending_member_ = member_number_;
}

int Plan::await_descriptor() {
    drain();
    return batch_->from->member.fd;
}

void Plan::settle(uint64_t key) {
    const std::vector<uint64_t>& keys = batch_->keys;
    if (std::ranges::find(keys, key) != keys.end() || writers_.last_with(key) != 0) drain();
}

void Plan::retire(const Batch& batch) {
    for (const auto& [index, callback] : batch.callbacks) callback(batch.members.ops()[index]);
    first_pending_member_ = batch.last_member;
    report(batch, old_files_, console_);
}

}  // namespace ac::tarx
