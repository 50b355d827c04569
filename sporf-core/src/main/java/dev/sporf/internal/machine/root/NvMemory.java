package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.wire.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Optional;
import tss.tpm.TPM_HANDLE;

/** Reads what a TPM's maker has stored in it. */
final class NvMemory {
    /** The least that TPMs give in one read. */
    private static final int READ_BYTES = 512;

    private NvMemory() {}

    /** Empty if the index is absent, unwritten, or not for everyone to read. */
    static Optional<Bytes> read(TpmConnection connection, int index) throws IOException {
        TPM_HANDLE handle = TPM_HANDLE.from(index);
        try {
            int size = connection.call(tpm -> tpm.NV_ReadPublic(handle)).nvPublic.dataSize;
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            for (int at = 0; at < size; at += READ_BYTES) {
                int offset = at;
                int length = Math.min(READ_BYTES, size - offset);
                content.writeBytes(connection.call(tpm -> tpm.NV_Read(handle, handle, length, offset)));
            }
            return Optional.of(Bytes.of(content.toByteArray()));
        } catch (TpmRefusal unreadable) {
            return Optional.empty();
        }
    }
}
