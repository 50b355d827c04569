package dev.sporf.internal.protocol.http;

import java.util.Optional;

/** The tags under which a message can be signed. The daemon signs under no other. */
public enum Tag {
    RESPONSE(Protocol.TAG),
    STREAM("sporf-stream-1"),
    FIELDS(SignedFields.TAG);

    private final String wireName;

    Tag(String wireName) {
        this.wireName = wireName;
    }

    public static Optional<Tag> find(String wireName) {
        for (Tag tag : values()) {
            if (tag.wireName.equals(wireName)) {
                return Optional.of(tag);
            }
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return wireName;
    }
}
