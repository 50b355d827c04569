package dev.sporf.internal.machine.root;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import tss.tpm.CreatePrimaryResponse;
import tss.tpm.TPMA_OBJECT;
import tss.tpm.TPMS_ECC_PARMS;
import tss.tpm.TPMS_ECC_POINT;
import tss.tpm.TPMS_NULL_KDF_SCHEME;
import tss.tpm.TPMS_PCR_SELECTION;
import tss.tpm.TPMS_SENSITIVE_CREATE;
import tss.tpm.TPMS_SIG_SCHEME_ECDSA;
import tss.tpm.TPMT_PUBLIC;
import tss.tpm.TPMT_SYM_DEF_OBJECT;
import tss.tpm.TPM_ALG_ID;
import tss.tpm.TPM_CC;
import tss.tpm.TPM_ECC_CURVE;
import tss.tpm.TPM_HANDLE;
import tss.tpm.TPM_HT;

/** A key in a TPM. Between uses it takes none of the TPM's few slots. */
sealed interface TpmKey {
    PublicArea area();

    /** The handle to use it by, which {@link #flush} then gives up. */
    TPM_HANDLE load(TpmConnection connection) throws IOException;

    /** One that somebody has left in the TPM for good. */
    record Persistent(PublicArea area, int handle) implements TpmKey {
        @Override
        public TPM_HANDLE load(TpmConnection connection) {
            return TPM_HANDLE.from(handle);
        }
    }

    /**
     * A primary key of the endorsement hierarchy, so the TPM derives the same one after every restart and does not
     * obfuscate the reset counts in its quotes.
     *
     * @param context the key as the TPM saved it, which loads quickly but only until the next reset. Its format is the
     *     maker's own, so it must not pass through TSS.Java, which parses it as the reference implementation's
     */
    record Derived(PublicArea area, Bytes context) implements TpmKey {
        @Override
        public TPM_HANDLE load(TpmConnection connection) throws IOException {
            byte[] handle = connection.send(TPM_CC.ContextLoad.toInt(), context.toArray());
            if (handle.length != Integer.BYTES) {
                throw new IOException("its answer does not parse");
            }
            return TPM_HANDLE.from(ByteBuffer.wrap(handle).getInt());
        }
    }

    static TpmKey derive(TpmConnection connection, TPMT_PUBLIC template) throws IOException {
        flushLeftovers(connection);
        TPM_HANDLE hierarchy = connection.endorsement();
        CreatePrimaryResponse created = connection.call(tpm -> tpm.CreatePrimary(
                hierarchy,
                new TPMS_SENSITIVE_CREATE(new byte[0], new byte[0]),
                template,
                new byte[0],
                new TPMS_PCR_SELECTION[0]));
        byte[] context = connection.send(TPM_CC.ContextSave.toInt(), created.handle.toBytes());
        flush(connection, created.handle);
        return new Derived(PublicArea.parse(Bytes.of(created.outPublic.toBytes())), Bytes.of(context));
    }

    static boolean isPersistent(int handle) {
        return handle >>> 24 == (TPM_HT.PERSISTENT.toInt() & 0xFF);
    }

    default AttestationKey publicKey() {
        return AttestationKey.parse(area().publicKey());
    }

    /**
     * An attestation key depends on every byte of this: a change gives each enrolled machine a new identity. The secret
     * keeps other users of the TPM from deriving the key. It goes into {@code unique}, which the TPM then overwrites
     * with the public key; an auth value would not do, since anyone can derive the same key under another.
     */
    static TPMT_PUBLIC template(Role role, byte[] secret) {
        TPMA_OBJECT attributes = new TPMA_OBJECT(
                TPMA_OBJECT.fixedTPM,
                TPMA_OBJECT.fixedParent,
                TPMA_OBJECT.sensitiveDataOrigin,
                TPMA_OBJECT.userWithAuth,
                TPMA_OBJECT.noDA,
                TPMA_OBJECT.restricted,
                TPMA_OBJECT.sign);
        TPMS_ECC_PARMS parameters = new TPMS_ECC_PARMS(
                new TPMT_SYM_DEF_OBJECT(TPM_ALG_ID.NULL, 0, TPM_ALG_ID.NULL),
                new TPMS_SIG_SCHEME_ECDSA(TPM_ALG_ID.SHA256),
                TPM_ECC_CURVE.NIST_P256,
                new TPMS_NULL_KDF_SCHEME());
        byte[] unique = Sha256.of(("sporf-attestation-key-2 " + role).getBytes(US_ASCII), secret)
                .bytes();
        return new TPMT_PUBLIC(
                TPM_ALG_ID.SHA256, attributes, new byte[0], parameters, new TPMS_ECC_POINT(unique, new byte[0]));
    }

    static void flush(TpmConnection connection, TPM_HANDLE handle) throws IOException {
        if (isPersistent(handle.handle)) {
            return;
        }
        connection.call(tpm -> {
            tpm.FlushContext(handle);
            return handle;
        });
    }

    // Without a resource manager, objects outlive their clients. With one, other clients' objects are not listed.
    static void flushLeftovers(TpmConnection connection) throws IOException {
        for (TPM_HANDLE handle : connection.handlesFrom(TPM_HT.TRANSIENT.toInt() << 24)) {
            flush(connection, handle);
        }
    }
}
