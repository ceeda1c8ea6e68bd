// C's ways to pass, keep and return values. Each test builds this with cc and with anycall-cc.
#include <anycall/region.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    long first;
    int second;
};

struct large {
    char name[100];
    double weight;
    struct large* next;
};

int counter = 5;
static _Thread_local int per_thread = 7;
static const char* const words[] = {"zero", "one", "two"};

// In language_other.c, so that the program has objects from two files.
long other_file(long value);

ANYCALL_REGION
static struct pair swap(struct pair pair, signed char small, _Bool flag) {
    return (struct pair){pair.second + small, flag ? (int)pair.first : 0};
}

ANYCALL_REGION
static struct large rename_copy(struct large copy, const char* name) {
    memcpy(copy.name, name, strlen(name) + 1);
    return copy;
}

ANYCALL_REGION
static struct large* reverse(struct large* list) {
    struct large* reversed = NULL;
    while (list) {
        struct large* next = list->next;
        list->next = reversed;
        reversed = list;
        list = next;
    }
    return reversed;
}

ANYCALL_REGION
static const char* use_globals(int index) {
    counter += per_thread++ + errno;
    errno = ERANGE;
    return words[index];
}

ANYCALL_REGION
static long count_primes(int limit) {
    char is_composite[100000] = {0};
    long count = 0;
    for (long number = 2; number < limit; number++) {
        if (is_composite[number]) continue;
        count++;
        for (long multiple = number * number; multiple < limit; multiple += number)
            is_composite[multiple] = 1;
    }
    return count + swap((struct pair){0, 0}, 0, 0).first;
}

int main(void) {
    const struct pair pair = swap((struct pair){1234567, -9}, -100, 1);
    printf("%ld %d\n", pair.first, pair.second);

    struct large list[3] = {{"a", 0.5, &list[1]}, {"b", 1.5, &list[2]}, {"c", 2.5, NULL}};
    const struct large copy = rename_copy(list[0], "renamed");
    printf("%s %s %g\n", list[0].name, copy.name, copy.weight);
    for (const struct large* item = reverse(list); item; item = item->next) puts(item->name);

    errno = EDOM;
    const char* word = use_globals(counter % 3);
    const int error = errno;
    printf("%s %d %d %d %d\n", word, word == words[2], counter, per_thread, error);
    printf("%ld %ld\n", count_primes(100000), other_file(-47));
}
