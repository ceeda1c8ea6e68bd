#include "utils/du/saved/json_events.h"

// RapidJSON 1.1 adds to a null pointer to learn that its empty stack is too small.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <system_error>

#include "common/io/descriptors.h"

namespace ac::du {
namespace {

constexpr size_t buffer_size = 64 * 1024;
// The parser holds a value whole. This has room for the longest name, all in escapes.
constexpr uint64_t max_value_bytes = 8 << 20;

template <typename Take>
struct EventHandler : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, EventHandler<Take>> {
    explicit EventHandler(Take to) : take(to) {}

    // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
    bool Null() { return take({JsonEvent::null}); }
    bool Bool(bool value) { return take({JsonEvent::boolean, value ? "true" : "false"}); }
    bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
        return take({JsonEvent::number, {text, size}});
    }
    bool String(const char* text, unsigned size, bool /*copy*/) {
        return take({JsonEvent::string, {text, size}});
    }
    bool Key(const char* text, unsigned size, bool /*copy*/) {
        return take({JsonEvent::key, {text, size}});
    }
    bool StartObject() { return take({JsonEvent::start_object}); }
    bool EndObject(unsigned /*count*/) { return take({JsonEvent::end_object}); }
    bool StartArray() { return take({JsonEvent::start_array}); }
    bool EndArray(unsigned /*count*/) { return take({JsonEvent::end_array}); }
    // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

    Take take;
};

}  // namespace

// What RapidJSON reads from. A NUL stands for the end.
class JsonFile::Stream {
  public:
    using Ch = char;

    explicit Stream(JsonFile& file) : file_(file) {}

    // NOLINTBEGIN(readability-identifier-naming,readability-convert-member-functions-to-static)
    char Peek() const { return file_.buffer_[file_.next_]; }
    char Take() {
        const char byte = Peek();
        if (!file_.ran_out() && ++file_.next_ == file_.buffer_.size()) file_.fill();
        return byte;
    }
    size_t Tell() const { return file_.offset(); }
    // Only for parsing in place.
    char* PutBegin() { return nullptr; }
    void Put(char /*byte*/) {}
    size_t PutEnd(char* /*start*/) { return 0; }
    // NOLINTEND(readability-identifier-naming,readability-convert-member-functions-to-static)

  private:
    JsonFile& file_;
};

void JsonFile::fill() {
    buffer_offset_ += std::exchange(next_, 0);
    if (buffer_offset_ - last_event_offset_ > max_value_bytes) {
        throw JsonError("a value is longer than 8 MiB");
    }
    buffer_.resize(buffer_size);
    size_t size = 0;
    while (size < buffer_size) {
        const ssize_t count = read_some(fd_, &buffer_[size], buffer_size - size);
        if (count < 0) throw std::system_error(static_cast<int>(-count), std::generic_category());
        if (count == 0) break;
        size += count;
    }
    buffer_.resize(size);
}

std::string_view JsonFile::start() {
    if (buffer_.empty()) fill();
    return buffer_;
}

void JsonFile::parse(const std::function<void(const JsonEvent&)>& take) {
    Stream stream(*this);
    if (constexpr std::string_view bom = "\xef\xbb\xbf"; start().starts_with(bom)) {
        while (offset() < bom.size()) stream.Take();
    }
    EventHandler handler([&](const JsonEvent& event) {
        last_event_offset_ = offset();
        take(event);
        return true;
    });
    constexpr unsigned flags =
        rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, handler);
    if (!ran_out() && stream.Peek() == '\0') throw JsonError("a NUL byte");
    if (!result.IsError()) return;
    // It is a sentence, which here becomes the end of one.
    std::string cause = rapidjson::GetParseError_En(result.Code());
    cause[0] = static_cast<char>(cause[0] - 'A' + 'a');
    if (cause.ends_with('.')) cause.pop_back();
    throw JsonError(cause);
}

}  // namespace ac::du
