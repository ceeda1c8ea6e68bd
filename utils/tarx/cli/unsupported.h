#pragma once

#include "common/io/diagnostics.h"

namespace ac::tarx {

// A command line that GNU tar would carry out, and we cannot. Under the name tar, it is handed
// over.
class Unsupported : public UsageError {
  public:
    using UsageError::UsageError;
};

}  // namespace ac::tarx
