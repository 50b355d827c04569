package dev.sporf.benchmarks.load;

/** A way of answering, and of asking. */
enum Mode implements Traffic {
    UNSIGNED("/unsigned", "Unsigned"),
    PASSING("/passing", "Unsigned, through Sporf's filter"),
    HASH_ONLY("/hash-only", "A filter that only hashes"),
    SIGNED("/signed", "Sporf"),
    SEALED("/signed", "Sporf, sealed 20 at a time"),
    CORRETTO_ED25519("/corretto-ed25519", "Corretto Ed25519 filter"),
    CORRETTO_P256("/corretto-p256", "Corretto P-256 filter");

    private final String route;
    private final String label;

    Mode(String route, String label) {
        this.route = route;
        this.label = label;
    }

    String route() {
        return route;
    }

    String label() {
        return label;
    }

    /** An unsigned service's clients send none, so the baseline does not pay for reading one. */
    boolean sendsNonce() {
        return this != UNSIGNED && this != PASSING;
    }
}
