#include "utils/tarx/decode/xz_block.h"

namespace ac::tarx {

XzHeader::XzHeader(std::string_view bytes, lzma_check check)
    : block{.version = 1,
            .header_size = static_cast<uint32_t>(bytes.size()),
            .check = check,
            .filters = filters},
      status(lzma_block_header_decode(&block, nullptr,
                                      reinterpret_cast<const uint8_t*>(bytes.data()))) {}

uint64_t XzHeader::memory_when_buffered() const {
    constexpr uint64_t huge = uint64_t{1} << 40;
    if (status != LZMA_OK || block.compressed_size > huge || block.uncompressed_size > huge) {
        return huge;
    }
    return std::min(lzma_raw_decoder_memusage(filters), huge) + packed_size() +
           block.uncompressed_size;
}

lzma_ret XzBlockDecoder::start(const XzHeader& header) {
    if (header.status != LZMA_OK) return header.status;
    block = header.block;
    const lzma_ret status = lzma_block_decoder(&stream, &block);
    block.filters = nullptr;
    return status;
}

bool BufferedXzBlock::start(const XzHeader& header) {
    if (unpacked_size_ != header.block.uncompressed_size) unpacked_.reset();
    packed_.reset();
    packed_size_ = header.packed_size();
    unpacked_size_ = header.block.uncompressed_size;
    memory_ = header.memory_when_buffered();
    gathered_ = delivered_ = decoded_ = 0;
    status_ = LZMA_OK;
    packed_.reset(new (std::nothrow) uint8_t[packed_size_]);
    if (!unpacked_) unpacked_.reset(new (std::nothrow) uint8_t[unpacked_size_]);
    return packed_ && unpacked_ && decoder_.start(header) == LZMA_OK;
}

void BufferedXzBlock::gather(InputBuffer& in) {
    const size_t size = std::min(in.size(), packed_size_ - gathered_);
    std::memcpy(&packed_[gathered_], in.data(), size);
    in.consume(size);
    gathered_ += size;
}

bool BufferedXzBlock::decode_piece() {
    if (status_ != LZMA_OK) return false;
    constexpr size_t piece_size = 256 * 1024;
    lzma_stream& stream = decoder_.stream;
    stream.next_in = packed_.get() + stream.total_in;
    stream.avail_in = gathered_ - stream.total_in;
    stream.next_out = unpacked_.get() + stream.total_out;
    stream.avail_out = std::min(piece_size, unpacked_size_ - stream.total_out);
    lzma_ret status = lzma_code(&stream, LZMA_RUN);
    if (status == LZMA_BUF_ERROR) {
        if (wants_input()) return false;
        status = LZMA_DATA_ERROR;
    }
    {
        const std::scoped_lock lock(mutex_);
        decoded_ = stream.total_out;
        status_ = status;
    }
    advanced_.notify_one();
    return status == LZMA_OK;
}

lzma_ret BufferedXzBlock::read(std::span<char>& room, bool has_helper) {
    const auto has_news = [this] { return decoded_ > delivered_ || status_ != LZMA_OK; };
    while (!has_helper && !has_news()) {
        if (!decode_piece() && status_ == LZMA_OK) return LZMA_BUF_ERROR;
    }
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, has_news);
    const size_t size = std::min(room.size(), decoded_ - delivered_);
    if (size == 0) return status_;
    lock.unlock();
    std::memcpy(room.data(), &unpacked_[delivered_], size);
    delivered_ += size;
    room = room.subspan(size);
    return LZMA_OK;
}

}  // namespace ac::tarx
