package dev.sporf.internal.doctor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether secrets and data have the group that keeps them out of the list. It opens none, since that could list it. */
record SecretChecks(ExaminedHost host, Checklist checklist) {
    private static final String SECRETS = "secrets";
    private static final List<String> DIRECTORIES = List.of(
            "/etc/sporf/secrets", "/etc/sporf/published", "/var/lib/sporf", "/var/lib/sporf-daemon", "/var/log/sporf");

    void run() {
        // The service and the daemon may not look into each other's.
        List<Path> directories =
                DIRECTORIES.stream().map(host::file).filter(Files::isReadable).toList();
        if (directories.isEmpty()) {
            checklist.fail(
                    SECRETS,
                    "this user has no directory whose files stay out of the list",
                    "Make them as step 1 of docs/deployment.md says.");
            return;
        }
        for (Path directory : directories) {
            try {
                Optional<Path> stray = firstStray(directory);
                if (stray.isPresent()) {
                    checklist.fail(
                            SECRETS,
                            stray.get() + " is not of the group " + host.dataGroup(),
                            "If it is a secret that the service has read, replace it: its digest is in the list.\n"
                                    + "  chgrp -R " + host.dataGroup() + " " + Remedy.quoted(directory));
                    return;
                }
            } catch (IOException | UncheckedIOException e) {
                checklist.fail(
                        SECRETS,
                        "cannot search " + directory + ": " + e.getMessage(),
                        "Let the service's user list all of it.");
                return;
            }
        }
        checklist.pass(SECRETS, "all secrets and data are of the group " + host.dataGroup());
    }

    private Optional<Path> firstStray(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory.toRealPath())) {
            return files.filter(this::isStray).findFirst();
        }
    }

    private boolean isStray(Path file) {
        try {
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
            return !attributes.group().getName().equals(host.dataGroup());
        } catch (IOException e) {
            // One that has gone since, or a link that leads nowhere, cannot be read.
            return Files.isRegularFile(file, NOFOLLOW_LINKS);
        }
    }
}
