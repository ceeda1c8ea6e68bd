#include "utils/tarx/archive/extension_text.h"

#include <charconv>
#include <map>

#include "utils/tarx/archive/pax.h"

namespace ac::tarx {
namespace {

// A record's length and its keyword must lie within this.
constexpr size_t max_head_size = 64 * 1024;

bool locates_member(std::string_view key) {
    return key == "path" || key == "GNU.sparse.name" || key == "size";
}

void append_record(std::string& text, std::string_view key, std::string_view value) {
    const size_t rest = key.size() + value.size() + 3;
    size_t length = rest;
    while (length != rest + std::to_string(length).size()) length++;
    text.append(std::to_string(length)).append(" ").append(key).append("=").append(value) += '\n';
}

struct RecordHead {
    std::string key;
    size_t size;  // up to the value
    uint64_t value_size;
};

// "LENGTH KEY=", for a record within LEFT bytes.
std::optional<RecordHead> parse_head(std::string_view bytes, uint64_t left) {
    uint64_t length = 0;
    const size_t digits = std::from_chars(bytes.begin(), bytes.end(), length).ptr - bytes.begin();
    const size_t key = bytes.find_first_not_of(" \t", digits);
    const size_t equals = bytes.find('=', key);
    if (key == digits || equals == bytes.npos || length > left || length < equals + 2) {
        return std::nullopt;
    }
    return RecordHead{std::string(bytes.substr(key, equals - key)), equals + 1,
                      length - equals - 2};
}

}  // namespace

bool read_long_header(Input& input, uint64_t size, const Limit& limit, std::string& text) {
    const uint64_t end = input.position() + size;
    std::map<std::string, std::string> locating;
    bool is_whole = true;
    std::string value;
    text.clear();
    while (input.position() < end) {
        const uint64_t left = end - input.position();
        const size_t wanted = std::min<uint64_t>(left, max_head_size);
        const std::string_view bytes = input.peek(wanted).substr(0, wanted);
        if (bytes.size() < wanted) throw MemberError(cut_short);
        const std::optional<RecordHead> head = parse_head(bytes, left);
        if (!head) {
            is_whole = is_whole && bytes[0] == '\0';
            break;
        }
        const bool locates = locates_member(head->key);
        const uint64_t used = uses_value(head->key) ? head->value_size : 0;
        is_whole = is_whole && text.size() + head->size + used < limit.max;
        // A name that is cut here is still past its own limit.
        const uint64_t kept = is_whole ? used : locates ? std::min(used, name_limit.max + 1) : 0;
        input.skip(head->size);
        read_text(input, kept, head->value_size + 1, value);
        if (is_whole) {
            append_record(text, head->key, value);
        } else if (locates) {
            locating[head->key] = value;
        }
    }
    if (!input.skip(end - input.position())) throw MemberError(cut_short);
    for (const auto& [key, last] : locating) append_record(text, key, last);
    return is_whole;
}

void read_text(Input& input, uint64_t kept, uint64_t size, std::string& text) {
    text.clear();
    text.reserve(kept);
    while (text.size() < kept) {
        const std::string_view piece = input.peek(1).substr(0, kept - text.size());
        if (piece.empty()) throw MemberError(cut_short);
        text += piece;
        input.skip(piece.size());
    }
    if (!input.skip(size - kept)) throw MemberError(cut_short);
}

}  // namespace ac::tarx
