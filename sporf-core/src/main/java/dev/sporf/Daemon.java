package dev.sporf;

import dev.sporf.internal.daemon.link.PeerUsers;
import dev.sporf.internal.daemon.server.Acceptor;
import dev.sporf.internal.daemon.server.Services;
import dev.sporf.internal.daemon.server.SocketFile;
import dev.sporf.internal.doctor.Doctor;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.ImaUnreadableException;
import dev.sporf.internal.machine.root.TpmUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process that owns the TPM, the keys and the epoch loop under {@link KeyIsolation#PROCESS}. */
final class Daemon implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Daemon.class);

    private static final Duration LAST_QUOTE_TIMEOUT = Duration.ofSeconds(5);
    private static final int CANNOT_START = 1;
    private static final int WRONG_USAGE = 2;

    private final WebSettings stopping;
    private final SocketFile socket;
    private final InProcess loop;
    private final Acceptor listener;

    private Daemon(WebSettings stopping, SocketFile socket, InProcess loop, Acceptor listener) {
        this.stopping = stopping;
        this.socket = socket;
        this.loop = loop;
        this.listener = listener;
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length > 0 && arguments[0].equals("doctor")) {
            System.exit(Doctor.run(List.of(arguments).subList(1, arguments.length), System.out, System.err));
        }
        if (List.of(arguments).contains("--help")) {
            System.out.println(DaemonOptions.usage());
            return;
        }
        try {
            Daemon daemon = start(DaemonOptions.parse(List.of(arguments)));
            Runtime.getRuntime().addShutdownHook(new Thread(daemon::close, "sporf-daemon-stop"));
        } catch (IllegalArgumentException e) {
            exit(WRONG_USAGE, e.getMessage() + "\nSee --help.");
        } catch (TpmUnavailableException e) {
            exit(CANNOT_START, e.getMessage() + "\n" + e.remedy());
        } catch (ImaUnreadableException e) {
            exit(CANNOT_START, e.getMessage() + "\n" + e.remedy());
        } catch (IOException e) {
            exit(CANNOT_START, String.valueOf(e.getMessage()));
        }
        new CountDownLatch(1).await();
    }

    /** Listens only once it can sign, so that an application that gets in finds a working loop. */
    static Daemon start(DaemonOptions options) throws IOException {
        Set<UserPrincipal> clients = new HashSet<>();
        for (String client : options.clients()) {
            clients.add(PeerUsers.named(client, "sporf.daemon.clients"));
        }
        SocketFile socket = SocketFile.claim(options.socket());
        // The log stays empty. This process's own jar in it would let a verdict say "self" of an unseen application.
        InProcess loop = new InProcess(options.settings(), new ApplicationLog());
        boolean started = false;
        try {
            loop.start();
            started = true;
            Acceptor listener = Acceptor.start(socket, clients, services(loop), options.timeout());
            warnOfOwnUser(options.socket(), clients);
            log.info("The daemon listens at {} for {}", options.socket(), options.clients());
            return new Daemon(options.settings().web(), socket, loop, listener);
        } catch (IOException | RuntimeException e) {
            if (started) {
                loop.stop();
            }
            socket.close();
            throw e;
        }
    }

    /** Stops as {@link Sporf#stop} does, with the applications' gates in place of its own. */
    @Override
    public void close() {
        listener.beginToStop();
        if (!Waiting.until(listener::isDrained, stopping.drainTimeout())) {
            log.warn("The daemon stops with signed requests under way (sporf.drain-timeout)");
        }
        if (!loop.sealAll(LAST_QUOTE_TIMEOUT)) {
            log.warn("The daemon stops without its last quote, so the newest responses cannot be sealed");
        }
        listener.share();
        if (loop.retainsResponses()) {
            Waiting.pause(stopping.linger());
        }
        // The run ends first, so that the shared store learns of its end.
        loop.stop();
        try (socket) {
            listener.close();
        } catch (IOException e) {
            log.warn("Cannot close the daemon's socket", e);
        }
    }

    private static Services services(InProcess loop) {
        Node node = loop.node();
        SporfSettings settings = node.settings();
        return new Services(
                settings.keys().scheme(),
                settings.keys().maxWait(),
                node.signer(),
                node.store(),
                settings.epochs().maxWaiting(),
                settings.epochs().sharedLifetimes(),
                loop::enrolment,
                () -> Waiting.until(node.epochs().demandSeal(), LAST_QUOTE_TIMEOUT),
                loop::status);
    }

    private static void warnOfOwnUser(Path socket, Set<UserPrincipal> clients) throws IOException {
        if (clients.contains(Files.getOwner(socket))) {
            log.warn("The daemon's own user is among sporf.daemon.clients, and can reach its memory and its TPM");
        }
    }

    private static void exit(int status, String message) {
        System.err.println("The Sporf daemon cannot start. " + message);
        System.exit(status);
    }
}
