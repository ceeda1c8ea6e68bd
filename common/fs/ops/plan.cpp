#include "common/fs/ops/plan.h"

#include <algorithm>

namespace ac::fs {
namespace {

constexpr size_t megabyte = 1024 * 1024;

// A batch ends with the file that takes it past the first of these, or inside one at the second.
constexpr size_t enough_held = 2 * megabyte;
constexpr size_t max_held = 4 * megabyte;
constexpr uint64_t enough_copied = 2 * megabyte;
constexpr uint64_t max_copied = 16 * megabyte;
constexpr size_t max_note_text = megabyte / 4;

// All that a file needs if it is not opened, and so cannot go on in another batch.
constexpr size_t ops_per_unopened_file = 8;

bool begins_file(const unpack_op& op) {
    return op.code >= UNPACK_CREATE && op.code <= UNPACK_SELECT;
}

unpack_op data_op(unpack_code code, uint64_t from, uint64_t size, uint64_t offset) {
    unpack_op op = {.code = static_cast<__u16>(code)};
    op.data = {from, size, static_cast<__s64>(offset)};
    return op;
}

}  // namespace

Plan::Plan(Engine& engine, Listener listener)
    : listener_(std::move(listener)),
      touched_(megabyte),
      batch_(new Batch{.number = 1}),
      writers_(engine, [this](const Batch& batch) { retire(batch); }) {}

void Plan::note(Note::About about, size_t first_op, FileLabel label, int tag) {
    batch_->notes.push_back(
        {about, tag, first_op, batch_->note_text.size(), label.name.size(), label.other.size()});
    batch_->note_text.append(label.name).append(label.other);
    batch_->held_bytes += sizeof(Note) + label.name.size() + label.other.size();
}

void Plan::post_message(int tag, std::string_view text) {
    if (batch_->note_text.size() >= max_note_text) submit(false);
    note(Note::About::nothing, 0, {text}, tag);
}

void Plan::make_directory(const PlannedName& at, uint32_t mode, std::string_view name) {
    if (!batch_->directories.has_room(2, at.directory.path.size() + at.leaf.size() + 3) ||
        batch_->note_text.size() >= max_note_text) {
        submit(false);
    }
    Script& script = batch_->directories;
    script.enter(UNPACK_ENTER, at.directory);
    note(Note::About::directory, script.ops().size(), {name});
    script.add({.code = UNPACK_MKDIR, .name = script.keep(at.leaf), .mode = mode});
    touched_.add(at.key);
    batch_->keys.push_back(at.key);
}

void Plan::use(uint64_t key) {
    if (touched_.may_have(key)) batch_->after = std::max(batch_->after, writers_.last_with(key));
    touched_.add(key);
    batch_->keys.push_back(key);
}

void Plan::begin(const PlannedName& at, const unpack_op& op, FileLabel label) {
    begin_file(at, op, label, {}, nullptr);
}

void Plan::begin_symlink(const PlannedName& at, std::string_view text, uint16_t flags,
                         FileLabel label) {
    begin_file(at, {.code = UNPACK_SYMLINK, .flags = flags}, label, text, nullptr);
}

void Plan::begin_hard_link(const PlannedName& at, const PlannedName& source, uint16_t flags,
                           FileLabel label) {
    begin_file(at, {.code = UNPACK_LINK, .flags = flags}, label, source.leaf, &source);
}

void Plan::begin_file(const PlannedName& at, unpack_op op, FileLabel label, std::string_view other,
                      const PlannedName* source) {
    const size_t text = at.directory.path.size() + at.leaf.size() + other.size() +
                        (source != nullptr ? source->directory.path.size() : 0);
    if (!batch_->files.has_room(ops_per_unopened_file, text + 8)) submit(true);

    Script& script = batch_->files;
    use(at.key);
    script.enter(UNPACK_ENTER, at.directory);
    if (source != nullptr) {
        use(source->key);
        script.enter(UNPACK_ENTER_SOURCE, source->directory);
    }
    op.name = script.keep(at.leaf);
    if (op.code == UNPACK_LINK || op.code == UNPACK_SYMLINK) op.other = script.keep(other);
    note(Note::About::file, script.ops().size(), label);
    script.add(op);

    is_open_ = op.code == UNPACK_CREATE || op.code == UNPACK_OPEN_DIRECTORY;
    label_ = label;
    key_ = at.key;
}

void Plan::make_room(size_t text) {
    if (!is_open_) return;
    if (!batch_->files.has_room(1, text) || batch_->held_bytes >= max_held ||
        batch_->copied_bytes >= max_copied) {
        submit(true);
    }
}

void Plan::add(const unpack_op& op) {
    make_room(0);
    batch_->files.add(op);
}

void Plan::write(const std::shared_ptr<char[]>& buffer, size_t buffer_size, std::string_view bytes,
                 uint64_t offset) {
    add(data_op(UNPACK_WRITE, reinterpret_cast<uint64_t>(bytes.data()), bytes.size(), offset));
    if (batch_->buffers.empty() || batch_->buffers.back() != buffer) {
        batch_->buffers.push_back(buffer);
        batch_->held_bytes += buffer_size;
    }
}

void Plan::copy(int source, uint64_t from, uint64_t size, uint64_t offset) {
    unpack_op op = data_op(UNPACK_COPY, from, size, offset);
    op.source = source;
    add(op);
    batch_->copied_bytes += size;
}

void Plan::set_attribute(std::string_view name, std::string_view value) {
    make_room(name.size() + 1);
    batch_->files.set_attribute(name, value);
    batch_->held_bytes += value.size();
}

void Plan::when_done(std::function<void(const unpack_op&)> callback, size_t size) {
    batch_->callbacks.emplace_back(batch_->files.ops().size() - 1, std::move(callback));
    batch_->held_bytes += size;
}

void Plan::end() {
    if (is_open_ && !batch_->files.has_room(1, 0)) submit(true);
    if (std::exchange(is_open_, false)) batch_->files.add({.code = UNPACK_CLOSE});
    if (batch_->held_bytes >= enough_held || batch_->copied_bytes >= enough_copied) submit(true);
}

void Plan::submit(bool full) {
    std::unique_ptr<Batch> last = std::exchange(batch_, std::make_unique<Batch>());
    batch_->number = last->number + 1;
    last->last_item = item_number_;
    if (is_open_) {
        batch_->from = last->to = std::make_shared<ResumeState>();
        batch_->after = last->number;
        batch_->keys.push_back(key_);
        note(Note::About::file, 0, label_);
    }
    writers_.submit(std::move(last), full);
}

void Plan::drain() {
    if (!batch_->notes.empty()) submit(false);
    writers_.drain();
    first_pending_item_ = item_number_;
}

int Plan::await_descriptor() {
    drain();
    return batch_->from->fd.get();
}

void Plan::settle(uint64_t key) {
    const std::vector<uint64_t>& keys = batch_->keys;
    if (std::ranges::find(keys, key) != keys.end() || writers_.last_with(key) != 0) drain();
}

void Plan::retire(const Batch& batch) {
    for (const auto& [index, callback] : batch.callbacks) callback(batch.files.ops()[index]);
    first_pending_item_ = batch.last_item;
    const std::string_view all = batch.note_text;
    for (const Note& note : batch.notes) {
        const std::string_view text = all.substr(note.start, note.size);
        if (note.about == Note::About::nothing) {
            listener_.on_message(note.tag, text);
        } else {
            report_failures(note.about == Note::About::file ? batch.files : batch.directories,
                            note.first_op,
                            {text, all.substr(note.start + note.size, note.other_size)});
        }
    }
}

void Plan::report_failures(const Script& script, size_t first_op, FileLabel label) const {
    const std::span<const unpack_op> ops = script.ops().subspan(first_op);
    for (const unpack_op& op : ops) {
        if (begins_file(op) && &op != ops.data()) return;
        if (op.result == 0) continue;
        listener_.on_failure({op, script.attribute_of(op), label, ops[0].code == UNPACK_SYMLINK});
    }
}

}  // namespace ac::fs
