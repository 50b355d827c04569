package dev.sporf.internal.machine.root;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.wire.Encoder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import tss.Tpm;
import tss.TpmDevice;
import tss.tpm.TPML_HANDLE;
import tss.tpm.TPM_CAP;
import tss.tpm.TPM_HANDLE;
import tss.tpm.TPM_RH;

/** Carries TSS.Java's commands. It throws on an error before TSS.Java sees it, which would print it or retry forever. */
final class TpmConnection extends TpmDevice {
    private static final int HEADER_BYTES = 10;
    private static final int SIZE_OFFSET = 2;
    private static final int CODE_OFFSET = 6;
    private static final int MAX_RESPONSE_BYTES = 4096;

    /** YIELDED, TESTING, NV_RATE and RETRY. */
    private static final Set<Integer> BUSY = Set.of(0x908, 0x90A, 0x920, 0x922);

    private static final int MAX_ATTEMPTS = 8;
    private static final long FIRST_PAUSE_MILLIS = 10;

    private static final int NO_SESSIONS = 0x8001;
    private static final int MAX_HANDLES = 64;

    private final ByteChannel channel;
    private final EndorsementPassword password;
    private byte[] response = new byte[0];

    TpmConnection(ByteChannel channel, EndorsementPassword password) {
        this.channel = channel;
        this.password = password;
    }

    /** The endorsement hierarchy, with its password. */
    TPM_HANDLE endorsement() throws TpmRefusal {
        TPM_HANDLE hierarchy = TPM_HANDLE.from(TPM_RH.ENDORSEMENT);
        hierarchy.AuthValue = password.bytes();
        return hierarchy;
    }

    /** The first handles that are in use from this one on, and of its type. */
    List<TPM_HANDLE> handlesFrom(int first) throws IOException {
        return call(tpm ->
                List.of(((TPML_HANDLE) tpm.GetCapability(TPM_CAP.HANDLES, first, MAX_HANDLES).capabilityData).handle));
    }

    /** Sends a command that has no session, and gives the answer's body unparsed. */
    byte[] send(int code, byte[] body) throws IOException {
        Encoder command =
                new Encoder().u16(NO_SESSIONS).u32(HEADER_BYTES + body.length).u32(code);
        byte[] answer = exchangeUntilReady(command.raw(body).toArray());
        return Arrays.copyOfRange(answer, HEADER_BYTES, answer.length);
    }

    /** Sends one command. Each has a {@code Tpm} of its own, since one that threw keeps the failed command's sessions. */
    <T> T call(Function<Tpm, T> command) throws IOException {
        Tpm tpm = new Tpm();
        tpm._setDevice(this);
        try {
            return command.apply(tpm);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (RuntimeException | AssertionError e) {
            throw new IOException("its answer does not parse", e);
        }
    }

    @Override
    public void dispatchCommand(byte[] command) {
        try {
            response = exchangeUntilReady(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] exchangeUntilReady(byte[] command) throws IOException {
        for (int attempt = 1; ; attempt++) {
            byte[] answer = exchange(command);
            int responseCode = codeOf(answer);
            if (responseCode == 0) {
                return answer;
            }
            if (!BUSY.contains(responseCode) || attempt == MAX_ATTEMPTS) {
                throw TpmRefusal.of(codeOf(command), responseCode);
            }
            pause(FIRST_PAUSE_MILLIS << (attempt - 1));
        }
    }

    private byte[] exchange(byte[] command) throws IOException {
        ByteBuffer out = ByteBuffer.wrap(command);
        while (out.hasRemaining()) {
            channel.write(out);
        }
        // Older drivers drop what the first read leaves, so it has room for everything.
        ByteBuffer in = ByteBuffer.allocate(MAX_RESPONSE_BYTES);
        readAtLeast(HEADER_BYTES, in);
        int size = in.getInt(SIZE_OFFSET);
        if (size < in.position() || size > MAX_RESPONSE_BYTES) {
            throw new IOException("what answers there is not a TPM");
        }
        readAtLeast(size, in);
        return Arrays.copyOf(in.array(), size);
    }

    private void readAtLeast(int length, ByteBuffer in) throws IOException {
        while (in.position() < length) {
            if (channel.read(in) < 0) {
                throw new IOException("it closed the connection without an answer");
            }
        }
    }

    private static int codeOf(byte[] message) {
        return ByteBuffer.wrap(message).getInt(CODE_OFFSET);
    }

    private static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while the TPM was busy");
        }
    }

    @Override
    public byte[] getResponse() {
        return response;
    }

    @Override
    public boolean responseReady() {
        return true;
    }

    @Override
    public boolean connect() {
        return true;
    }

    @Override
    public void close() {
        // The channel belongs to whoever opened it.
    }
}
