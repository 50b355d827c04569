package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.following.Follower;
import dev.sporf.verifier.internal.following.PolicyLocation;
import dev.sporf.verifier.internal.following.PolicyMemory;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.publishing.Publishers;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A signed policy that is followed as its publishers change it. Only their keys are trusted, and not its host. Safe for
 * any number of threads and verifiers. It fetches only while it is used, and needs no closing.
 *
 * <pre>{@code
 * PublishedPolicy policy = PublishedPolicy.signedBy(Files.readString(Path.of("publisher.pem")))
 *         .at(URI.create("https://shop.example/policy.dsse.json"))
 *         .build();
 * SporfClient client = SporfClient.of(policy);
 * }</pre>
 *
 * <p>While the host answers, no verdict rests on a policy that was replaced over a minute ago. Otherwise the last good
 * one serves until it expires.
 */
public final class PublishedPolicy implements PolicySource {
    private final Publishers pin;
    private final Follower follower;

    private PublishedPolicy(Builder settings) {
        try {
            this.pin = new Publishers(settings.keys, settings.threshold);
        } catch (MalformedException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        Optional<HttpClient> own = settings.httpClient;
        Optional<PolicyLocation> location = settings.url
                .map(url -> PolicyLocation.of(url, () -> own.orElseGet(Http::newRedirectedClient)))
                .or(() -> settings.local);
        PolicyMemory memory = new PolicyMemory(pin, settings.directory, settings.warnings);
        this.follower = new Follower(location, memory, settings.clock, settings.pause, settings.warnings);
    }

    /**
     * Starts with the keys to pin.
     *
     * @param publishers their public keys in PEM, as {@code publisher-key} prints them; a text may hold several
     * @throws IllegalArgumentException if one is not such a key
     */
    public static Builder signedBy(String... publishers) {
        try {
            return new Builder(Stream.of(publishers)
                    .flatMap(pem -> P256PublicKey.parseAll(SavedText.decode(pem.getBytes(UTF_8))).stream())
                    .toList());
        } catch (MalformedException e) {
            throw new IllegalArgumentException("a publisher's key: " + e.getMessage(), e);
        }
    }

    /** A snapshot: give a verifier this object, and not what this returns, or it will follow nothing. */
    @Override
    public Policy current() throws UnavailableException {
        try {
            return new Policy(follower.live());
        } catch (FetchException e) {
            throw new UnavailableException(e);
        }
    }

    Publishers pin() {
        return pin;
    }

    Follower follower() {
        return follower;
    }

    /** A published policy's settings. */
    public static final class Builder {
        private final List<P256PublicKey> keys;
        private int threshold = 1;
        private Optional<Target> url = Optional.empty();
        private Optional<PolicyLocation> local = Optional.empty();
        private Optional<Path> directory = Optional.empty();
        private Optional<HttpClient> httpClient = Optional.empty();
        private Clock clock = Clock.systemUTC();
        private Duration pause = Follower.PAUSE;
        private Consumer<String> warnings =
                warning -> LoggerFactory.getLogger(PublishedPolicy.class).warn("Sporf: {}", warning);

        private Builder(List<P256PublicKey> keys) {
            this.keys = keys;
        }

        /**
         * Where it is published. Without a place, it serves only to verify receipts, which hold their own policy.
         *
         * @throws IllegalArgumentException if that is not an absolute http or https URL
         */
        public Builder at(URI url) {
            try {
                this.url = Optional.of(Target.of(url));
            } catch (MalformedException e) {
                throw new IllegalArgumentException("the policy's URL: " + e.getMessage(), e);
            }
            return this;
        }

        /** A file in place of a URL. It is read again as often as a URL would be. */
        public Builder at(Path file) {
            this.url = Optional.empty();
            this.local = Optional.of(PolicyLocation.of(file));
            return this;
        }

        /** A signed policy that is in hand, such as a class path resource, in place of a URL. It serves until it expires. */
        public Builder holding(byte[] signed) {
            byte[] copy = signed.clone();
            this.url = Optional.empty();
            this.local = Optional.of(() -> copy);
            return this;
        }

        /** How many of the publishers must have signed: one by default. */
        public Builder threshold(int publishers) {
            this.threshold = publishers;
            return this;
        }

        /**
         * Keeps the last good policy in this directory, so that after a restart an older one is still refused, and the
         * host may be down. Processes and policies can share it.
         */
        public Builder rememberIn(Path directory) {
            this.directory = Optional.of(directory);
            return this;
        }

        /** Fetches the policy with this client, for its TLS or proxy settings. The default one follows redirects. */
        public Builder httpClient(HttpClient client) {
            this.httpClient = Optional.of(client);
            return this;
        }

        /** The clock that says how old the policy is, and whether it has expired. */
        public Builder clock(Clock clock) {
            this.clock = requireNonNull(clock);
            return this;
        }

        /** Is told, in place of the log, why a policy was refused or not fetched. It must not block. */
        public Builder onWarning(Consumer<String> listener) {
            this.warnings = requireNonNull(listener);
            return this;
        }

        Builder pause(Duration betweenFetches) {
            this.pause = betweenFetches;
            return this;
        }

        /**
         * Makes it. Nothing is fetched until it is used.
         *
         * @throws IllegalArgumentException unless there are 1 to 16 different keys, and enough for the threshold
         */
        public PublishedPolicy build() {
            return new PublishedPolicy(this);
        }
    }
}
