package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.PublishedPolicy;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.publishing.Publishers;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ResourceUtils;
import org.springframework.util.StringUtils;

/** Opens a client's policy. What is on this machine is checked at once, and what is at a URL is not fetched yet. */
record ClientPolicy(ClientProperties properties, ResourceLoader resources) {
    private static final Pattern URL = Pattern.compile("(?i)https?://");

    /** @throws IllegalArgumentException with a message that starts with the property's last name */
    PolicySource open(Supplier<HttpClient> http) {
        String location = properties.policy();
        if (location == null || location.isBlank()) {
            throw new IllegalArgumentException("policy is missing");
        }
        List<String> keys = properties.publisher().stream()
                .filter(StringUtils::hasText)
                .map(key -> publisher(key.strip()))
                .toList();
        try {
            return keys.isEmpty() ? plain(location.strip()) : signed(location.strip(), keys, http);
        } catch (IOException e) {
            throw new IllegalArgumentException("policy: " + location + ": " + UserFiles.explain(e), e);
        } catch (IllegalArgumentException | MalformedException | RefusedPolicyException e) {
            throw new IllegalArgumentException("policy: " + e.getMessage(), e);
        }
    }

    private Policy plain(String location) throws IOException {
        if (isUrl(location)) {
            throw new IllegalArgumentException("one at a URL must be signed, so set the client's publisher too");
        }
        if (properties.threshold() != 1 || properties.rememberIn() != null) {
            throw new IllegalArgumentException("threshold and remember-in are for a signed one, and need a publisher");
        }
        return Policy.parse(SavedText.decode(read(location)));
    }

    private PublishedPolicy signed(String location, List<String> keys, Supplier<HttpClient> http)
            throws IOException, RefusedPolicyException {
        PublishedPolicy.Builder policy =
                PublishedPolicy.signedBy(keys.toArray(String[]::new)).threshold(properties.threshold());
        if (properties.rememberIn() != null) {
            policy.rememberIn(Path.of(properties.rememberIn()));
        }
        if (isUrl(location)) {
            return policy.at(URI.create(location)).httpClient(http.get()).build();
        }
        byte[] saved = read(location);
        List<P256PublicKey> pinned = P256PublicKey.parseAll(String.join("\n", keys));
        // That it has expired is left to the verdicts: the application may have other work.
        SignedPolicy.open(saved, new Publishers(pinned, properties.threshold()));
        return (isResource(location) ? policy.holding(saved) : policy.at(file(location))).build();
    }

    private String publisher(String keyOrLocation) {
        if (isUrl(keyOrLocation)) {
            throw new IllegalArgumentException("publisher cannot be a URL, since its host could then swap the key");
        }
        try {
            String pem = keyOrLocation.contains("-----BEGIN") ? keyOrLocation : SavedText.decode(read(keyOrLocation));
            if (P256PublicKey.parseAll(pem).isEmpty()) {
                throw new MalformedException("expected a public key in PEM");
            }
            return pem;
        } catch (IOException e) {
            throw new IllegalArgumentException("publisher: " + keyOrLocation + ": " + UserFiles.explain(e), e);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("publisher: " + e.getMessage(), e);
        }
    }

    private byte[] read(String location) throws IOException {
        if (!isResource(location)) {
            return UserFiles.read(file(location), PolicyReader.MAX_BYTES);
        }
        try (InputStream in = resources.getResource(location).getInputStream()) {
            return UserFiles.read(in, PolicyReader.MAX_BYTES);
        }
    }

    private static Path file(String location) throws IOException {
        return ResourceUtils.getFile(location).toPath();
    }

    private static boolean isResource(String location) {
        return location.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX);
    }

    private static boolean isUrl(String location) {
        return URL.matcher(location).lookingAt();
    }
}
