package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.servlet.body.BodyLimits;
import dev.sporf.internal.servlet.stream.OpenStreams;
import dev.sporf.internal.signing.FailurePolicy;
import jakarta.servlet.http.HttpServletRequest;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every exchange of one filter shares. */
public record Signing(
        Gate gate,
        Admission admission,
        Signer signer,
        AllowedOrigins origins,
        OpenStreams streams,
        PublicUrl publicUrl,
        Function<HttpServletRequest, @Nullable String> subjects,
        BodyLimits limits,
        FailurePolicy onFailure) {}
