#include "kernel.h"

#ifdef __x86_64__
#include "lanes_ifma.h"

#include "lanes_curve.h"

const struct kernel KERNEL_IFMA = KERNEL_NAMED("ifma", "AVX-512 IFMA kernel");
#endif
