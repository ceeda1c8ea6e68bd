// What a program's author needs from libbpf's warnings, which include the verifier's log.
#pragma once

#include <string>
#include <string_view>

namespace ac::admin {

// " at FILE:LINE: SOURCE", for the last line that the verifier reached outside the kit's headers.
// Empty if the log names none, as for an object built without -g.
std::string rejected_line(std::string_view log);

// A newline and the end of the log, from a little before the reason. Empty if the log is.
std::string tail_of(std::string_view log);

}  // namespace ac::admin
