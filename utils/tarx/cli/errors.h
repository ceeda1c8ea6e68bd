// Errors in the command line that get a treatment of their own.
#pragma once

#include "common/io/diagnostics.h"

namespace ac::tarx {

// A command line that GNU tar would carry out, and we cannot. Under the name tar, it is handed
// over.
class Unsupported : public UsageError {
  public:
    using UsageError::UsageError;
};

// A word that is none of an option's choices. Unlike other errors, GNU adds no line after it.
class InvalidChoice : public Error {
  public:
    using Error::Error;
};

}  // namespace ac::tarx
