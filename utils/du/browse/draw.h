// Lays a view out in lines. Every name is quoted on its way there.
#pragma once

#include "utils/du/browse/view.h"

namespace ac::du {

// In a smaller window nothing could be confirmed, so it shows only that it is too small.
bool is_large_enough(ScreenSize size);
// How many rows of a list or a page fit.
size_t body_height(ScreenSize size);

// Scrolls the view as needed.
Frame draw(View& view, ScreenSize size);

}  // namespace ac::du
