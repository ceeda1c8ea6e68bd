// Gathers file operations into batches, in such a way that running the batches at once gives the
// same tree as running the operations in order.
//
// Every path has a key, a hash that the caller chooses. A batch that uses the key of an earlier one
// waits for it. Anything harder, such as a file that takes a directory's place, is left to the
// caller, who drains the plan and looks at the disk. Messages travel in the batches, and so keep
// their order among the failures.
#pragma once

#include "common/fs/ops/bloom.h"
#include "common/fs/ops/writers.h"

namespace ac::fs {

// One name in a directory. Both are shorter than PATH_MAX.
struct PlannedName {
    const AnchoredPath& directory;
    std::string_view leaf;
    uint64_t key;
};

// What the caller's messages call a file, and what it is made from or leads to. The plan only
// hands these back. Both are shorter than PATH_MAX.
struct FileLabel {
    std::string_view name;
    std::string_view other;
};

struct OpFailure {
    const unpack_op& op;
    std::string_view attribute;  // the name of the one that it sets, if any
    FileLabel label;
    bool on_symlink = false;  // the file is a symlink that the plan makes
};

// For one thread. Whatever has not been drained when it is destroyed may be left undone.
class Plan {
  public:
    // Both are called on the plan's thread, in the order of planning, from inside its functions.
    struct Listener {
        std::function<void(int tag, std::string_view text)> on_message;
        std::function<void(const OpFailure&)> on_failure;
    };

    Plan(Engine& engine, Listener listener);

    // The listener gets it once all that was planned before is done.
    void post_message(int tag, std::string_view text);

    // Items are the caller's units of work, numbered from 1. It learns by them how far the plan is.
    void next_item() { item_number_++; }
    uint64_t item_number() const { return item_number_; }
    // All before this one are done.
    uint64_t first_pending_item() const { return first_pending_item_; }

    // The name must be free, with nothing pending on it.
    void make_directory(const PlannedName& at, uint32_t mode, std::string_view name);

    // A file is one of the three that begin it, any of the next five, and end(). If it cannot be
    // made, the rest is not tried. The label's texts last until the file ends.
    void begin(const PlannedName& at, const unpack_op& op, FileLabel label);
    void begin_symlink(const PlannedName& at, std::string_view text, uint16_t flags,
                       FileLabel label);
    void begin_hard_link(const PlannedName& at, const PlannedName& source, uint16_t flags,
                         FileLabel label);
    void add(const unpack_op& op);
    // BYTES, at least one, lie in BUFFER, which the plan holds until they are written. Only this
    // thread takes and drops references to it.
    void write(const std::shared_ptr<char[]>& buffer, size_t buffer_size, std::string_view bytes,
               uint64_t offset);
    // Appends: never after a write. SOURCE must stay open until the file is done.
    void copy(int source, uint64_t from, uint64_t size, uint64_t offset);
    void set_attribute(std::string_view name, std::string_view value);
    // CALLBACK gets the last operation, with its result, by the next drain. It holds SIZE bytes.
    void when_done(std::function<void(const unpack_op&)> callback, size_t size);
    void end();

    // Does all that is pending. An open file stays open.
    void drain();
    // Drains if anything is pending on KEY.
    void settle(uint64_t key);
    bool may_have_touched(uint64_t key) const { return touched_.may_have(key); }
    // On this thread, ahead of all that is pending.
    void run_now(Script& script, ResumeState& state) { writers_.run_now(script, state); }

    bool has_helpers() const { return writers_.has_helpers(); }
    // For an open file. Drains, and gives its descriptor, which lasts until end(), or a negative
    // number.
    int await_descriptor();

  private:
    void begin_file(const PlannedName& at, unpack_op op, FileLabel label, std::string_view other,
                    const PlannedName* source);
    void note(Note::About about, size_t first_op, FileLabel label, int tag = 0);
    void use(uint64_t key);
    void make_room(size_t text);
    void submit(bool full);
    void retire(const Batch& batch);
    void report_failures(const Script& script, size_t first_op, FileLabel label) const;

    Listener listener_;
    Bloom touched_;
    uint64_t item_number_ = 0;
    uint64_t first_pending_item_ = 0;

    std::unique_ptr<Batch> batch_;
    bool is_open_ = false;  // the file in hand, whose label and key follow
    FileLabel label_;
    uint64_t key_ = 0;
    Writers writers_;
};

}  // namespace ac::fs
