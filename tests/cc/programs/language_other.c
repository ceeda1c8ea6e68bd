#include <anycall/region.h>

ANYCALL_REGION
long other_file(long value) { return value / 5 * 100 + value % 5; }
