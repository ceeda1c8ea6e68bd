// Compares members with the files on disk, on several threads.
//
// The reading thread gathers steps into batches, and any thread runs a batch. A small member is one
// step. A large one is opened at once, so that its data can be skipped if the size is wrong, and
// each piece of it is a step. What the steps find is told in archive order, and so is all that is
// said to the Comparer.
#pragma once

#include "common/run/ordered_queue.h"
#include "common/run/thread_pool.h"
#include "utils/tarx/archive/input.h"
#include "utils/tarx/compare/compared_file.h"

namespace ac::tarx {

class Comparer : public Messages {
  public:
    Comparer(Engine& engine, const ExtractSettings& settings, Messages& console);
    ~Comparer() override { queue_.stop(); }

    // MEMBER's data is next in INPUT. Its names start from DIRECTORY, which must stay open until
    // the next drain. TICK is called inside a large member. Throws StreamError.
    void compare(const Member& member, int directory, Input& input,
                 const std::function<void()>& tick);
    void say(Type type, std::string_view text) override;
    // Completes all that is pending. It may be called while the input is being read.
    void drain();

  private:
    struct Subject {
        ComparedFile file;
        bool differs = false;  // in its contents, as has been told
    };
    struct Step {
        enum class Check { nothing, whole, data, hole } check = Check::nothing;
        std::shared_ptr<Subject> subject;
        Extent extent{};
        std::string_view bytes;
        Findings findings;
    };
    struct Batch {
        std::vector<Step> steps;
        std::vector<Input::Chunk> chunks;  // that hold the steps' bytes
        size_t size = 0;
    };

    static void run(Batch& batch);
    void compare_pieces(const Member& member, const std::shared_ptr<Subject>& subject, Input& input,
                        const std::function<void()>& tick);
    void add(Step step, size_t size, const Input::Chunk& chunk = nullptr);
    void submit();
    void report(const Batch& batch);

    const ExtractSettings& settings_;
    Messages& console_;
    unsigned threads_;
    Batch batch_;
    OrderedQueue<Batch> queue_;
    ThreadPool pool_;
};

}  // namespace ac::tarx
