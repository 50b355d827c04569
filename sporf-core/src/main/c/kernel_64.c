#include "kernel.h"

#include "lanes_64.h"

#include "lanes_curve.h"

const struct kernel KERNEL_64 = KERNEL_NAMED("none", "64-bit kernel");
