// What a program's author needs from libbpf's warnings, which include the verifier's log.
#pragma once

#include <string>
#include <string_view>

namespace ac::admin {

// The verifier's reason, the last source line that it reached outside the kit's headers, a hint,
// and then the end of the log. The log names no line for an object built without -g.
std::string explain_rejection(std::string_view log);

// A newline and the end of the log, from a little before the reason. Empty if the log is.
std::string tail_of(std::string_view log);

}  // namespace ac::admin
