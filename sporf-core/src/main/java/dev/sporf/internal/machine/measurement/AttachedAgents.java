package dev.sporf.internal.machine.measurement;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Finds Java agents that were attached to the running JVM, which appends each to the system class loader's path. */
final class AttachedAgents {
    private final Set<String> seen = new HashSet<>();

    void addNewTo(CodeInventory inventory) throws IOException {
        for (URL manifest : Collections.list(ClassLoader.getSystemResources(JarFile.MANIFEST_NAME))) {
            String url = manifest.toString();
            if (url.startsWith("jar:") && !seen.contains(url)) {
                Optional<Path> jar = CodeLocation.fileOf(url);
                if (jar.isPresent() && !inventory.has(jar.get())) {
                    add(jar.get(), inventory);
                }
                seen.add(url);
            }
        }
    }

    private static void add(Path jar, CodeInventory inventory) throws IOException {
        Manifest manifest;
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            manifest = file.getManifest();
        } catch (IOException removedOnceLoaded) {
            inventory.addUnmeasured("attached-agent");
            return;
        }
        if (manifest != null && manifest.getMainAttributes().getValue("Agent-Class") != null) {
            inventory.addAgent(jar);
        }
    }
}
