#pragma once

namespace ac {

// Takes the locale from the environment: all or nothing, as the GNU tools do. Messages stay
// English.
void adopt_locale();

}  // namespace ac
