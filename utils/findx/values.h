// The arguments of tests and options. Each function throws Error with GNU's message, in which WORD
// is the test as it was typed.
#pragma once

#include "utils/findx/expression.h"

namespace ac::findx {

constexpr Nanoseconds one_second = 1'000'000'000;
constexpr Nanoseconds one_day = 24 * 3600 * one_second;

constexpr Nanoseconds nanoseconds_of(timespec time) {
    return time.tv_sec * one_second + time.tv_nsec;
}

unsigned parse_depth(const std::string& word, const std::string& text);
NumberTest parse_number(const std::string& word, const std::string& text, uint32_t field);
NumberTest parse_size(const std::string& text);
// FIELD is STATX_UID or STATX_GID.
NumberTest parse_account(const std::string& text, uint32_t field);
uint32_t parse_types(const std::string& word, const std::string& text);
ModeTest parse_mode(const std::string& text);

// -mtime and -mmin. Days are counted back from the day that starts at DAY_START, and minutes from
// its end.
TimeTest parse_age(const std::string& word, const std::string& text, Nanoseconds day_start);
UsedTest parse_used(const std::string& text);
TimeTest newer_than(uint32_t field, timespec time);
// For a, B, c or m, and else 0.
uint32_t time_field(char letter);

}  // namespace ac::findx
