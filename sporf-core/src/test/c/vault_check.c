/*
 * Puts a marker in a vault, tries each way of getting at it, and prints a line for each: "WAY: OUTCOME". The argument
 * is "protected", "plain", "no-locking" or "no-key-left". VaultTest and ProtectionKeysTest judge the outcomes.
 */
#define _GNU_SOURCE

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vault.h"

enum { NOBODY = 65534, STACK_WORDS_SEARCHED = 2048 };

/* Kept inverted, so that looking for it puts no copy anywhere. */
static const uint64_t INVERTED_MARKER = 0x1badc0de5ec2e75a;

typedef bool runner(struct vault *vault, cpu_step *step, void *argument);

static struct vault *vault;
static uint64_t *secret;
static size_t page;

static void say(const char *way, const char *outcome) {
    printf("%s: %s\n", way, outcome);
}

static inline bool is_marker(uint64_t word) {
    word = ~word;
    __asm__("" : "+r"(word));
    return word == INVERTED_MARKER;
}

static bool store_marker(__attribute__((unused)) void *argument) {
    *secret = ~INVERTED_MARKER;
    return true;
}

/* Reading, and faults. */

static _Thread_local sigjmp_buf after_fault;

static void on_fault(__attribute__((unused)) int signal, siginfo_t *info, __attribute__((unused)) void *context) {
    siglongjmp(after_fault, info->si_code);
}

static const char *try_reading(const volatile uint64_t *address) {
    switch (sigsetjmp(after_fault, true)) {
    case 0:
        return is_marker(*address) ? "found" : "nothing";
    case SEGV_ACCERR:
        return "guard fault";
    case SEGV_PKUERR:
        return "key fault";
    default:
        return "not mapped";
    }
}

static bool read_in_step(void *way) {
    say(way, is_marker(*secret) ? "found" : "nothing");
    return true;
}

/* A thread that reads when it is told to. */
struct reader {
    pthread_t thread;
    sem_t go;
    const char *outcome;
};

static void *read_when_told(void *argument) {
    struct reader *reader = argument;
    sem_wait(&reader->go);
    reader->outcome = try_reading(secret);
    return NULL;
}

static void start(struct reader *reader) {
    sem_init(&reader->go, 0, 0);
    pthread_create(&reader->thread, NULL, read_when_told, reader);
}

static bool finish(void *argument) {
    struct reader *reader = argument;
    sem_post(&reader->go);
    return pthread_join(reader->thread, NULL) == 0;
}

static void read_from_threads(struct reader *older) {
    finish(older);
    say("older thread", older->outcome);

    /* Each of these starts right after a step, so that it would inherit a key that was left open. */
    struct reader newer, meanwhile;
    vault_run(vault, store_marker, NULL);
    start(&newer);
    vault_run_briefly(vault, store_marker, NULL);
    start(&meanwhile);
    finish(&newer);
    say("newer thread", newer.outcome);
    vault_run(vault, finish, &meanwhile);
    say("other thread during a step", meanwhile.outcome);
    say("same thread after a step", try_reading(secret));
}

static const char *volatile seen_by_handler;

static void read_in_handler(__attribute__((unused)) int signal) {
    seen_by_handler = try_reading(secret);
}

static bool interrupt(__attribute__((unused)) void *argument) {
    return raise(SIGUSR2) == 0 && is_marker(*secret);
}

static void read_from_handler(const char *way, runner *run) {
    seen_by_handler = "not run";
    signal(SIGUSR2, read_in_handler);
    say(way, run(vault, interrupt, NULL) ? seen_by_handler : "the step failed");
}

/* As an over-long reply would. */
static void send_by_system_call(void) {
    int ends[2];
    bool refused = pipe(ends) == 0 && write(ends[1], secret, sizeof *secret) < 0 && errno == EFAULT;
    say("system call", refused ? "refused" : "sent");
}

static void read_in_child(void) {
    fflush(stdout);
    if (fork() == 0) {
        vault_run(vault, read_in_step, "child");
        exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

/* What the kernel says of a page. */

static bool has_flag(const void *address, const char *flag) {
    FILE *maps = fopen("/proc/self/smaps", "r");
    char line[512];
    bool inside = false, found = false;
    while (fgets(line, sizeof line, maps)) {
        uintptr_t from, to;
        if (sscanf(line, "%" SCNxPTR "-%" SCNxPTR, &from, &to) == 2) {
            inside = from <= (uintptr_t)address && (uintptr_t)address < to;
        } else if (inside && strncmp(line, "VmFlags:", strlen("VmFlags:")) == 0) {
            found = strstr(line, flag) != NULL;
        }
    }
    fclose(maps);
    return found;
}

static void describe(const char *what, const void *address) {
    printf("%s: %s, %s\n", what, has_flag(address, " lo ") ? "locked" : "swappable",
           has_flag(address, " dd ") ? "not dumped" : "dumped");
}

/* What a step leaves behind. */

static bool spill(void *address) {
    volatile uint64_t frame[32];
    frame[0] = *secret;
    *(uintptr_t *)address = (uintptr_t)frame;
    return true;
}

static bool read_spill(void *address) {
    return is_marker(*(uint64_t *)*(uintptr_t *)address);
}

static void look_at_steps_stack(const char *way, runner *run) {
    uintptr_t address;
    run(vault, spill, &address);
    bool found = run(vault, read_spill, &address);
    say(way, found ? "found" : "nothing");
    describe(way, (void *)address);
}

static void ignore(__attribute__((unused)) int signal) {}

#if defined(__x86_64__) || defined(__aarch64__)
#ifdef __x86_64__
#define COPY_STACK_POINTER "mov %%rsp, %0"

static bool load_registers(__attribute__((unused)) void *argument) {
    if (__builtin_cpu_supports("avx512vl")) {
        __asm__ volatile("vmovq %0, %%xmm31" : : "m"(*secret));
    }
    __asm__ volatile("mov %0, %%r10; movq %%r10, %%xmm15" : : "m"(*secret) : "r10", "xmm15");
    return true;
}

/* The kernel saves the registers on the stack. */
static bool load_and_interrupt(void *argument) {
    long process = getpid(), thread = gettid(), call = SYS_tgkill;
    load_registers(argument);
    __asm__ volatile("syscall" : "+a"(call) : "D"(process), "S"(thread), "d"((long)SIGUSR1) : "rcx", "r11", "memory");
    return true;
}

static void look_at_registers(const char *way, runner *run) {
    uint64_t general, low, high = 0;
    run(vault, load_registers, NULL);
    __asm__ volatile("mov %%r10, %0; movq %%xmm15, %1" : "=m"(general), "=m"(low));
    if (__builtin_cpu_supports("avx512vl")) {
        __asm__ volatile("vmovq %%xmm31, %0" : "=m"(high));
    }
    say(way, is_marker(general) || is_marker(low) || is_marker(high) ? "found" : "nothing");
}
#else
#define COPY_STACK_POINTER "mov %0, sp"

/* A function need not restore the high half of v15. */
static bool load_registers(__attribute__((unused)) void *argument) {
    __asm__ volatile("ldr x12, %0; fmov d31, x12; mov v15.d[1], x12" : : "m"(*secret) : "x12", "v31");
    return true;
}

static bool load_and_interrupt(void *argument) {
    long process = getpid(), thread = gettid();
    load_registers(argument);
    __asm__ volatile("mov x0, %0; mov x1, %1; mov x2, %2; mov x8, %3; svc 0"
                     :
                     : "r"(process), "r"(thread), "i"(SIGUSR1), "i"(SYS_tgkill)
                     : "x0", "x1", "x2", "x8", "x12", "memory");
    return true;
}

static void look_at_registers(const char *way, runner *run) {
    uint64_t general, vector, half;
    run(vault, load_registers, NULL);
    __asm__ volatile("mov %0, x12; fmov %1, d31; mov %2, v15.d[1]" : "=r"(general), "=r"(vector), "=r"(half));
    say(way, is_marker(general) || is_marker(vector) || is_marker(half) ? "found" : "nothing");
}
#endif

__attribute__((noinline)) static void look_at_threads_stack(const char *way, runner *run, cpu_step *step) {
    uintptr_t unused;
    volatile uint64_t *top;
    __asm__ volatile(COPY_STACK_POINTER : "=r"(top));
    for (int i = 1; i <= STACK_WORDS_SEARCHED; i++) {
        top[-i] = 0;
    }
    run(vault, step, &unused);
    bool found = false;
    for (int i = 1; i <= STACK_WORDS_SEARCHED; i++) {
        found |= is_marker(top[-i]);
    }
    say(way, found ? "found" : "nothing");
}

static void look_at_leftovers(void) {
    signal(SIGUSR1, ignore);
    look_at_steps_stack("step's stack", vault_run);
    look_at_steps_stack("small stack", vault_run_small);
    look_at_registers("registers", vault_run);
    look_at_registers("registers, brief", vault_run_briefly);
    look_at_threads_stack("thread's stack", vault_run, spill);
    look_at_threads_stack("thread's stack, brief", vault_run_briefly, spill);
    look_at_threads_stack("signal's frame", vault_run, load_and_interrupt);
    look_at_threads_stack("signal's frame, brief", vault_run_briefly, load_and_interrupt);
}
#else
static void look_at_leftovers(void) {
    (void)ignore;
    look_at_steps_stack("step's stack", vault_run);
    look_at_steps_stack("small stack", vault_run_small);
}
#endif

/* Root may lock memory whatever the limit. */
static bool forbid_locking(void) {
    return setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0}) == 0 && (getuid() != 0 || setuid(NOBODY) == 0);
}

static void take_every_key(void) {
    while (pkey_alloc(0, PKEY_DISABLE_ACCESS) > 0) {
    }
}

int main(int count, char **arguments) {
    const char *mode = count == 2 ? arguments[1] : "";
    if (strcmp(mode, "no-locking") == 0 && !forbid_locking()) {
        return EXIT_FAILURE;
    }
    if (strcmp(mode, "no-key-left") == 0) {
        take_every_key();
    }
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    struct reader older;
    start(&older);

    bool protect = strcmp(mode, "plain") != 0;
    page = (size_t)sysconf(_SC_PAGESIZE);
    vault = vault_new(protect);
    secret = vault_allocate(vault, page);
    vault_run(vault, store_marker, NULL);

    vault_run(vault, read_in_step, "step");
    describe("pages", secret);
    if (protect) {
        say("below", try_reading(secret - 1));
        say("above", try_reading(secret + page / sizeof *secret));
    }
    read_in_child();
    look_at_leftovers();
    read_from_threads(&older);
    read_from_handler("handler", vault_run);
    read_from_handler("handler, brief", vault_run_briefly);
    send_by_system_call();
    printf("safeguards: %u\n", vault_safeguards(vault));

    vault_release(vault, secret, page);
    vault_free(vault);
    return EXIT_SUCCESS;
}
