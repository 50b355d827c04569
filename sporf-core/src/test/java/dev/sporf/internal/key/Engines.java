package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.JdkVerifier;
import dev.sporf.testing.Programs;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Optional;

/** Both engines, for tests that must hold on each. */
enum Engines {
    NATIVE,
    JAVA;

    /** The kernel's own reseeds would empty its pools at any moment, so only the test's count. */
    WatchedEngine create() {
        if (this == JAVA) {
            return new WatchedEngine(new JavaEngine());
        }
        requireNative();
        return new WatchedEngine(new NativeEngine(true));
    }

    P256Scheme open(PoolSettings settings) {
        return new P256Scheme(create(), settings);
    }

    static void requireNative() {
        Optional<String> failure = NativeLibrary.failure();
        Programs.assume(failure.isEmpty(), "The native library is not in use: " + failure.orElse(""));
    }

    static boolean jdkAccepts(Bytes publicKey, Hash digest, byte[] signature) throws GeneralSecurityException {
        byte[] encoded = JdkVerifier.subjectPublicKeyInfo(publicKey);
        Signature verifier = Signature.getInstance("NONEwithECDSAinP1363Format");
        verifier.initVerify(KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(encoded)));
        verifier.update(digest.bytes());
        return verifier.verify(signature);
    }
}
