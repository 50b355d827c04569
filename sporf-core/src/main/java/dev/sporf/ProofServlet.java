package dev.sporf;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.servlet.ProofResources;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Serves key proofs, leases, seals, static proofs, measurements and the server's identity. Register it with async support. */
public final class ProofServlet extends HttpServlet {
    /** Where clients expect this servlet. */
    public static final String URL_PATTERN = Protocol.RESOURCES + "*";

    private static final long serialVersionUID = 1L;

    private final transient ProofResources resources;

    /** Serves the proofs of {@code sporf}. */
    public ProofServlet(Sporf sporf) {
        Frontend frontend = sporf.frontend();
        Backend backend = frontend.backend();
        resources = new ProofResources(
                frontend.linger().watching(backend.proofs()),
                frontend.puzzles().proofs(),
                backend.staticContent(),
                frontend.origins());
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        resources.serve(request, response);
    }
}
