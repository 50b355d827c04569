package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Sha256;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;

/** The arithmetic of one kind of attestation key. */
sealed interface SignatureCheck {
    /** The TPM's identifier of the one scheme that such a key may use. */
    int scheme();

    /** Reads what follows a TPMT_SIGNATURE's scheme and hash, and checks it. */
    boolean verifies(byte[] message, TpmReader signature);

    record Ecdsa(ECPublicKeyParameters key) implements SignatureCheck {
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
    }
}
