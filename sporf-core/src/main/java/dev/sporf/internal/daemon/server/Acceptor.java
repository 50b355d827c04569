package dev.sporf.internal.daemon.server;

import dev.sporf.internal.Threads;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.PeerUsers;
import dev.sporf.internal.daemon.link.TimedSocket;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts the connections of the allowed users. */
public final class Acceptor implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Acceptor.class);

    /** An application takes two. */
    static final int MAX_CONNECTIONS = 16;

    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration WARNING_INTERVAL = Duration.ofSeconds(10);

    private final ServerSocketChannel server;
    private final Set<UserPrincipal> clients;
    private final Services services;
    private final Sharing sharing;
    private final Duration patience;
    private final Set<ClientSocket> connections = ConcurrentHashMap.newKeySet();

    private volatile boolean stopping;
    private long nextWarningAt = System.nanoTime();

    private Acceptor(ServerSocketChannel server, Set<UserPrincipal> clients, Services services, Duration patience) {
        this.server = server;
        this.clients = clients;
        this.services = services;
        this.sharing = new Sharing(services);
        this.patience = patience;
    }

    /**
     * Begins to listen.
     *
     * @param patience how long a client may take to say hello, or to read what it has asked for
     */
    public static Acceptor start(SocketFile socket, Set<UserPrincipal> clients, Services services, Duration patience)
            throws IOException {
        Acceptor listener = new Acceptor(socket.bind(), clients, services, patience);
        Threads.start("sporf-daemon-accept", listener::acceptAll);
        return listener;
    }

    /** Tells applications to let no more signed requests in. Those under way are still signed. */
    public void beginToStop() {
        stopping = true;
    }

    /** Whether every application has seen the stop, and has no signed request under way. */
    public boolean isDrained() {
        return connections.stream().allMatch(ClientSocket::isDrained);
    }

    /** Offers the newest epoch to the shared store, if there is one. */
    public void share() {
        sharing.flushIfShared();
    }

    @Override
    public void close() throws IOException {
        server.close();
        sharing.close();
        connections.forEach(ClientSocket::close);
    }

    private void acceptAll() {
        while (server.isOpen()) {
            try {
                admit(server.accept());
            } catch (IOException | OutOfMemoryError e) {
                if (server.isOpen()) {
                    warn("cannot accept a connection: " + e);
                    LockSupport.parkNanos(RETRY.toNanos());
                }
            }
        }
    }

    private void admit(SocketChannel socket) throws IOException {
        boolean admitted = false;
        try {
            UserPrincipal user = PeerUsers.of(socket);
            connections.removeIf(ClientSocket::isClosed);
            if (!clients.contains(user)) {
                refuse(socket, "the user " + user.getName() + " is not among sporf.daemon.clients", true);
            } else if (connections.size() >= MAX_CONNECTIONS) {
                refuse(socket, "all of its " + MAX_CONNECTIONS + " connections are taken", false);
            } else {
                serve(TimedSocket.of(socket, patience), user.getName());
                admitted = true;
            }
        } finally {
            if (!admitted) {
                socket.close();
            }
        }
    }

    private void serve(TimedSocket socket, String user) {
        try {
            ClientSocket connection = new ClientSocket(socket, user);
            connections.add(connection);
            Threads.start("sporf-daemon-client", () -> connection.serve(hello -> deskFor(hello, connection)));
        } catch (OutOfMemoryError e) {
            socket.close();
            throw e;
        }
    }

    private CallHandler deskFor(Hello hello, ClientSocket connection) {
        if (!hello.scheme().equals(services.scheme())) {
            throw new MalformedException("sporf.keys.scheme is " + Text.printable(hello.scheme())
                    + " in the application, but " + services.scheme() + " in the daemon");
        }
        if (hello.purpose() == Hello.Purpose.SIGNING) {
            return new SigningHandler(services, connection, () -> stopping);
        }
        if (hello.store().isPresent() && services.isStocked()) {
            throw new MalformedException("the proofs of " + services.scheme() + " cannot be shared (sporf.store)");
        }
        return new ProofHandler(services, connection, sharing, hello.store());
    }

    /** A refusal that will last is spelt out. It is small, so the write to a new socket cannot block. */
    private void refuse(SocketChannel socket, String reason, boolean lasting) {
        warn("refuses a connection: " + reason);
        try {
            if (lasting) {
                socket.write(new Frame(Op.HELLO, 0, Frame.EMPTY).refusal(reason).toBuffer());
            }
        } catch (IOException e) {
            log.debug("A client left before it was refused", e);
        }
    }

    // Any user can cause these.
    private void warn(String what) {
        long now = System.nanoTime();
        if (now - nextWarningAt >= 0) {
            nextWarningAt = now + WARNING_INTERVAL.toNanos();
            log.warn("The daemon {}", what);
        }
    }
}
