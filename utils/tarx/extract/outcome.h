// Words for the operations that failed.
#pragma once

#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/batch.h"
#include "utils/tarx/extract/settings.h"

namespace ac::tarx {

// "Cannot open" and its kin, for a member that could not be made at all.
std::string cannot_make(Kind kind, std::string_view link);

void report_attribute(Messages& messages, std::string_view name, std::string_view attribute,
                      int error);
void report_skipped(Messages& messages, std::string_view name);

// For an operation with a negative result. ATTRIBUTE is the name of the one that it sets.
void report_failure(const unpack_op& op, std::string_view attribute, Subject subject,
                    OldFiles old_files, Messages& messages);

// Says the batch's messages, and among them what went wrong with its members.
void report(const Batch& batch, OldFiles old_files, Messages& messages);

}  // namespace ac::tarx
