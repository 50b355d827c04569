package dev.sporf.internal.protocol.quote;

/** The TPM's algorithm identifiers (TPM_ALG_ID), so that what is refused is refused by name. */
final class Algorithms {
    static final int SHA256 = 0x000B;
    static final int RSASSA = 0x0014;
    static final int ECDSA = 0x0018;

    private Algorithms() {}

    static String name(int id) {
        return switch (id) {
            case 0x0004 -> "SHA-1";
            case 0x0005 -> "HMAC";
            case SHA256 -> "SHA-256";
            case 0x000C -> "SHA-384";
            case 0x000D -> "SHA-512";
            case 0x0010 -> "no algorithm";
            case 0x0012 -> "SM3";
            case RSASSA -> "RSASSA";
            case 0x0016 -> "RSA-PSS";
            case ECDSA -> "ECDSA";
            case 0x001A -> "ECDAA";
            case 0x001B -> "SM2";
            case 0x001C -> "EC-Schnorr";
            default -> String.format("algorithm 0x%04x", id);
        };
    }
}
