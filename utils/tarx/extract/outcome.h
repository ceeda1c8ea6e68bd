// Words for the operations that failed.
#pragma once

#include "common/fs/ops/plan.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/settings.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// "Cannot open" and its kin, for a member that could not be made at all.
std::string cannot_make(Kind kind, std::string_view link);

void report_attribute(Messages& messages, std::string_view name, std::string_view attribute,
                      int error);
void report_skipped(Messages& messages, std::string_view name);

void report_failure(const fs::OpFailure& failure, OldFiles old_files, Messages& messages);

}  // namespace ac::tarx
