package dev.sporf;

import dev.sporf.internal.policy.PolicyEndpoint;
import dev.sporf.internal.policy.PolicyWatch;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.servlet.proofs.ProofEndpoint;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Serves key proofs, leases, seals, static proofs, measurements, the server's identity and its signed policy. Register it with async support. */
public final class ProofServlet extends HttpServlet {
    /** Where clients expect this servlet. */
    public static final String URL_PATTERN = Protocol.RESOURCES + "*";

    private static final long serialVersionUID = 1L;

    private final transient ProofEndpoint endpoint;
    private final transient PolicyWatch policy;

    /** Serves the proofs of {@code sporf}. */
    public ProofServlet(Sporf sporf) {
        endpoint = sporf.frontend().proofs();
        policy = sporf.frontend().policy();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (PolicyEndpoint.isAskedFor(request)) {
            PolicyEndpoint.serve(policy, request, response);
        } else {
            endpoint.serve(request, response);
        }
    }
}
