#include <anycall/region.h>

ANYCALL_REGION
long other_file(long value) {
    unsigned long sum = 0;
    return __builtin_add_overflow(40UL, value, &sum) ? value / 5 * 100 + value % 5 : 0;
}
