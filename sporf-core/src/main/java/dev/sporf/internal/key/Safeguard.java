package dev.sporf.internal.key;

/** One way in which keys in this process are protected. Its bit is the one in {@code vault.h}. */
enum Safeguard {
    OFF_HEAP(1 << 0, "off the heap", "on the Java heap"),
    GUARDED(1 << 1, "guard pages", "no guard pages"),
    LOCKED(1 << 2, "locked", "not locked, so raise RLIMIT_MEMLOCK"),
    NOT_DUMPED(1 << 3, "not in core dumps", "in core dumps"),
    WIPED_ON_FORK(1 << 4, "wiped on fork", "copied on fork"),
    KEYED(1 << 5, "protection keys", "no protection keys"),
    SCRUBBED(1 << 6, "stack and registers erased", "worked on in the thread's stack and registers"),
    NOT_COPIED(1 << 7, "never copied", "copied by libcrypto while it computes");

    final int bit;
    final String had;
    final String lacked;

    Safeguard(int bit, String had, String lacked) {
        this.bit = bit;
        this.had = had;
        this.lacked = lacked;
    }
}
