package dev.sporf.internal.protocol.quote;

import java.util.Arrays;
import java.util.Optional;

/** What a machine attests. Each role has an attestation key of its own, also under one root. */
public enum Role {
    WEB("web"),
    TIME("time");

    private final String wireName;

    Role(String wireName) {
        this.wireName = wireName;
    }

    public static Optional<Role> find(String wireName) {
        return Arrays.stream(values())
                .filter(role -> role.wireName.equals(wireName))
                .findFirst();
    }

    @Override
    public String toString() {
        return wireName;
    }
}
