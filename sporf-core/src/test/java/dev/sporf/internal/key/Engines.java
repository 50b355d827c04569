package dev.sporf.internal.key;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import dev.sporf.testing.Programs;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import java.util.Optional;

/** Both engines, for tests that must hold on each. */
enum Engines {
    NATIVE,
    JAVA;

    /** What comes before the point in the X.509 form of a P-256 key. */
    private static final String X509_PREFIX = "3059301306072a8648ce3d020106082a8648ce3d030107034200";

    Engine create(int capacity) {
        if (this == JAVA) {
            return new JavaEngine(capacity);
        }
        requireNative();
        return new NativeEngine(capacity);
    }

    Scheme open(PoolSettings settings) {
        return new P256Scheme(create(settings.capacity()), settings);
    }

    static void requireNative() {
        Optional<String> failure = NativeLibrary.failure();
        Programs.assume(failure.isEmpty(), "The native library is not in use: " + failure.orElse(""));
    }

    static boolean jdkAccepts(Bytes publicKey, Hash digest, byte[] signature) throws GeneralSecurityException {
        byte[] encoded = HexFormat.of().parseHex(X509_PREFIX + publicKey.hex());
        Signature verifier = Signature.getInstance("NONEwithECDSAinP1363Format");
        verifier.initVerify(KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(encoded)));
        verifier.update(digest.bytes());
        return verifier.verify(signature);
    }
}
