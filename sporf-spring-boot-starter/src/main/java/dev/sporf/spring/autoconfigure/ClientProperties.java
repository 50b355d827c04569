package dev.sporf.spring.autoconfigure;

import dev.sporf.verifier.State;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** One client's {@code sporf.clients.<name>.*}, as they were given. */
record ClientProperties(
        @Nullable URI url,
        @Nullable String policy,
        @DefaultValue List<String> publisher,
        @DefaultValue("1") int threshold,
        @Nullable String rememberIn,
        @Nullable String release,
        @Nullable String minRelease,
        @Nullable State until,
        boolean reportOnly,
        boolean sources,
        boolean disclose,
        @DefaultValue Ssl ssl,
        @Nullable Duration connectTimeout,
        @Nullable Duration readTimeout,
        @DefaultValue("64MB") DataSize maxBodySize,
        @DefaultValue List<String> exemptFields,
        @DefaultValue List<String> passUnverified,
        @DefaultValue Map<String, String> proofHeaders) {

    static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("sporf.clients");

    record Ssl(@Nullable String bundle) {}

    /** By the client's name. A property that is not known is an error, since it may have been meant as a check. */
    static Map<String, ClientProperties> of(Environment environment) {
        BindHandler strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
        return Binder.get(environment)
                .bind(PREFIX, Bindable.mapOf(String.class, ClientProperties.class), strict)
                .orElseGet(Map::of);
    }

    /** A gateway does not wait for its sources' seals, which its own client fetches. */
    State awaited() {
        if (until != null) {
            return until;
        }
        return sources ? State.PROVISIONAL : State.SEALED;
    }

    /** Without the headers for proofs, which are secret. */
    @Override
    public String toString() {
        return "ClientProperties[policy=" + policy + "]";
    }
}
