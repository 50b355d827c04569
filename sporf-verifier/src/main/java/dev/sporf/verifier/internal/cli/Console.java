package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A command's three streams and its environment. Results go to {@code out}, and all that is said about them to {@code err}. */
record Console(InputStream in, PrintStream out, PrintStream err, boolean terminal, Map<String, String> environment) {
    static Console ofProcess() {
        boolean terminal = Optional.ofNullable(System.console())
                .filter(Console::isTerminal)
                .isPresent();
        return new Console(System.in, System.out, System.err, terminal, System.getenv());
    }

    // Since Java 22 there can be a console without a terminal, and a method that tells.
    private static boolean isTerminal(java.io.Console console) {
        try {
            return (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }

    /** For what outlasts a command. The XDG rules ignore a path that is not absolute. */
    Path stateDirectory() {
        Path home = absolutePath("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
        return absolutePath("XDG_STATE_HOME")
                .orElse(home.resolve(".local/state"))
                .resolve("sporf");
    }

    private Optional<Path> absolutePath(String variable) {
        return Optional.ofNullable(environment.get(variable)).map(Path::of).filter(Path::isAbsolute);
    }

    /** JSON is UTF-8 whatever the locale. */
    void json(String line) {
        out.writeBytes((line + "\n").getBytes(UTF_8));
    }

    void verdict(Verdict verdict, boolean asJson) {
        if (asJson) {
            json(verdict.toJson());
        } else {
            err.println(verdict);
        }
    }

    /** On a terminal, what follows a body starts on a line of its own. */
    void body(byte[] body) {
        out.writeBytes(body);
        out.flush();
        if (terminal && body.length > 0 && body[body.length - 1] != '\n') {
            err.println();
        }
    }

    void error(String error) {
        err.println("error: " + error);
    }

    void error(Failure failure) {
        error(String.valueOf(failure.getMessage()));
    }

    void warn(String warning) {
        err.println("warning: " + warning);
    }

    void warnOfSoftwareRoot() {
        warn("The software root is for development. Its keys are files on the server, so it proves nothing about"
                + " hardware or about who else holds them.");
    }

    /** Reports input that fails a check, for the commands that have no response to give a verdict on. */
    int reject(Reason reason, String detail, boolean asJson) {
        return reject(reason.toString(), detail, asJson);
    }

    /** As above, for a reason that no verdict has. */
    int reject(String reason, String detail, boolean asJson) {
        if (asJson) {
            json(new JsonObject()
                    .put("verdict", "rejected")
                    .put("reason", reason)
                    .put("detail", detail)
                    .toString());
        } else {
            err.println("rejected (" + reason + "): " + detail);
        }
        return Exit.REJECTED;
    }
}
