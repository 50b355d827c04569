package dev.sporf.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs scripts with the development packages of {@code sporf-verifier/package.json}, installed on first use. */
public final class NodeJs {
    private static final Path PACKAGE = TestData.root().resolve("sporf-verifier");

    private NodeJs() {}

    public static Programs.Result run(String... arguments) throws IOException, InterruptedException {
        Path node = Programs.require("node", "nodejs");
        if (!Files.exists(PACKAGE.resolve("node_modules/.package-lock.json"))) {
            Programs.Result install =
                    Programs.run(PACKAGE, List.of(Programs.require("npm", "npm").toString(), "ci"));
            Programs.assume(install.exit() == 0, "npm ci failed in sporf-verifier: " + install.err());
        }
        return Programs.run(
                PACKAGE,
                Stream.concat(Stream.of(node.toString()), Arrays.stream(arguments))
                        .toList());
    }
}
