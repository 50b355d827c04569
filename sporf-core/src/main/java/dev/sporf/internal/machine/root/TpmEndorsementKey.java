package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.EndorsementKey;
import dev.sporf.internal.protocol.wire.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tss.tpm.TPMS_ID_OBJECT;
import tss.tpm.TPMT_SYM_DEF;
import tss.tpm.TPM_ALG_ID;
import tss.tpm.TPM_HANDLE;
import tss.tpm.TPM_RH;
import tss.tpm.TPM_SE;

/** An endorsement key in a TPM. */
record TpmEndorsementKey(EndorsementTemplate template, EndorsementKey offered, TpmKey key) {
    private static final int NONCE_BYTES = 32;
    private static final byte[] EMPTY = new byte[0];

    /** Empty if the TPM lacks the algorithm. */
    static Optional<TpmEndorsementKey> derive(TpmConnection connection, EndorsementTemplate template)
            throws IOException {
        Optional<Bytes> certificate = NvMemory.read(connection, template.certificateIndex());
        try {
            TpmKey key = TpmKey.derive(connection, template.template());
            EndorsementKey offered = new EndorsementKey(key.area().publicKey(), certificate);
            return Optional.of(new TpmEndorsementKey(template, offered, key));
        } catch (TpmRefusal e) {
            if (certificate.isPresent() || e.isOfPassword()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** The credential's secret, or empty if it was not made for these two keys. */
    Optional<Bytes> activate(TpmConnection connection, TpmKey attestationKey, ActivationChallenge challenge)
            throws IOException {
        try (Handles handles = new Handles(connection)) {
            TPM_HANDLE subject = handles.keep(attestationKey.load(connection));
            TPM_HANDLE self = handles.keep(key.load(connection));
            TPM_HANDLE session = template.isLowRange() ? policySession(connection, handles) : password();
            TPMS_ID_OBJECT credential = new TPMS_ID_OBJECT(
                    challenge.integrity().toArray(), challenge.identity().toArray());
            try {
                return Optional.of(Bytes.of(connection.call(tpm -> tpm._withSessions(password(), session)
                        .ActivateCredential(
                                subject, self, credential, challenge.seed().toArray()))));
            } catch (TpmRefusal e) {
                // Which of the TPM's checks failed would tell a stranger about the padding of what it decrypted.
                return Optional.empty();
            }
        }
    }

    private static TPM_HANDLE policySession(TpmConnection connection, Handles handles) throws IOException {
        TPM_HANDLE none = TPM_HANDLE.from(TPM_RH.NULL);
        // The session makes no HMAC, so its nonce protects nothing.
        byte[] nonce = new byte[NONCE_BYTES];
        TPMT_SYM_DEF plain = new TPMT_SYM_DEF(TPM_ALG_ID.NULL, 0, TPM_ALG_ID.NULL);
        TPM_HANDLE session = handles.keep(connection.call(
                tpm -> tpm.StartAuthSession(none, none, nonce, EMPTY, TPM_SE.POLICY, plain, TPM_ALG_ID.SHA256).handle));
        TPM_HANDLE endorsement = connection.endorsement();
        connection.call(tpm -> tpm.PolicySecret(endorsement, session, EMPTY, EMPTY, EMPTY, 0));
        return session;
    }

    private static TPM_HANDLE password() {
        return TPM_HANDLE.pwSession(EMPTY);
    }

    /** The objects and sessions of one activation, which are flushed however it ends. */
    private static final class Handles implements AutoCloseable {
        private final TpmConnection connection;
        private final List<TPM_HANDLE> loaded = new ArrayList<>();

        Handles(TpmConnection connection) {
            this.connection = connection;
        }

        TPM_HANDLE keep(TPM_HANDLE handle) {
            loaded.add(handle);
            return handle;
        }

        @Override
        public void close() throws IOException {
            for (TPM_HANDLE handle : loaded) {
                TpmKey.flush(connection, handle);
            }
        }
    }
}
