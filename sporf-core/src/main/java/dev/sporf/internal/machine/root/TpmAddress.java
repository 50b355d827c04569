package dev.sporf.internal.machine.root;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a TPM takes commands. */
sealed interface TpmAddress {
    ByteChannel connect() throws IOException;

    /** What to check when it does not answer. */
    String remedy();

    static TpmAddress parse(String device) throws TpmUnavailableException {
        try {
            if (device.startsWith("tcp://")) {
                URI uri = new URI(device);
                if (uri.getHost() != null && uri.getPort() > 0 && uri.getPort() <= 0xFFFF) {
                    return new Tcp(uri.getHost(), uri.getPort());
                }
            } else if (device.startsWith("unix:") && device.length() > "unix:".length()) {
                return new UnixSocket(Path.of(device.substring("unix:".length())));
            } else if (device.startsWith("/")) {
                return new DeviceFile(Path.of(device));
            }
        } catch (URISyntaxException | InvalidPathException e) {
            throw notAnAddress(device, e);
        }
        throw notAnAddress(device, null);
    }

    private static TpmUnavailableException notAnAddress(String device, @Nullable Exception cause) {
        String remedy = "Name a device file such as /dev/tpmrm0, or an swtpm as tcp://host:port or unix:path.";
        return new TpmUnavailableException(device, "that is not the address of a TPM", remedy, cause);
    }

    record DeviceFile(Path path) implements TpmAddress {
        @Override
        public ByteChannel connect() throws IOException {
            return DeviceChannel.open(path);
        }

        @Override
        public String remedy() {
            return "Check that this machine has a TPM 2.0 at " + path + " and that this user may read and write it:"
                    + " usually by joining the group tss, and in a container by passing the device in.";
        }
    }

    record Tcp(String host, int port) implements TpmAddress {
        @Override
        public ByteChannel connect() throws IOException {
            // Resolved each time, since a container's address changes when it restarts.
            return SocketChannel.open(new InetSocketAddress(InetAddress.getByName(host), port));
        }

        @Override
        public String remedy() {
            return swtpmRemedy("type=tcp,port=" + port);
        }
    }

    record UnixSocket(Path path) implements TpmAddress {
        @Override
        public ByteChannel connect() throws IOException {
            return SocketChannel.open(UnixDomainSocketAddress.of(path));
        }

        @Override
        public String remedy() {
            return swtpmRemedy("type=unixio,path=" + path);
        }
    }

    private static String swtpmRemedy(String server) {
        return "Check that swtpm runs there and that no other program holds its one connection. To start it:"
                + " swtpm socket --tpm2 --tpmstate dir=DIR --server " + server + " --flags not-need-init,startup-clear";
    }
}
