package dev.sporf.internal.paper.scheme;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** A verification key and a signature on {@link #DOCUMENT}, with the place of each field as the manual gives it. */
record Sample(SchemeName name, Bytes vk, Bytes signature) {
    static final Hash DOCUMENT = Sha256.of("a signature base".getBytes(US_ASCII));
    static final String VERIFIES = "verifies";

    private static final Map<SchemeName, Sample> SHARED = new ConcurrentHashMap<>();

    record Place(boolean inKey, int offset, int width) {}

    static Sample of(SchemeName name) {
        return SHARED.computeIfAbsent(name, absent -> {
            try (LongTermKey key = TestKeys.generate(name)) {
                return signedBy(key);
            }
        });
    }

    static Sample signedBy(LongTermKey key) {
        OneTimeKey once = key.newOneTimeKey();
        return new Sample(key.name(), once.verificationKey(), Bytes.of(Objects.requireNonNull(once.sign(DOCUMENT))));
    }

    /** {@link #VERIFIES}, or the first check that fails. */
    String outcome() {
        try {
            new SchemeVerifier(name, vk.toArray()).check(DOCUMENT, signature.toArray());
            return VERIFIES;
        } catch (MalformedException e) {
            return String.valueOf(e.getMessage());
        }
    }

    /** What the public methods say. */
    boolean verifies() {
        return SchemeVerifier.of(name, vk)
                .filter(key -> key.verifies(DOCUMENT, signature.toArray()))
                .isPresent();
    }

    BigInteger get(String field) {
        Place place = place(field);
        return new BigInteger(1, (place.inKey ? vk : signature).toArray(), place.offset, place.width);
    }

    Sample with(String field, BigInteger value) {
        Place place = place(field);
        UnaryOperator<byte[]> change = bytes -> ByteBuffer.wrap(bytes)
                .put(place.offset, Numbers.bytes(value, place.width))
                .array();
        return place.inKey ? withKey(change) : withSignature(change);
    }

    Sample withKey(UnaryOperator<byte[]> change) {
        return new Sample(name, Bytes.of(change.apply(vk.toArray())), signature);
    }

    Sample withSignature(UnaryOperator<byte[]> change) {
        return new Sample(name, vk, Bytes.of(change.apply(signature.toArray())));
    }

    Place place(String field) {
        return Objects.requireNonNull(places().get(field), field);
    }

    Map<String, Place> places() {
        int b = name.isPaperProfile() ? 128 : 384;
        int l = name.isPaperProfile() ? 20 : 32;
        int element = name.isPaperProfile() ? 128 : 65;
        Layout layout =
                new Layout().key(name.scheme().length(), "scheme").key(name.isPaperProfile() ? 5 : 7, "profile");
        layout.key(0, "public key");
        switch (name.manyTimes()) {
            case GHR -> layout.key(b, "N", "y").signature(2, "c").signature(b, "z");
            case CS ->
                layout.key(b, "N", "h", "x")
                        .key(l + 1, "E")
                        .signature(l + 1, "e")
                        .signature(b, "z", "w");
        }
        switch (name.oneTime()) {
            case OTS -> layout.key(16 + l, "C").signature((2 * l + 3) * l, "pi");
            case DL -> layout.key(element, "Y1", "C").signature(l, "r");
            case DL2 -> layout.key(element, "Y1", "Y2", "C").signature(l, "r", "s");
            case RSA -> layout.secondKey(b, l).key(b, "U1", "C").signature(b, "r");
            case RSA2 ->
                layout.secondKey(b, l).key(b, "U1", "U2", "C").signature(b, "r").signature(l + 1, "s");
        }
        return layout.places;
    }

    private static final class Layout {
        private final Map<String, Place> places = new LinkedHashMap<>();
        private int keyLength;
        private int signatureLength;

        Layout key(int width, String... fields) {
            for (String field : fields) {
                places.put(field, new Place(true, keyLength + 4, width));
                keyLength += 4 + width;
            }
            return this;
        }

        Layout secondKey(int b, int l) {
            return key(b, "the second N").key(l + 1, "the second E");
        }

        Layout signature(int width, String... fields) {
            for (String field : fields) {
                places.put(field, new Place(false, signatureLength, width));
                signatureLength += width;
            }
            return this;
        }
    }
}
