package dev.sporf.samples.im;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** An application that prints what it finds around it, since an appliance has no shell to ask. */
final class Surroundings {
    private static final List<String> FILES = List.of(
            "/proc/self/status",
            "/proc/self/mounts",
            "/proc/sys/kernel/modules_disabled",
            "/proc/sys/kernel/kexec_load_disabled",
            "/proc/sys/kernel/unprivileged_bpf_disabled",
            "/proc/sys/kernel/yama/ptrace_scope",
            "/proc/sys/kernel/sysrq",
            "/proc/sys/user/max_user_namespaces",
            "/sys/kernel/security/lockdown",
            "/etc/resolv.conf",
            "/proc/net/route");

    private Surroundings() {}

    public static void main(String[] arguments) throws IOException {
        for (String file : FILES) {
            System.out.println(file + ": " + String.join("\n", Files.readAllLines(Path.of(file))));
        }
        System.out.println("environment: " + new TreeMap<>(System.getenv()));
        for (String place : List.of("/data/new", "/tmp/new", "/run/new", "/dev/new", "/opt/app/new")) {
            try {
                Files.copy(Path.of("/opt/jre/lib/libextnet.so"), Path.of(place));
                System.load(place);
                System.out.println(place + " runs");
            } catch (IOException e) {
                System.out.println("cannot write: " + e);
            } catch (UnsatisfiedLinkError e) {
                System.out.println(place + " cannot be mapped: " + e.getMessage());
            }
        }
    }

    static Path writeJar(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Surroundings.class.getName());
        String name = Surroundings.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Surroundings.class.getResourceAsStream("/" + name)) {
            out.putNextEntry(new JarEntry(name));
            code.transferTo(out);
        }
        return jar;
    }
}
