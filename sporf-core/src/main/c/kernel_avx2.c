/* With 16 registers, this spills less. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "kernel.h"

#ifdef __x86_64__
#include "lanes_avx2.h"

#include "lanes_curve.h"

const struct kernel KERNEL_AVX2 = KERNEL_NAMED("avx2", "AVX2 kernel");
#endif
