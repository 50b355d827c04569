package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.Signatory;
import jakarta.servlet.http.HttpServletRequest;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What every exchange of one filter shares.
 *
 * @param sendUnsigned whether a response that cannot be signed goes out as it is
 */
public record Signing(
        Gate gate,
        Admission admission,
        Signatory signer,
        AllowedOrigins origins,
        OpenStreams streams,
        PublicUrl publicUrl,
        Function<HttpServletRequest, @Nullable String> subjects,
        BodyLimits limits,
        boolean sendUnsigned) {}
