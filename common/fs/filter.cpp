#include "common/fs/filter.h"

#include <algorithm>
#include <string>

namespace ac::fs {
namespace {

constexpr size_t word_bytes = 8;
// That an offset can reach.
constexpr size_t max_text_bytes = 256;

// A test for BYTES, starting AT that byte of the word.
walk_test word_test(walk_field field, size_t offset, std::string_view bytes, size_t at) {
    walk_test test = {.field = static_cast<__u8>(field), .offset = static_cast<__u8>(offset)};
    std::fill_n(reinterpret_cast<char*>(&test.mask) + at, bytes.size(), '\xff');
    bytes.copy(reinterpret_cast<char*>(&test.low) + at, bytes.size());
    return test;
}

}  // namespace

Filter::Label Filter::add(walk_test test, Label on_true, Label on_false) {
    if (on_true == on_false) return on_true;
    if (tests_.size() == WALK_MAX_TESTS) return keep;
    test.on_true = on_true;
    test.on_false = on_false;
    tests_.push_back(test);
    return static_cast<Label>(tests_.size() - 1);
}

Filter::Label Filter::range(walk_field field, int64_t min, int64_t max, Label on_true,
                            Label on_false) {
    if (min > max) return on_false;
    const auto low = static_cast<uint64_t>(min);
    return add({~0ULL, low, static_cast<uint64_t>(max) - low, static_cast<__u8>(field)}, on_true,
               on_false);
}

Filter::Label Filter::masked(walk_field field, uint64_t mask, uint64_t value, Label on_true,
                             Label on_false) {
    return add({mask, value, 0, static_cast<__u8>(field)}, on_true, on_false);
}

Filter::Label Filter::type_in(uint32_t types, Label on_true, Label on_false) {
    return masked(WALK_TYPE, ~uint64_t{types}, 0, on_true, on_false);
}

Filter::Label Filter::name_is(std::string_view name, Label on_true, Label on_false) {
    return name_starts_with(std::string(name) + '\0', on_true, on_false);
}

// The name's NUL stops a match before the bytes that follow it.
Filter::Label Filter::name_starts_with(std::string_view text, Label on_true, Label on_false) {
    if (text.size() > max_text_bytes) return keep;
    for (size_t words = (text.size() + word_bytes - 1) / word_bytes; words-- > 0;) {
        const size_t offset = words * word_bytes;
        on_true = add(word_test(WALK_NAME_HEAD, offset, text.substr(offset, word_bytes), 0),
                      on_true, on_false);
    }
    return on_true;
}

Filter::Label Filter::name_ends_with(std::string_view text, Label on_true, Label on_false) {
    if (text.size() > max_text_bytes) return keep;
    on_true = range(WALK_NAME_LENGTH, std::ssize(text), INT64_MAX, on_true, on_false);
    for (size_t offset = 0; offset < text.size(); offset += word_bytes) {
        const size_t size = std::min(word_bytes, text.size() - offset);
        const std::string_view bytes = text.substr(text.size() - offset - size, size);
        on_true =
            add(word_test(WALK_NAME_TAIL, offset, bytes, word_bytes - size), on_true, on_false);
    }
    return on_true;
}

bool Filter::needs_status() const {
    return std::ranges::any_of(tests_,
                               [](const walk_test& test) { return test.field > WALK_TYPE; });
}

}  // namespace ac::fs
