package dev.sporf.spring.compat;

import dev.sporf.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Boot line, a container and a JDK. JDK 25 runs with virtual threads. */
record Stack(int boot, String container, int jdk) {
    private static final String USUAL = "3-jetty-jdk17|4-tomcat-jdk25";

    /**
     * Two that have nothing in common, beside the Boot 3 on Tomcat that every other test uses. {@code
     * -Dsporf.test.stacks} overrides the choice.
     */
    static Stream<Stack> all() {
        List<Stack> stacks = new ArrayList<>();
        for (int boot : List.of(3, 4)) {
            for (String container : List.of("tomcat", "jetty")) {
                stacks.add(new Stack(boot, container, 17));
                stacks.add(new Stack(boot, container, 25));
            }
        }
        Pattern wanted = Pattern.compile(System.getProperty("sporf.test.stacks", USUAL));
        return stacks.stream().filter(stack -> wanted.matcher(stack.toString()).find());
    }

    boolean isJetty() {
        return container.equals("jetty");
    }

    boolean isBoot4() {
        return boot == 4;
    }

    /** The consumer's fat jar, built on first use. */
    Path jar() {
        return jar("");
    }

    /** The same, with Spring Data Redis. */
    Path jarWithRedis() {
        return jar("-redis", "-Predis");
    }

    private Path jar(String suffix, String... moreOptions) {
        String version = System.getProperty("sporf.test.boot" + boot);
        List<String> options = new ArrayList<>(List.of("-Dboot.version=" + version, "-Dcontainer=" + container));
        options.addAll(List.of(moreOptions));
        return OutsideBuild.of("consumer", "boot" + boot + "-" + container + suffix, options.toArray(String[]::new))
                .resolve("consumer.jar");
    }

    /** Its {@code java}: the tests' own, {@code JAVA_<version>_HOME}, or one under {@code /usr/lib/jvm}. */
    String java() throws IOException {
        if (Runtime.version().feature() == jdk) {
            return Programs.java();
        }
        Optional<Path> home =
                Optional.ofNullable(System.getenv("JAVA_" + jdk + "_HOME")).map(Path::of);
        Path installed = Path.of("/usr/lib/jvm");
        if (home.isEmpty() && Files.isDirectory(installed)) {
            try (Stream<Path> jdks = Files.list(installed)) {
                home = jdks.filter(path -> path.getFileName().toString().contains("-" + jdk + "-"))
                        .findFirst();
            }
        }
        Programs.assume(home.isPresent(), "JDK " + jdk + " is missing: install it, or set JAVA_" + jdk + "_HOME");
        return home.orElseThrow().resolve("bin/java").toString();
    }

    @Override
    public String toString() {
        return "boot" + boot + "-" + container + "-jdk" + jdk;
    }
}
