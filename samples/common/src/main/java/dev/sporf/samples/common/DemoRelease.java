package dev.sporf.samples.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;

/** The demo cannot rebuild itself, so its release 1.n is this build and one small file, which is measured with it. */
record DemoRelease(int number) {
    static final String NAMES = "1\\.\\d{1,9}";

    static DemoRelease named(String name) {
        return new DemoRelease(Integer.parseInt(name.substring("1.".length())));
    }

    String name() {
        return "1." + number;
    }

    /** The file's name in the application log. */
    String entry() {
        return "demo/release-" + name();
    }

    byte[] file() {
        return ("This is release " + name() + " of the demo.\n").getBytes(UTF_8);
    }

    DemoRelease next() {
        return new DemoRelease(number + 1);
    }

    Optional<DemoRelease> previous() {
        return number == 0 ? Optional.empty() : Optional.of(new DemoRelease(number - 1));
    }
}
