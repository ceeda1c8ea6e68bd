// Times as GNU find prints them, which is by the C library's strftime and not as ls does.
#pragma once

#include <ctime>
#include <string>

namespace ac::findx {

// As %Tk does for LETTER, or as %t for none.
void append_time(std::string& out, timespec time, char letter);

// As -ls does.
void append_listed_time(std::string& out, time_t time, time_t now);

}  // namespace ac::findx
