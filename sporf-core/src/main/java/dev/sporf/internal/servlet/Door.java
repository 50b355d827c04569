package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.wire.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for the container's socket while a server drains. A container that shuts down takes no request at all, and
 * the last responses still need their proofs. So the socket stays open, and this turns away all else, signed or not.
 */
public final class Door {
    private static final String ARRIVAL = Door.class.getName();

    private final boolean letsLatecomersIn;
    private final AtomicInteger routing = new AtomicInteger();
    private volatile boolean shut;

    /** If it {@code letsLatecomersIn}, they are served unsigned. */
    public Door(boolean letsLatecomersIn) {
        this.letsLatecomersIn = letsLatecomersIn;
    }

    /** Takes word that a request has passed the gate, or will not come to it. */
    public static void routed(ServletRequest request) {
        if (request.getAttribute(ARRIVAL) instanceof Arrival arrival) {
            arrival.routed();
        }
    }

    static boolean cameLate(ServletRequest request) {
        return request.getAttribute(ARRIVAL) instanceof Arrival arrival && arrival.late;
    }

    public void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getDispatcherType() != DispatcherType.REQUEST || Routes.isForProofs(request)) {
            chain.doFilter(request, response);
            return;
        }
        Arrival arrival = new Arrival();
        try {
            if (arrival.late && !letsLatecomersIn) {
                turnAway(request, response);
            } else {
                request.setAttribute(ARRIVAL, arrival);
                chain.doFilter(request, response);
            }
        } finally {
            arrival.routed();
        }
    }

    public void open() {
        shut = false;
    }

    public void shut() {
        shut = true;
    }

    public boolean isShut() {
        return shut;
    }

    /** How many requests came in time, and may yet turn out to be signed, as one whose upload is still being read. */
    public int routing() {
        return routing.get();
    }

    // As Tomcat answers on a kept connection once its own shutdown has begun.
    private static void turnAway(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getProtocol().startsWith("HTTP/1.")) {
            response.setHeader("Connection", "close");
        }
        Problems.retrySoon(response);
        Problems.send(response, new Problem(503, "The server is stopping. The request was not carried out."));
    }

    private final class Arrival {
        private final AtomicBoolean counted = new AtomicBoolean(true);
        private final boolean late;

        Arrival() {
            // Counted before the check, so that whoever shuts the door and then counts misses nobody.
            routing.incrementAndGet();
            late = shut;
            if (late) {
                routed();
            }
        }

        void routed() {
            if (counted.getAndSet(false)) {
                routing.decrementAndGet();
            }
        }
    }
}
