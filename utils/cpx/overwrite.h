// Questions about a destination that exists.
#pragma once

#include "utils/cpx/metadata.h"

namespace ac::cpx {

enum class Overlap {
    harmless,
    nothing_to_do,  // it already is the link that was asked for
    same_file,      // going on would destroy the source
};
Overlap overlap_of(const Settings& settings, const Copy& copy);

// For --update=older.
bool is_up_to_date(const Settings& settings, const Copy& copy);

// For -i, without the question mark.
std::string overwrite_question(const Settings& settings, const Copy& copy);

// Whether the destination's backup would take the source's place.
bool backup_hits_source(const Settings& settings, const Copy& copy);

}  // namespace ac::cpx
