package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.interfaces.RSAKey;
import java.util.Optional;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.util.BigIntegers;

/** The arithmetic of one kind of attestation key. */
sealed interface SignatureCheck {
    /** The TPM's identifier of the one scheme that such a key may use. */
    int scheme();

    /** Reads what follows a TPMT_SIGNATURE's scheme and hash, and checks it. */
    boolean verifies(byte[] message, TpmReader signature);

    /** What would follow that scheme and hash, if this is a signature in OpenSSL's form. */
    Optional<byte[]> fromPlain(byte[] signature);

    private static byte[] sized(byte[] value) {
        return new Encoder().u16(value.length).raw(value).toArray();
    }

    record Ecdsa(ECPublicKeyParameters key) implements SignatureCheck {
        private static final int MAX_DER_BYTES = 72;

        @Override
        public int scheme() {
            return Algorithms.ECDSA;
        }

        @Override
        public boolean verifies(byte[] message, TpmReader signature) {
            BigInteger r = new BigInteger(1, signature.sized());
            BigInteger s = new BigInteger(1, signature.sized());
            ECDSASigner verifier = new ECDSASigner();
            verifier.init(false, key);
            return verifier.verifySignature(Sha256.of(message).bytes(), r, s);
        }

        @Override
        public Optional<byte[]> fromPlain(byte[] signature) {
            if (signature.length > MAX_DER_BYTES) {
                return Optional.empty();
            }
            try {
                Encoder pair = new Encoder();
                for (BigInteger number :
                        StandardDSAEncoding.INSTANCE.decode(key.getParameters().getN(), signature)) {
                    pair.raw(sized(BigIntegers.asUnsignedByteArray(number)));
                }
                return Optional.of(pair.toArray());
            } catch (IOException | RuntimeException notDer) {
                return Optional.empty();
            }
        }
    }

    record Rsassa(PublicKey key) implements SignatureCheck {
        @Override
        public int scheme() {
            return Algorithms.RSASSA;
        }

        @Override
        public boolean verifies(byte[] message, TpmReader signature) {
            byte[] value = signature.sized();
            try {
                Signature verifier = Signature.getInstance("SHA256withRSA");
                verifier.initVerify(key);
                verifier.update(message);
                return verifier.verify(value);
            } catch (SignatureException e) {
                // The JDK throws for a signature of the wrong length.
                return false;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every Java platform has SHA256withRSA", e);
            }
        }

        // Its length tells, since it can begin with any bytes.
        @Override
        public Optional<byte[]> fromPlain(byte[] signature) {
            int length = BigIntegers.getUnsignedByteLength(((RSAKey) key).getModulus());
            return signature.length == length ? Optional.of(sized(signature)) : Optional.empty();
        }
    }
}
