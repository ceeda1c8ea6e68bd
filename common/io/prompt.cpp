#include "common/io/prompt.h"

#include <unistd.h>

#include <cstdio>

#include "common/io/descriptors.h"

namespace ac {

// Through stdio, which at exit gives back to a file what it has read past the last answer.
bool ask_user(std::string_view question) {
    write_all(STDERR_FILENO, question);
    const int first = getchar();
    for (int c = first; c != '\n' && c != EOF;) c = getchar();
    return first == 'y' || first == 'Y';
}

}  // namespace ac
