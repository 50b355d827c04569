/*
 * The three AVX-512 operations of lanes_ifma.h, in plain C. With this directory on the include path, the IFMA kernel
 * runs on any CPU, and under Valgrind, which knows no AVX-512. Like the instructions, these depend on no value.
 */
#include <stdint.h>

#define LANES_TARGET

typedef uint64_t __m512i __attribute__((vector_size(64)));

static inline unsigned __int128 product52(uint64_t a, uint64_t b) {
    const uint64_t mask = (UINT64_C(1) << 52) - 1;
    return (unsigned __int128)(a & mask) * (b & mask);
}

static __attribute__((noinline)) __m512i _mm512_madd52lo_epu64(__m512i sum, __m512i a, __m512i b) {
    for (int lane = 0; lane < 8; lane++) {
        sum[lane] += (uint64_t)product52(a[lane], b[lane]) << 12 >> 12;
    }
    return sum;
}

static __attribute__((noinline)) __m512i _mm512_madd52hi_epu64(__m512i sum, __m512i a, __m512i b) {
    for (int lane = 0; lane < 8; lane++) {
        sum[lane] += (uint64_t)(product52(a[lane], b[lane]) >> 52);
    }
    return sum;
}

static __attribute__((noinline)) __m512i _mm512_permutex2var_epi64(__m512i low, __m512i index, __m512i high) {
    __m512i picked = {0};
    for (uint64_t entry = 0; entry < 16; entry++) {
        __m512i match = -((((index & 15) ^ entry) - 1) >> 63);
        picked |= match & (entry < 8 ? low[entry] : high[entry - 8]);
    }
    return picked;
}
