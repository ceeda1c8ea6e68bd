// Messages on stderr, and the errors that end a tool.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ac {

// Ends the tool with its failure status, after "name: message".
class Error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

// The same, with a pointer to --help. The message is empty if it has been printed already.
class UsageError : public Error {
  public:
    explicit UsageError(const std::string& message, std::optional<int> status = {})
        : Error(message), status_(status) {}

    // In place of the tool's failure status.
    std::optional<int> status() const { return status_; }

  private:
    std::optional<int> status_;
};

// "what: No such file or directory"
std::string with_cause(std::string_view what, int error);

// Prints "name: message" in one write, where name is what the tool was called by.
void warn(std::string_view message);

}  // namespace ac
