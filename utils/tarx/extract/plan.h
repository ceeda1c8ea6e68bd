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

// What messages call a member. Both are shorter than PATH_MAX, and last until the member ends.
struct Subject {
    std::string_view name;
    std::string_view link;
};

class Plan : public Messages {
  public:
    // ARCHIVE is the file that copy() reads.
    Plan(Engine& engine, int archive, OldFiles old_files, Messages& console);

    void say(Type type, std::string_view text) override;

    // The name must be free, with nothing pending on it.
    void make_directory(const Site& site, uint32_t mode, std::string_view name);

    // A member is begin(), any of the next five, and end(). SOURCE is that of a hard link.
    void begin(const Site& site, unpack_op op, Subject subject, const Site* source = nullptr);
    void add(const unpack_op& op);
    void write(const Input::Chunk& chunk, std::string_view bytes, uint64_t offset);
    void copy(uint64_t from, uint64_t size, uint64_t offset);
    void set_attribute(std::string_view name, std::string_view value);
    void follow_all_earlier() { batch_->after = batch_->number - 1; }
    void end();

    // Does all that is pending. An open member stays open.
    void drain();
    // Drains if anything is pending on KEY.
    void settle(uint64_t key);
    bool may_have_touched(uint64_t key) const { return touched_.may_have(key); }
    // Whether this run made the symlink with that unpack_identity. When in doubt, yes.
    bool has_planted(uint64_t identity) const { return lost_track_ || planted_.may_have(identity); }

    // For a huge member, which is open.
    bool has_helpers() const { return writers_.has_helpers(); }
    // Drains, and gives its descriptor, which lasts until end(), or a negative number.
    int await_descriptor();
    // Whether a batch is waiting behind another.
    bool is_behind() { return writers_.unfinished() > 1; }
    // Where in the file a copy has failed since await_descriptor(), as of the last drain.
    std::optional<int64_t> failed_copy() const { return failed_copy_; }

  private:
    void note(Note::About about, size_t first_op, Subject subject, Type type = {});
    void use(uint64_t key);
    void make_room(size_t text);
    void submit(bool full);
    void retire(const Batch& batch);

    OldFiles old_files_;
    Messages& console_;
    Bloom touched_;
    Bloom planted_;
    bool lost_track_ = false;
    std::optional<int64_t> failed_copy_;

    std::unique_ptr<Batch> batch_;
    bool is_open_ = false;  // the member in hand, whose subject and key follow
    Subject subject_;
    uint64_t key_ = 0;
    Writers writers_;
};

}  // namespace ac::tarx
