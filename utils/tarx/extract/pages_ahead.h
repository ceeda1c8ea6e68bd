// tmpfs lets one thread at a time write to a file, and most of a write's time goes in getting its
// pages. A page fault needs no such lock. So while a helper copies a huge member, the reading
// thread lengthens the file and faults in the pages that come next. Its mapping is read-only: the
// helper writes every byte, and meets every error, as it would without this.
#pragma once

#include "common/io/descriptors.h"
#include "utils/tarx/extract/plan.h"

namespace ac::tarx {

class PagesAhead {
  public:
    // MEMBER is the descriptor of the plan's open member.
    PagesAhead(Plan& plan, int member);

    // For as long as the helper has other work. The caller must then have that range copied.
    void provide(uint64_t offset, uint64_t size);
    // Waits for the copies. After a failed one, cuts off what was not written.
    void finish();

  private:
    Plan& plan_;
    int member_;
    UniqueFd readable_;  // none if the file is not to be lengthened
};

}  // namespace ac::tarx
