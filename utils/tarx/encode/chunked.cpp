#include "utils/tarx/encode/chunked.h"

#include "common/run/ordered_queue.h"
#include "common/run/thread_pool.h"

namespace ac::tarx {
namespace {

class ChunkedEncoder final : public Sink {
  public:
    ChunkedEncoder(std::unique_ptr<ChunkFormat> format, size_t chunk_size, Sink& out,
                   unsigned threads)
        : format_(std::move(format)),
          chunk_size_(chunk_size),
          max_chunks_(2 * threads - 1),
          out_(out),
          pool_(threads - 1, [this] { queue_.serve(compress_); }) {}
    ~ChunkedEncoder() override { queue_.stop(); }

    void write(std::string_view bytes) override {
        while (!bytes.empty()) {
            if (next_.input.size() == chunk_size_) submit();
            const std::string_view part = bytes.substr(0, chunk_size_ - next_.input.size());
            next_.input += part;
            bytes.remove_prefix(part.size());
        }
    }

    void finish() override {
        next_.is_last = true;
        queue_.push(std::move(next_));
        queue_.wake_helper();
        while (queue_.size() > 0) format_->join(queue_.pop(compress_), out_);
    }

  private:
    void submit() {
        queue_.push(std::move(next_));
        pool_.grow();
        queue_.wake_helper();
        next_ = {};
        if (queue_.size() >= max_chunks_) {
            // Its memory serves again, which saves a page fault for every 4 KiB.
            next_ = queue_.pop(compress_);
            format_->join(next_, out_);
            next_.input.clear();
        }
        next_.input.reserve(chunk_size_);
    }

    const std::unique_ptr<ChunkFormat> format_;
    const std::function<void(Chunk&)> compress_ = [this](Chunk& one) { format_->compress(one); };
    const size_t chunk_size_;
    const size_t max_chunks_;
    Sink& out_;
    Chunk next_;
    OrderedQueue<Chunk> queue_;
    ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Sink> make_chunked_encoder(std::unique_ptr<ChunkFormat> format, size_t chunk_size,
                                           Sink& out, unsigned threads) {
    return std::make_unique<ChunkedEncoder>(std::move(format), chunk_size, out, threads);
}

}  // namespace ac::tarx
