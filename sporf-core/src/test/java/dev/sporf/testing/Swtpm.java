package dev.sporf.testing;

import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** An swtpm process on loopback, with its state in a directory. Skips the test where swtpm is not installed. */
public final class Swtpm implements AutoCloseable {
    private static final int CC_PCR_EXTEND = 0x182;
    private static final int PASSWORD_SESSION = 0x40000009;

    private final Path directory;
    private final int port;
    private final List<TpmRelay> relays = new ArrayList<>();
    private Process process;

    private Swtpm(Path directory, int port) {
        this.directory = directory;
        this.port = port;
    }

    /** Starts a TPM. The same directory gives the same TPM. */
    public static Swtpm start(Path directory) throws IOException {
        Swtpm swtpm = new Swtpm(Files.createDirectories(directory).toAbsolutePath(), freePortPair());
        swtpm.restart();
        return swtpm;
    }

    /** The value for {@code sporf.tpm.device}. */
    public String device() {
        return "tcp://127.0.0.1:" + port;
    }

    /** The value for tpm2-tools' {@code --tcti}. */
    public String tcti() {
        return "swtpm:host=127.0.0.1,port=" + port;
    }

    /** A second way in, which can slow or hold quotes. It closes with this TPM. */
    public TpmRelay relay() throws IOException {
        TpmRelay relay = new TpmRelay(port);
        relays.add(relay);
        return relay;
    }

    /** Extends a PCR of the SHA-256 bank. */
    public void extend(int pcr, Hash digest) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            extend(socket, pcr, digest);
        }
    }

    static void extend(Socket tpm, int pcr, Hash digest) throws IOException {
        Encoder command = new Encoder().u16(0x8002).u32(65).u32(CC_PCR_EXTEND).u32(pcr);
        command.u32(9).u32(PASSWORD_SESSION).u16(0).u8(0).u16(0);
        tpm.getOutputStream().write(command.u32(1).u16(0x000B).hash(digest).toArray());
        int responseCode = TpmRelay.codeOf(TpmRelay.readMessage(tpm));
        if (responseCode != 0) {
            throw new IOException("PCR_Extend failed with 0x" + Integer.toHexString(responseCode));
        }
    }

    /** Cuts the power. */
    public void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Boots the same TPM at the same address: its PCRs are zero again, and its reset count moves. */
    public void restart() throws IOException {
        stop();
        Path log = directory.resolve("swtpm.log");
        List<String> command = new ArrayList<>();
        command.addAll(List.of(Programs.require("swtpm", "swtpm").toString(), "socket", "--tpm2"));
        command.addAll(List.of("--tpmstate", "dir=" + directory, "--flags", "not-need-init,startup-clear"));
        command.addAll(List.of("--server", "type=tcp,bindaddr=127.0.0.1,port=" + port));
        command.addAll(List.of("--ctrl", "type=tcp,bindaddr=127.0.0.1,port=" + (port + 1)));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(() -> !process.isAlive() || isListening());
        if (!process.isAlive()) {
            throw new IOException("swtpm did not start: " + Files.readString(log));
        }
    }

    private boolean isListening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    // tpm2-tools looks for the control channel on the next port.
    private static int freePortPair() throws IOException {
        for (int attempt = 1; ; attempt++) {
            int port = Programs.freePort();
            try (ServerSocket next = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
                return next.getLocalPort() - 1;
            } catch (IOException e) {
                if (attempt == 100) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void close() {
        relays.forEach(TpmRelay::close);
        stop();
    }
}
