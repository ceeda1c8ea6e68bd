#include "common/io/diagnostics.h"
#include "utils/du/browse/browse.h"

namespace ac::du {

bool browse(const Settings&) {
    throw Error("this build has no --browse, because ncursesw was not installed when it was made");
}

}  // namespace ac::du
