#include "hmac.h"

#include "secret.h"

enum { ROUNDS = 64, LENGTH_AT = SHA256_BLOCK_BYTES - 8, INNER_PAD = 0x36, OUTER_PAD = 0x5c };

/* FIPS 180-4: the fractions of the first primes' square roots, and of their cube roots. */
static const uint32_t FIRST_WORDS[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

static const uint32_t ROUND_CONSTANTS[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint32_t rotate(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static void compress_in_c(struct sha256 *hash) {
    uint32_t *words = hash->words, w[16];
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
    uint32_t e = words[4], f = words[5], g = words[6], h = words[7];
#pragma GCC unroll 64
    for (int i = 0; i < ROUNDS; i++) {
        if (i < 16) {
            const uint8_t *bytes = hash->block + 4 * i;
            w[i] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
        } else {
            uint32_t far = w[(i - 15) % 16], near = w[(i - 2) % 16];
            w[i % 16] += (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + w[(i - 7) % 16] +
                         (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
        }
        uint32_t choice = g ^ (e & (f ^ g)), majority = (a & b) | (c & (a | b));
        uint32_t sum = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + ROUND_CONSTANTS[i] + w[i % 16];
        h = g, g = f, f = e, e = d + sum;
        d = c, c = b, b = a, a = sum + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    }
    words[0] += a, words[1] += b, words[2] += c, words[3] += d;
    words[4] += e, words[5] += f, words[6] += g, words[7] += h;
    secret_erase(w, sizeof w);
}

static void (*compress)(struct sha256 *hash) = compress_in_c;

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

/* The instructions hold the state as (a, b, e, f) and (c, d, g, h), highest lane first, and do two rounds each. */
__attribute__((target("sha,sse4.1"))) static void compress_by_instructions(struct sha256 *hash) {
    const __m128i big_endian = _mm_set_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203);
    __m128i *words = (__m128i *)hash->words, w[4];
    __m128i abcd = _mm_shuffle_epi32(_mm_loadu_si128(words), _MM_SHUFFLE(0, 1, 2, 3));
    __m128i efgh = _mm_shuffle_epi32(_mm_loadu_si128(words + 1), _MM_SHUFFLE(0, 1, 2, 3));
    __m128i abef = _mm_unpackhi_epi64(efgh, abcd), cdgh = _mm_unpacklo_epi64(efgh, abcd);
#pragma GCC unroll 16
    for (int i = 0; i < ROUNDS / 4; i++) {
        if (i < 4) {
            w[i] = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)hash->block + i), big_endian);
        } else {
            __m128i last = w[(i - 1) % 4], seven_back = _mm_alignr_epi8(last, w[(i - 2) % 4], 4);
            __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i - 3) % 4]), seven_back);
            w[i % 4] = _mm_sha256msg2_epu32(partial, last);
        }
        __m128i input = _mm_add_epi32(w[i % 4], _mm_loadu_si128((const __m128i *)ROUND_CONSTANTS + i));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(input, input));
    }
    abcd = _mm_add_epi32(abcd, _mm_unpackhi_epi64(cdgh, abef));
    efgh = _mm_add_epi32(efgh, _mm_unpacklo_epi64(cdgh, abef));
    _mm_storeu_si128(words, _mm_shuffle_epi32(abcd, _MM_SHUFFLE(0, 1, 2, 3)));
    _mm_storeu_si128(words + 1, _mm_shuffle_epi32(efgh, _MM_SHUFFLE(0, 1, 2, 3)));
}

__attribute__((constructor)) static void choose_compression(void) {
    unsigned eax, ebx, ecx, edx;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_SHA)) {
        compress = compress_by_instructions;
    }
}
#endif

void sha256_start(struct sha256 *hash) {
    memcpy(hash->words, FIRST_WORDS, sizeof FIRST_WORDS);
    hash->length = 0;
}

void sha256_add(struct sha256 *hash, const void *data, size_t length) {
    for (const uint8_t *next = data; length > 0;) {
        size_t used = hash->length % SHA256_BLOCK_BYTES, room = SHA256_BLOCK_BYTES - used;
        size_t taken = length < room ? length : room;
        __asm__("" : "+r"(taken)); /* For libc's memcpy, which is quicker than the one that GCC would inline. */
        memcpy(hash->block + used, next, taken);
        next += taken, length -= taken, hash->length += taken;
        if (taken == room) {
            compress(hash);
        }
    }
}

static void write_word(uint8_t *out, uint32_t word) {
    out[0] = (uint8_t)(word >> 24), out[1] = (uint8_t)(word >> 16), out[2] = (uint8_t)(word >> 8), out[3] = (uint8_t)word;
}

void sha256_finish(struct sha256 *hash, void *out) {
    static const uint8_t PADDING[SHA256_BLOCK_BYTES] = {0x80};
    uint64_t bits = 8 * hash->length;
    sha256_add(hash, PADDING, 1 + (LENGTH_AT - 1 - hash->length) % SHA256_BLOCK_BYTES);
    write_word(hash->block + LENGTH_AT, (uint32_t)(bits >> 32));
    write_word(hash->block + LENGTH_AT + 4, (uint32_t)bits);
    compress(hash);
    for (int i = 0; i < 8; i++) {
        write_word((uint8_t *)out + 4 * i, hash->words[i]);
    }
    secret_erase(hash, sizeof *hash);
}

static void hash_after_key(void *out, const uint8_t *key, uint8_t pad, const void *message, size_t length) {
    uint8_t block[SHA256_BLOCK_BYTES];
    memset(block, pad, sizeof block);
    for (size_t i = 0; i < HMAC_BYTES; i++) {
        block[i] ^= key[i];
    }
    struct sha256 hash;
    sha256_start(&hash);
    sha256_add(&hash, block, sizeof block);
    sha256_add(&hash, message, length);
    sha256_finish(&hash, out);
    secret_erase(block, sizeof block);
}

void hmac_sha256(void *out, const void *key, const void *message, size_t length) {
    hash_after_key(out, key, INNER_PAD, message, length);
    hash_after_key(out, key, OUTER_PAD, out, HMAC_BYTES);
}
