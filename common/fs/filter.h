// Tests that run inside the walk's program, so that an entry that fails them never leaves the
// kernel, and gets no status unless a test asks for one.
//
// A filter is built from its end: each method adds tests that go on to ON_TRUE or ON_FALSE, and
// returns the first of them.
//
//     Filter filter;
//     const auto big = filter.range(WALK_SIZE, 4096, INT64_MAX, Filter::keep, Filter::omit);
//     filter.start_at(filter.name_ends_with(".c", big, Filter::omit));
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bpf/walk.h"

namespace ac::fs {

// Operands are never filtered.
class Filter {
  public:
    // A test, or one of the three verdicts of bpf/walk.h.
    using Label = uint8_t;
    static constexpr Label keep = WALK_KEEP;
    static constexpr Label omit = WALK_OMIT;
    static constexpr Label prune = WALK_PRUNE;

    Filter() = default;
    explicit Filter(Label verdict) : first_(verdict) {}

    // There is room for WALK_MAX_TESTS, and a name takes one for each eight bytes and one more.
    // Past that, all of these give `keep`, so a filter never omits or prunes too much.
    Label range(walk_field field, int64_t min, int64_t max, Label on_true, Label on_false);
    Label masked(walk_field field, uint64_t mask, uint64_t value, Label on_true, Label on_false);
    // TYPES has a bit for each d_type.
    Label type_in(uint32_t types, Label on_true, Label on_false);
    Label name_is(std::string_view name, Label on_true, Label on_false);
    Label name_starts_with(std::string_view text, Label on_true, Label on_false);
    Label name_ends_with(std::string_view text, Label on_true, Label on_false);

    void start_at(Label first) { first_ = first; }

    Label first() const { return first_; }
    std::span<const walk_test> tests() const { return tests_; }
    // Whether a test needs more than a name and a type.
    bool needs_status() const;

  private:
    Label add(walk_test test, Label on_true, Label on_false);

    std::vector<walk_test> tests_;
    Label first_ = keep;
};

}  // namespace ac::fs
