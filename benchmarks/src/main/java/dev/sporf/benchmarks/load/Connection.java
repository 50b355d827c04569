package dev.sporf.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.EpochName;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** One keep-alive HTTP/1.1 client that does as little as it can, since it shares the cores with the server. */
final class Connection implements AutoCloseable {
    private static final int SEAL_BATCH = 20;
    private static final byte[] LAST_CHUNK = "\r\n0\r\n\r\n".getBytes(US_ASCII);

    private final SocketChannel channel;
    private final String host;
    private final SplittableRandom random = new SplittableRandom();
    private final ByteBuffer in = ByteBuffer.allocateDirect(1 << 17);
    private final byte[] start = new byte[2048];
    private final List<Long> unsealed = new ArrayList<>();

    private Mode mode = Mode.UNSIGNED;
    private int step;
    private String sealUrl = "";
    private EpochName had = EpochName.NONE;
    private boolean sealing;
    private volatile long sentAt;
    private String head = "";

    Connection(InetSocketAddress server) throws IOException {
        channel = SocketChannel.open(server);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        host = "127.0.0.1:" + server.getPort();
    }

    SocketChannel channel() {
        return channel;
    }

    long sentAt() {
        return sentAt;
    }

    /** Whether the request under way, or just answered, is for a seal or a static proof. */
    boolean isSealing() {
        return sealing;
    }

    void send(Traffic traffic) throws IOException {
        if (traffic instanceof Visit visit) {
            sendNextOf(visit);
        } else {
            sendIn((Mode) traffic);
        }
    }

    private void sendNextOf(Visit visit) throws IOException {
        mode = Mode.UNSIGNED;
        String target = visit.targets().get(step++ % visit.targets().size());
        sealing = Visit.isProof(target);
        write(sealing && visit.unique() ? target + "&n=" + random.nextLong() : target, "Accept-Encoding: gzip\r\n");
    }

    /** Asks for the next response, or for the seal of the last twenty. */
    private void sendIn(Mode wanted) throws IOException {
        mode = wanted;
        if (mode == Mode.SEALED && unsealed.size() == SEAL_BATCH) {
            sendSealRequest();
            return;
        }
        sealing = false;
        String nonce =
                mode.sendsNonce() ? "Sporf-Nonce: nonce-" + HexFormat.of().toHexDigits(random.nextLong()) + "\r\n" : "";
        write(mode.route(), nonce);
    }

    /** Reads what has come, and says whether the response is whole. Any status but 200 ends the run. */
    boolean receive() throws IOException {
        if (channel.read(in) < 0) {
            throw new IOException("The server closed a connection");
        }
        if (head.isEmpty() && !readHead()) {
            return false;
        }
        String length = field("Content-Length: ");
        if (length.isEmpty()) {
            length = field("Content-length: "); // As the local proxy spells it.
        }
        if (length.isEmpty() ? !endsWithLastChunk() : in.position() < head.length() + Integer.parseInt(length)) {
            return false;
        }
        if (mode == Mode.SEALED && sealing) {
            takeSeal();
        } else if (mode == Mode.SEALED) {
            sealUrl = field("X-Attest-URL: ");
            unsealed.add(Long.valueOf(sealUrl.substring(sealUrl.indexOf('=') + 1)));
        }
        in.clear();
        head = "";
        return true;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void sendSealRequest() throws IOException {
        StringBuilder target = new StringBuilder(sealUrl.substring(0, sealUrl.indexOf('?') + 1));
        unsealed.forEach(leaf -> target.append("leaf=").append(leaf).append('&'));
        sealing = true;
        write(target.append("have=").append(had).toString(), "");
    }

    /** A verifier has an epoch from its key proof. This takes one from its first seal, and reads no other. */
    private void takeSeal() {
        if (had.equals(EpochName.NONE)) {
            byte[] body = new byte[in.position() - head.length()];
            in.get(head.length(), body);
            had = EpochName.of(DenseSeal.read(body, unsealed, Optional.empty()).epoch());
        }
        unsealed.clear();
    }

    private void write(String target, String fields) throws IOException {
        String request = "GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\nAccept: */*\r\n" + fields + "\r\n";
        ByteBuffer out = ByteBuffer.wrap(request.getBytes(US_ASCII));
        sentAt = System.nanoTime();
        while (out.hasRemaining()) {
            channel.write(out);
        }
    }

    private boolean readHead() throws IOException {
        int length = Math.min(start.length, in.position());
        in.get(0, start, 0, length);
        String text = new String(start, 0, length, ISO_8859_1);
        int end = text.indexOf("\r\n\r\n");
        if (end < 0) {
            return false;
        }
        head = text.substring(0, end + 4);
        if (!head.startsWith("HTTP/1.1 200")) {
            throw new IOException("The server answered " + text);
        }
        return true;
    }

    private String field(String label) {
        int at = head.indexOf(label);
        return at < 0 ? "" : head.substring(at + label.length(), head.indexOf('\r', at));
    }

    private boolean endsWithLastChunk() {
        return in.slice(in.position() - LAST_CHUNK.length, LAST_CHUNK.length).equals(ByteBuffer.wrap(LAST_CHUNK));
    }
}
