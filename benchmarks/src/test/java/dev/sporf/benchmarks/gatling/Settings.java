package dev.sporf.benchmarks.gatling;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A run's system properties. {@code benchmarks/gatling --help} describes them. */
record Settings(
        URI service,
        URI signed,
        URI unsigned,
        Optional<Path> policy,
        List<Mode> modes,
        List<Integer> clients,
        Duration duration,
        Duration warmUp,
        int batch) {

    static Settings read() {
        String url = System.getProperty("url", "http://127.0.0.1:8080").replaceFirst("/$", "");
        return new Settings(
                httpUrl(url),
                httpUrl(url + path("path", "/signed")),
                httpUrl(url + path("unsignedPath", System.getProperty("path", "/unsigned"))),
                Optional.ofNullable(System.getProperty("policy")).map(Path::of),
                list("mode", "unsigned,signed,key-proof,sealed")
                        .map(Mode::named)
                        .toList(),
                list("clients", "1,8,64,512")
                        .map(text -> parse("clients", text, 1, 512))
                        .distinct()
                        .toList(),
                Duration.ofSeconds(number("duration", 4, 1, 3600)),
                Duration.ofSeconds(number("warmUp", 8, 0, 3600)),
                number("batch", 20, 1, 256));
    }

    URI target(Mode mode) {
        return mode.isSigned() ? signed : unsigned;
    }

    private static URI httpUrl(String text) {
        try {
            URI url = new URI(text);
            if (url.getHost() == null || !text.matches("https?://[^#]*")) {
                throw new RunFailure("url must be an http or https URL with no fragment, not " + text);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new RunFailure("url and path must make a URL: " + e.getMessage(), e);
        }
    }

    private static String path(String name, String fallback) {
        String path = System.getProperty(name, fallback);
        if (!path.startsWith("/")) {
            throw new RunFailure(name + " must start with a slash, unlike " + path);
        }
        return path;
    }

    private static Stream<String> list(String name, String fallback) {
        return Arrays.stream(System.getProperty(name, fallback).split(",", -1)).distinct();
    }

    private static int number(String name, int fallback, int least, int most) {
        return parse(name, System.getProperty(name, String.valueOf(fallback)), least, most);
    }

    private static int parse(String name, String text, int least, int most) {
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < least || value > most) {
            throw new RunFailure("%s must be a whole number from %d to %d, not %s".formatted(name, least, most, text));
        }
        return value;
    }
}
