package dev.sporf.internal.policy;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.servlet.Problems;
import dev.sporf.internal.servlet.Routes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** The resource {@code policy}. It is public, and needs no proof, since its publishers have signed it. */
public final class PolicyEndpoint {
    public static final String PATH = Protocol.RESOURCES + "policy";

    private PolicyEndpoint() {}

    public static boolean isAskedFor(HttpServletRequest request) {
        return Routes.pathInApplication(request).equals(PATH);
    }

    public static void serve(PolicyWatch watch, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("Access-Control-Allow-Origin", "*");
        response.setHeader("Access-Control-Expose-Headers", "ETag");
        switch (request.getMethod()) {
            case "GET", "HEAD" -> send(watch, request, response);
            case "OPTIONS" -> {
                response.setStatus(HttpServletResponse.SC_NO_CONTENT);
                response.setHeader("Access-Control-Allow-Headers", "*");
            }
            default -> {
                response.setHeader("Allow", "GET, HEAD");
                Problems.send(response, new Problem(405, "The policy is read with GET."));
            }
        }
    }

    private static void send(PolicyWatch watch, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Optional<ServedPolicy> current = watch.current();
        if (current.isEmpty()) {
            Problems.send(
                    response,
                    watch.hasFile()
                            ? new Problem(503, "This server has no signed policy yet. Its log says why.")
                            : new Problem(404, "This server serves no policy; sporf.policy.file would name one."));
            return;
        }
        ServedPolicy policy = current.get();
        response.setHeader("Cache-Control", "no-cache");
        // Weak, since Tomcat does not compress what has a strong one.
        response.setHeader("ETag", "W/" + policy.tag());
        if (Objects.requireNonNullElse(request.getHeader("If-None-Match"), "").contains(policy.tag())) {
            response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
            return;
        }
        response.setContentType("application/json");
        response.setContentLength(policy.length());
        if (request.getMethod().equals("GET")) {
            policy.writeTo(response.getOutputStream());
        }
    }
}
