package dev.sporf.testing;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes commands to an swtpm, and makes its quotes slow, late or troubled. Like swtpm, it serves one client at a time. */
public final class TpmRelay implements AutoCloseable {
    private static final int CC_QUOTE = 0x158;
    private static final int HEADER_BYTES = 10;

    private final int tpmPort;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Thread thread = new Thread(this::serve, "tpm-relay");
    private final AtomicInteger quotes = new AtomicInteger();
    private final AtomicInteger commands = new AtomicInteger();
    private final AtomicInteger disturbed = new AtomicInteger();
    private final Queue<Integer> refusals = new ConcurrentLinkedQueue<>();
    private volatile Duration delay = Duration.ZERO;
    private volatile CountDownLatch gate = new CountDownLatch(0);
    private volatile boolean holding;
    private volatile Commands afterQuote = tpm -> {};
    private volatile Commands betweenCommands = tpm -> {};
    private volatile Quirk quirk = (command, tpm) -> tpm.answer(command);

    /** What another user of the TPM sends it. */
    interface Commands {
        void sendTo(Socket tpm) throws IOException;
    }

    /** How a chip differs from swtpm, which {@code tpm} asks. */
    public interface Quirk {
        byte[] answer(byte[] command, Chip tpm) throws IOException;
    }

    public interface Chip {
        byte[] answer(byte[] command) throws IOException;
    }

    TpmRelay(int tpmPort) throws IOException {
        this.tpmPort = tpmPort;
        thread.setDaemon(true);
        thread.start();
    }

    /** The value for {@code sporf.tpm.device}. */
    public String device() {
        return "tcp://127.0.0.1:" + listener.getLocalPort();
    }

    /** Makes every quote take this much longer. */
    public void delayQuotes(Duration delay) {
        this.delay = delay;
    }

    /** Keeps back the answer to each quote until {@link #release}. A client gives up after its own time-out. */
    public synchronized void hold() {
        if (gate.getCount() == 0) {
            gate = new CountDownLatch(1);
        }
    }

    public synchronized void release() {
        gate.countDown();
    }

    /** Whether a quote is being held now. */
    public boolean isHolding() {
        return holding;
    }

    /** How many quotes the TPM has made through this relay. */
    public int quotes() {
        return quotes.get();
    }

    /** Extends PCR 11 just before and just after each of the next quotes. */
    public void disturbQuotes(int count) {
        disturbed.set(count);
    }

    /** Answers the next quotes with this response code. */
    public void refuseQuotes(int count, int responseCode) {
        refusals.addAll(Collections.nCopies(count, responseCode));
    }

    public void stopRefusing() {
        refusals.clear();
    }

    /** How many commands its clients have sent. */
    public int commands() {
        return commands.get();
    }

    /** Changes every command but a quote. */
    public void behave(Quirk quirk) {
        this.quirk = quirk;
    }

    /** An answer with nothing but this response code. */
    public static byte[] refusal(int responseCode) {
        return new Encoder().u16(0x8001).u32(HEADER_BYTES).u32(responseCode).toArray();
    }

    /** The chip takes one command at a time, and these get their turn before and after each of a client's. */
    void betweenCommands(Commands commands) {
        betweenCommands = commands;
    }

    void afterEachQuote(Commands commands) {
        afterQuote = commands;
    }

    private void serve() {
        while (!listener.isClosed()) {
            try (Socket client = listener.accept();
                    Socket tpm = new Socket(InetAddress.getLoopbackAddress(), tpmPort)) {
                while (true) {
                    byte[] command = readMessage(client);
                    commands.incrementAndGet();
                    betweenCommands.sendTo(tpm);
                    byte[] answer = codeOf(command) == CC_QUOTE
                            ? quote(tpm, command)
                            : quirk.answer(command, sent -> exchange(tpm, sent));
                    betweenCommands.sendTo(tpm);
                    client.getOutputStream().write(answer);
                }
            } catch (IOException e) {
                // One side has hung up, and the other now sees that.
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private byte[] quote(Socket tpm, byte[] command) throws IOException, InterruptedException {
        Integer refusal = refusals.poll();
        if (refusal != null) {
            return refusal(refusal);
        }
        boolean disturb = disturbed.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
        if (disturb) {
            Swtpm.extend(tpm, 11, Hash.ZERO);
        }
        byte[] answer = exchange(tpm, command);
        if (disturb) {
            Swtpm.extend(tpm, 11, Hash.ZERO);
        }
        if (codeOf(answer) == 0) {
            quotes.incrementAndGet();
            afterQuote.sendTo(tpm);
            keepBack();
        }
        return answer;
    }

    private void keepBack() throws InterruptedException {
        Thread.sleep(delay.toMillis());
        CountDownLatch current = gate;
        holding = current.getCount() > 0;
        current.await();
        holding = false;
    }

    private static byte[] exchange(Socket tpm, byte[] command) throws IOException {
        tpm.getOutputStream().write(command);
        return readMessage(tpm);
    }

    static byte[] readMessage(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] header = new byte[HEADER_BYTES];
        in.readFully(header);
        byte[] message = Arrays.copyOf(header, ByteBuffer.wrap(header).getInt(2));
        in.readFully(message, HEADER_BYTES, message.length - HEADER_BYTES);
        return message;
    }

    public static int codeOf(byte[] message) {
        return ByteBuffer.wrap(message).getInt(6);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        thread.interrupt();
    }
}
