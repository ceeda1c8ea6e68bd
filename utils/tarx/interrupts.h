// The signals that end a run. Work that the threads have in hand is in no order, so tarx takes a
// moment to complete it, and then dies of the signal. That leaves the tree as GNU tar would: whole
// up to some member. After two seconds it dies whatever is left to do.
#pragma once

namespace ac::tarx::interrupts {

// Those that are ignored stay so.
void defer();
bool is_pending();

// Says whether all work is complete, so that a signal need not wait. Dies if one has.
void set_idle(bool idle);

}  // namespace ac::tarx::interrupts
