/*
 * A timing test in the manner of dudect (Reparaz, Balasch and Verbauwhede, 2017). Each subject runs on a fixed secret or
 * a random one, chosen by coin flip, and Welch's t compares the two sets of cycle counts: whole, and cropped at several
 * percentiles. A |t| above 4.5 suggests a leak. The control has one on purpose, to show that this run can see one.
 * The variable KERNEL takes the values of sporf.native.kernel.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <x86intrin.h>

#include "ecdsa.h"
#include "kernel.h"
#include "secret.h"

enum { ROUND = 1000, MOST_SCALARS = 16 };

static const double THRESHOLD = 4.5;

struct subject {
    const char *name;
    void (*run)(const u256 *secrets);
    size_t rounds;
    bool leaks;
};

struct sample {
    uint64_t cycles;
    bool fixed;
};

static u256 inputs[ROUND][MOST_SCALARS], outputs[MOST_SCALARS];
static void *workspace;

static void run_kernel(const u256 *secrets) {
    kernel_chosen()->multiply_all(outputs, secrets, MOST_SCALARS, workspace);
}

static void run_point(const u256 *secrets) {
    point_multiply(&outputs[0], &outputs[1], secrets);
}

static void run_inversion(const u256 *secrets) {
    u256 scratch[MOST_SCALARS];
    memcpy(outputs, secrets, sizeof outputs);
    mont_invert_all(outputs, scratch, MOST_SCALARS, &P256_ORDER);
}

static void run_signing(const u256 *secrets) {
    struct signing_key key = {.d = secrets[0]};
    struct one_time_key once = {secrets[1], secrets[2]};
    ecdsa_sign((uint8_t *)outputs, &key, &once, &secrets[3]);
}

static void run_control(const u256 *secrets) {
    run_signing(secrets);
    if (secrets[0].limb[3] & 1) {
        mod_add(outputs, &secrets[0], &secrets[1], &P256_ORDER);
    }
}

/* The inputs of both kinds are made first, and in the same way, so that only their values differ. */
static void measure_round(const struct subject *subject, struct sample *samples) {
    uint8_t coins[ROUND];
    if (!secret_random(coins, sizeof coins) || !ecdsa_draw_scalars(inputs[0], sizeof inputs / sizeof(u256))) {
        exit(EXIT_FAILURE);
    }
    for (size_t i = 0; i < ROUND; i++) {
        samples[i].fixed = coins[i] & 1;
        for (size_t j = 0; j < MOST_SCALARS; j++) {
            u256_copy_if(&inputs[i][j], &(u256){{1}}, coins[i] & 1);
        }
    }
    for (size_t i = 0; i < ROUND; i++) {
        _mm_lfence();
        uint64_t start = __rdtsc();
        _mm_lfence();
        subject->run(inputs[i]);
        _mm_lfence();
        samples[i].cycles = __rdtsc() - start;
    }
}

static int by_cycles(const void *a, const void *b) {
    uint64_t first = ((const struct sample *)a)->cycles, second = ((const struct sample *)b)->cycles;
    return (first > second) - (first < second);
}

static double welch_t(const struct sample *samples, size_t count) {
    double n[2] = {0}, mean[2] = {0}, squares[2] = {0};
    for (size_t i = 0; i < count; i++) {
        int kind = samples[i].fixed;
        double delta = (double)samples[i].cycles - mean[kind];
        mean[kind] += delta / ++n[kind];
        squares[kind] += delta * ((double)samples[i].cycles - mean[kind]);
    }
    return (mean[0] - mean[1]) / sqrt(squares[0] / (n[0] - 1) / n[0] + squares[1] / (n[1] - 1) / n[1]);
}

static bool behaves_as_expected(const struct subject *subject) {
    size_t count = subject->rounds * ROUND;
    struct sample *samples = calloc(count, sizeof *samples);
    if (samples == NULL) {
        exit(EXIT_FAILURE);
    }
    for (size_t round = 0; round < subject->rounds; round++) {
        measure_round(subject, samples + round * ROUND);
    }
    qsort(samples, count, sizeof *samples, by_cycles);
    const double crops[] = {0.5, 0.75, 0.9, 0.99, 1};
    double largest = 0;
    for (size_t i = 0; i < sizeof crops / sizeof *crops; i++) {
        largest = fmax(largest, fabs(welch_t(samples, (size_t)(crops[i] * (double)count))));
    }
    free(samples);
    printf("%-28s %9zu runs   largest |t| %7.2f\n", subject->name, count, largest);
    return (largest > THRESHOLD) == subject->leaks;
}

int main(void) {
    if (kernel_choose(getenv("KERNEL") == NULL ? "auto" : getenv("KERNEL")) != NULL) {
        fputs("A kernel failed its self-test.\n", stderr);
        return EXIT_FAILURE;
    }
    workspace = secret_allocate(kernel_chosen()->workspace_bytes);
    const struct subject subjects[] = {
        {kernel_chosen()->name, run_kernel, 50, false},
        {"One point", run_point, 200, false},
        {"Batch inversion of k", run_inversion, 300, false},
        {"On-line signing", run_signing, 2000, false},
        {"Control, which must leak", run_control, 2000, true},
    };
    bool ok = workspace != NULL;
    for (size_t i = 0; workspace != NULL && i < sizeof subjects / sizeof *subjects; i++) {
        ok &= behaves_as_expected(&subjects[i]);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
