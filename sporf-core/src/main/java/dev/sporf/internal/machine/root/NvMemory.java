package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.wire.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Optional;
import tss.tpm.TPM_HANDLE;
import tss.tpm.TPM_RH;

/** Reads what a TPM's maker has stored in it. */
final class NvMemory {
    /** The least that TPMs give in one read. */
    private static final int READ_BYTES = 512;

    /** The EK Credential Profile's range for the certificates above an endorsement key's. */
    private static final int FIRST_CHAIN_INDEX = 0x01C00100;

    private static final int LAST_CHAIN_INDEX = 0x01C001FF;

    private NvMemory() {}

    /** Those certificates in DER, one after another. One may run on from an index into the next. */
    static Optional<Bytes> readIntermediates(TpmConnection connection) throws IOException {
        ByteArrayOutputStream chain = new ByteArrayOutputStream();
        for (TPM_HANDLE index : connection.handlesFrom(FIRST_CHAIN_INDEX)) {
            if (index.handle <= LAST_CHAIN_INDEX) {
                read(connection, index.handle).ifPresent(part -> chain.writeBytes(part.toArray()));
            }
        }
        return chain.size() == 0 ? Optional.empty() : Optional.of(Bytes.of(chain.toByteArray()));
    }

    /** Empty if the index is absent, unwritten, or needs a password. */
    static Optional<Bytes> read(TpmConnection connection, int index) throws IOException {
        TPM_HANDLE handle = TPM_HANDLE.from(index);
        // Azure gives its indices passwords of their own, and a host may have given its owner one.
        Optional<Bytes> byOwner = read(connection, handle, TPM_HANDLE.from(TPM_RH.OWNER));
        return byOwner.isPresent() ? byOwner : read(connection, handle, handle);
    }

    private static Optional<Bytes> read(TpmConnection connection, TPM_HANDLE handle, TPM_HANDLE reader)
            throws IOException {
        try {
            int size = connection.call(tpm -> tpm.NV_ReadPublic(handle)).nvPublic.dataSize;
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            for (int at = 0; at < size; at += READ_BYTES) {
                int offset = at;
                int length = Math.min(READ_BYTES, size - offset);
                content.writeBytes(connection.call(tpm -> tpm.NV_Read(reader, handle, length, offset)));
            }
            return Optional.of(Bytes.of(content.toByteArray()));
        } catch (TpmRefusal unreadable) {
            return Optional.empty();
        }
    }
}
