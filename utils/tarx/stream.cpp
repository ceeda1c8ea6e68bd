#include "utils/tarx/stream.h"

#include "utils/tarx/decode/decoder.h"

namespace ac::tarx {

Stream::Stream(const Settings& settings, Engine& engine, const Messages& messages)
    : file_(settings.archive, settings.reader.record_size, messages),
      is_filtered_(settings.filter.has_value()) {
    if (settings.filter) {
        decoder_ = make_filter(*settings.filter, file_.fd(), [this] { file_.note_stall(); });
        input_.emplace(*decoder_);
        return;
    }
    const std::string head = file_.read_head();
    const Compression format = is_header(head) ? Compression::none : compression_of(head);
    if (format == Compression::none) {
        input_.emplace(file_, head, settings.may_seek ? file_.extent() : std::nullopt);
        return;
    }
    file_.read_freely();
    decoder_ = make_decoder(format, head, file_, engine.threads_within_quota());
    input_.emplace(*decoder_);
}

std::optional<uint64_t> Stream::used() const {
    if (is_filtered_) return std::nullopt;
    return decoder_ ? file_.position() : input_->position();
}

void Stream::finish(Messages& messages) {
    if (decoder_) {
        decoder_->finish();
        if (!decoder_->warning().empty()) messages.notice(decoder_->warning());
    } else {
        file_.leave_at(input_->position());
    }
}

}  // namespace ac::tarx
