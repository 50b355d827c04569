package dev.sporf.spring;

import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** What {@link VerifyingInterceptor.Builder} was told, which holds for every call of a client. */
record CallTerms(
        Verifier verifier,
        State until,
        Optional<String> subject,
        int maxBodySize,
        Set<String> passedUnverified,
        boolean followRedirects,
        boolean reportOnly,
        Consumer<VerifiedResponse> onVerified,
        Function<Map<String, Object>, Consumer<CheckedExchange>> onCall) {}
