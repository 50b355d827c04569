package dev.sporf.samples.common;

import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.Order;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.WebUtils;

/** Plays someone on the path, for the demo panel: changes one bit of a response after Sporf has signed it. */
@Profile("demo")
@Order(SporfAutoConfiguration.FILTER_ORDER - 1)
class AlteringFilter extends OncePerRequestFilter {
    private static final String TRIGGER = AlteringFilter.class.getName();

    /** Set it, and this visitor's next signed body is altered, even that of a long poll which is already open. */
    static AtomicBoolean trigger(HttpSession session) {
        synchronized (WebUtils.getSessionMutex(session)) {
            if (session.getAttribute(TRIGGER) instanceof AtomicBoolean known) {
                return known;
            }
            AtomicBoolean trigger = new AtomicBoolean();
            session.setAttribute(TRIGGER, trigger);
            return trigger;
        }
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        HttpSession session = request.getSession(false);
        if (session == null || !request.getServletPath().startsWith("/api/")) {
            chain.doFilter(request, response);
            return;
        }
        AtomicBoolean trigger = trigger(session);
        chain.doFilter(request, new HttpServletResponseWrapper(response) {
            @Override
            public ServletOutputStream getOutputStream() throws IOException {
                return new AlteringStream(response, trigger);
            }
        });
    }

    private static final class AlteringStream extends ServletOutputStream {
        private final HttpServletResponse response;
        private final ServletOutputStream wire;
        private final AtomicBoolean trigger;

        AlteringStream(HttpServletResponse response, AtomicBoolean trigger) throws IOException {
            this.response = response;
            this.wire = response.getOutputStream();
            this.trigger = trigger;
        }

        @Override
        public void write(int octet) throws IOException {
            wire.write(octet);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            byte[] sent = Arrays.copyOfRange(bytes, offset, offset + length);
            if (length > 0 && trigger.getAndSet(false)) {
                sent[length / 2] ^= 1;
                // As an attacker would. Chromium checks this digest itself, and would report only a network failure.
                String digest = Base64.getEncoder().encodeToString(Digests.sha256(sent));
                response.setHeader("Unencoded-Digest", "sha-256=:" + digest + ":");
            }
            wire.write(sent);
        }

        @Override
        public void flush() throws IOException {
            wire.flush();
        }

        @Override
        public void close() throws IOException {
            wire.close();
        }

        @Override
        public boolean isReady() {
            return wire.isReady();
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            wire.setWriteListener(listener);
        }
    }
}
