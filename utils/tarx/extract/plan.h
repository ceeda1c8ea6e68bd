// Gathers members into batches, in such a way that writing the batches at once gives the same tree
// as writing the members in order.
//
// Every path has a key, a hash of its place. A batch that uses the key of an earlier one waits for
// it. Anything harder, such as a member that takes a directory's place, is left to the caller, who
// drains the plan and looks at the disk. Messages travel in the batches, and so keep their order.
#pragma once

#include "utils/tarx/extract/bloom.h"
#include "utils/tarx/extract/settings.h"
#include "utils/tarx/extract/writers.h"

namespace ac::tarx {

// One name in a directory. Both are shorter than PATH_MAX.
struct Site {
    const Place& directory;
    std::string_view leaf;
    uint64_t key;
};

class Plan : public Messages {
  public:
    // ARCHIVE is the file that copy() reads.
    Plan(Engine& engine, int archive, OldFiles old_files, Messages& console);

    void say(Type type, std::string_view text) override;

    // Members are numbered from 1, in archive order.
    void next_member() { member_number_++; }
    uint64_t member_number() const { return member_number_; }
    // All before this one are written.
    uint64_t first_pending_member() const { return first_pending_member_; }

    // The name must be free, with nothing pending on it.
    void make_directory(const Site& site, uint32_t mode, std::string_view name);

    // A member is begin(), any of the next five, and end(). SOURCE is that of a hard link.
    // The subject's texts are shorter than PATH_MAX, and last until the member ends.
    void begin(const Site& site, unpack_op op, Subject subject, const Site* source = nullptr);
    void add(const unpack_op& op);
    void write(const Input::Chunk& chunk, std::string_view bytes, uint64_t offset);
    void copy(uint64_t from, uint64_t size, uint64_t offset);
    void set_attribute(std::string_view name, std::string_view value);
    // CALLBACK gets the last operation, with its result, by the next drain. It holds SIZE bytes.
    void when_done(std::function<void(const unpack_op&)> callback, size_t size);
    void end();

    // Does all that is pending. An open member stays open.
    void drain();
    // Drains if anything is pending on KEY.
    void settle(uint64_t key);
    bool may_have_touched(uint64_t key) const { return touched_.may_have(key); }
    // On this thread, ahead of all that is pending.
    void run_now(Script& script, Handover& handover) { writers_.run_now(script, handover); }

    // For a huge member, which is open.
    bool has_helpers() const { return writers_.has_helpers(); }
    // Drains, and gives its descriptor, which lasts until end(), or a negative number.
    int await_descriptor();

  private:
    void note(Note::About about, size_t first_op, Subject subject, Type type = {});
    void use(uint64_t key);
    void make_room(size_t text);
    void submit(bool full);
    void retire(const Batch& batch);

    OldFiles old_files_;
    Messages& console_;
    Bloom touched_;
    uint64_t member_number_ = 0;
    uint64_t first_pending_member_ = 0;

    std::unique_ptr<Batch> batch_;
    bool is_open_ = false;  // the member in hand, whose subject and key follow
    Subject subject_;
    uint64_t key_ = 0;
    Writers writers_;
};

}  // namespace ac::tarx
