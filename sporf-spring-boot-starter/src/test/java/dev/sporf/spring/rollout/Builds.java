package dev.sporf.spring.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.Sporf;
import dev.sporf.spring.SporfSigned;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.Policy;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;

/** Builds {@link Shop}'s jars. They lie in one directory, and their {@code Class-Path} names its {@code lib}. */
final class Builds {
    private static final Pattern NEEDED = Pattern.compile(
            "(spring-(boot(-autoconfigure)?|web(mvc)?|aop|beans|context|core|expression|jcl|tx|data-\\w+)-\\d"
                    + "|tomcat-embed-(core|el)|jakarta.annotation|micrometer-(observation|commons)|slf4j|logback"
                    + "|jackson-core|bcprov|TSS|lettuce|redis|netty|react).*\\.jar");

    private final Path directory;
    private final List<String> libraries = new ArrayList<>();

    Builds(Path directory) throws IOException, URISyntaxException {
        this.directory = directory;
        Files.createDirectories(directory.resolve("lib"));
        for (Class<?> type : List.of(Sporf.class, Policy.class, SporfSigned.class)) {
            Path module = Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
            addLibrary(module, type.getPackageName() + ".jar");
        }
        for (String element : Programs.classPath().split(File.pathSeparator, -1)) {
            String name = Path.of(element).getFileName().toString();
            if (NEEDED.matcher(name).matches()) {
                addLibrary(Path.of(element), name);
            }
        }
    }

    Path build(String version, String commit) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Shop.class.getName());
        attributes.put(Attributes.Name.IMPLEMENTATION_VERSION, version);
        attributes.put(Attributes.Name.CLASS_PATH, String.join(" ", libraries));
        Path jar = directory.resolve("shop-" + version + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Shop.class.getResourceAsStream("Shop.class")) {
            out.putNextEntry(new JarEntry(Shop.class.getName().replace('.', '/') + ".class"));
            code.transferTo(out);
            out.putNextEntry(new JarEntry("META-INF/build-info.properties"));
            out.write(("build.commit=" + commit).getBytes(UTF_8));
        }
        return jar;
    }

    private void addLibrary(Path code, String name) throws IOException {
        libraries.add("lib/" + name);
        Path jar = directory.resolve("lib").resolve(name);
        if (Files.isDirectory(code)) {
            ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
            assertThat(tool.run(System.out, System.err, "-c0f", jar.toString(), "-C", code.toString(), "."))
                    .isZero();
        } else {
            Files.copy(code, jar);
        }
    }
}
