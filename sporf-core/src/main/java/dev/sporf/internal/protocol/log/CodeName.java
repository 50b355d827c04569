package dev.sporf.internal.protocol.log;

import dev.sporf.internal.protocol.wire.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names code after what it holds, since its file may be moved and renamed. Names need not be unique: digests decide. */
final class CodeName {
    static final String UNNAMED = "resources";

    private static final Pattern MAVEN_DESCRIPTOR = Pattern.compile("META-INF/maven/[^/]+/([^/]+)/pom\\.properties");

    private CodeName() {}

    static String ofJar(JarFile jar, Attributes manifest) {
        List<String> files = jar.stream().map(JarEntry::getName).toList();
        String name = Optional.ofNullable(manifest.getValue("Start-Class"))
                .or(() -> Optional.ofNullable(manifest.getValue("Main-Class")))
                .or(() -> soleArtifact(files))
                .or(() -> Optional.ofNullable(manifest.getValue("Automatic-Module-Name")))
                .orElseGet(() -> topPackage(files));
        return Text.printable(name.strip()) + ".jar";
    }

    static String ofDirectory(Collection<String> files) {
        return Text.printable(topPackage(files)) + "/";
    }

    private static Optional<String> soleArtifact(List<String> files) {
        List<String> artifacts = files.stream()
                .filter(file -> file.startsWith("META-INF/maven/"))
                .map(MAVEN_DESCRIPTOR::matcher)
                .filter(Matcher::matches)
                .map(descriptor -> descriptor.group(1))
                .toList();
        return artifacts.size() == 1 ? Optional.of(artifacts.get(0)) : Optional.empty();
    }

    /** The package with the shortest name. */
    private static String topPackage(Collection<String> files) {
        return files.stream()
                .filter(file -> file.endsWith(".class") && !file.startsWith("META-INF/"))
                .filter(file -> !file.equals("module-info.class"))
                .map(file -> file.substring(0, Math.max(0, file.lastIndexOf('/'))))
                .min(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .map(folder -> folder.isEmpty() ? "classes" : folder.replace('/', '.'))
                .orElse(UNNAMED);
    }
}
