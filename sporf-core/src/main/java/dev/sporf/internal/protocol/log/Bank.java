package dev.sporf.internal.protocol.log;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Optional;

/** A PCR bank. The kernel offers a list for each, which differs from the others only in its template hashes. */
enum Bank {
    SHA1("SHA-1", 20),
    SHA256("SHA-256", 32),
    SHA384("SHA-384", 48),
    SHA512("SHA-512", 64);

    private final String algorithm;
    private final int length;

    Bank(String algorithm, int length) {
        this.algorithm = algorithm;
        this.length = length;
    }

    static Optional<Bank> withLength(int length) {
        return Arrays.stream(values()).filter(bank -> bank.length == length).findFirst();
    }

    int length() {
        return length;
    }

    byte[] hash(byte[] data) {
        try {
            return MessageDigest.getInstance(algorithm).digest(data);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java platform lacks " + algorithm, e);
        }
    }

    @Override
    public String toString() {
        return algorithm;
    }
}
