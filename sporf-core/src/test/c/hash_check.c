/*
 * For HashTest. Prints a line for each prefix of the argument, from the empty one on: its SHA-256, added in two parts,
 * and its HMAC under the argument's first 32 bytes. First with the compression that this CPU gets, then with that in C.
 */
#include <stdio.h>

#include "hmac.c"

static void print(const uint8_t *bytes, char end) {
    for (int i = 0; i < SHA256_BYTES; i++) {
        printf("%02x", bytes[i]);
    }
    putchar(end);
}

static void print_all(const char *text) {
    for (size_t length = 0; length <= strlen(text); length++) {
        uint8_t out[SHA256_BYTES];
        struct sha256 hash;
        sha256_start(&hash);
        sha256_add(&hash, text, length / 3);
        sha256_add(&hash, text + length / 3, length - length / 3);
        sha256_finish(&hash, out);
        print(out, ' ');
        hmac_sha256(out, text, text, length);
        print(out, '\n');
    }
}

int main(int count, char **arguments) {
    print_all(arguments[count - 1]);
    compress = compress_in_c;
    print_all(arguments[count - 1]);
    return 0;
}
