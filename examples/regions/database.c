// database FILE COUNT: makes COUNT transfers between the accounts in FILE, and prints a digest.
#include <anycall/region.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ACCOUNTS = 4096, TRANSFERS_PER_SYNC = 1000 };

struct account {
    int64_t balance;
    uint64_t version;
    char owner[48];
};

struct transfer {
    uint32_t from, to;
    int32_t amount;
};

static int add(int fd, uint32_t number, int64_t amount, uint64_t* digest) {
    struct account account;
    const off_t offset = (off_t)(number * sizeof account);
    if (pread(fd, &account, sizeof account, offset) != sizeof account) return -1;
    account.balance += amount;
    account.version++;
    *digest = *digest * 31 + (uint64_t)(account.balance / 7) + account.version;
    return pwrite(fd, &account, sizeof account, offset) == sizeof account ? 0 : -1;
}

ANYCALL_REGION
static int apply(int fd, const struct transfer* transfers, long count, uint64_t* digest) {
    for (long index = 0; index < count; index++) {
        const struct transfer* transfer = &transfers[index];
        if (add(fd, transfer->from, -transfer->amount, digest) != 0) return -1;
        if (add(fd, transfer->to, transfer->amount, digest) != 0) return -1;
        if ((index + 1) % TRANSFERS_PER_SYNC == 0 && fdatasync(fd) != 0) return -1;
    }
    return fdatasync(fd);
}

int main(int argc, char** argv) {
    const long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    struct transfer* transfers = count > 0 ? calloc((size_t)count, sizeof *transfers) : NULL;
    if (!transfers) {
        fputs("usage: database FILE COUNT\n", stderr);
        return 2;
    }
    uint32_t random = 1;
    for (long index = 0; index < count; index++) {
        random = random * 1664525 + 1013904223;
        transfers[index] = (struct transfer){(random >> 8) % ACCOUNTS, (random >> 20) % ACCOUNTS,
                                             (int32_t)(random % 1000)};
    }

    uint64_t digest = 0;
    const int fd = open(argv[1], O_RDWR | O_CREAT, 0644);
    const int failed = fd < 0 || ftruncate(fd, ACCOUNTS * sizeof(struct account)) != 0 ||
                       apply(fd, transfers, count, &digest) != 0;
    if (failed) {
        perror(argv[1]);
    } else {
        printf("%016llx\n", (unsigned long long)digest);
    }
    free(transfers);
    return failed;
}
