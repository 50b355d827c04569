package dev.sporf.internal.statics;

import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.StaticSpelling;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.servlet.AllowedOrigins;
import dev.sporf.internal.servlet.Cors;
import dev.sporf.internal.servlet.PublicUrl;
import dev.sporf.internal.servlet.Routes;
import dev.sporf.internal.servlet.container.Containers;
import dev.sporf.internal.signing.FieldText;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers the requests for files in the static tree. */
public final class StaticResponses {
    private final StaticContent content;
    private final Signer signer;
    private final AllowedOrigins origins;
    private final String strippedPrefix;
    private final String base;
    private final String proofUrl;

    public StaticResponses(
            StaticContent content, Signer signer, AllowedOrigins origins, PublicUrl publicUrl, ServletContext context) {
        this.content = content;
        this.signer = signer;
        this.origins = origins;
        String contextPath = FieldText.escapeNonAscii(context.getContextPath());
        this.strippedPrefix = publicUrl.prefix(contextPath);
        this.base = PercentEncoding.decode(strippedPrefix + contextPath);
        this.proofUrl = strippedPrefix + contextPath + Protocol.RESOURCES + StaticProof.RESOURCE + "?";
    }

    /** Where clients see the application, decoded. */
    public String base() {
        return base;
    }

    /** Returns false, with the response untouched, unless the request reads a listed file. */
    public boolean serve(HttpServletRequest request, HttpServletResponse response, Runnable prepare)
            throws IOException {
        StaticTree.Entry entry = isRead(request) ? find(request) : null;
        if (entry == null) {
            return false;
        }
        prepare.run();
        response.setHeader(Protocol.ATTEST_URL, proofUrl + entry.query());
        // Every origin may load sporf.js, which must not open the proofs to all of them.
        if (!Routes.isForProofs(request)) {
            Cors.shareWithAllowedOrigin(response, origins);
        }
        new FileAnswer(entry.file(), request, response).send();
        return true;
    }

    private static boolean isRead(HttpServletRequest request) {
        DispatcherType dispatch = request.getDispatcherType();
        return (request.getMethod().equals("GET") || request.getMethod().equals("HEAD"))
                && (dispatch == DispatcherType.REQUEST || dispatch == DispatcherType.FORWARD);
    }

    /** The client verifies the path that it asked for, and access rules have judged the one that it was routed to. */
    private StaticTree.@Nullable Entry find(HttpServletRequest request) {
        StaticTree tree = content.toServe(signer.isFresh());
        if (tree == null) {
            return null;
        }
        String routed = base + request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
        StaticTree.Entry target = tree.find(routed);
        if (target == null) {
            return null;
        }
        String onTheWire = strippedPrefix + Containers.own(request).getRequestURI();
        StaticTree.Entry asked = onTheWire.equals(routed) ? target : findEncoded(tree, onTheWire);
        StaticFile file = target.file();
        return asked != null && asked.file().equals(file) ? asked : null;
    }

    private static StaticTree.@Nullable Entry findEncoded(StaticTree tree, String onTheWire) {
        try {
            return tree.find(StaticSpelling.path(onTheWire));
        } catch (MalformedException ambiguous) {
            return null;
        }
    }
}
