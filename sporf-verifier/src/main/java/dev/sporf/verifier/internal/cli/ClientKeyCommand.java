package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.SecretFile;
import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "client-key",
        description = {
            "Make a key by which a server knows this client, and keeps room for it under load.",
            "Standard output has the line for the server's list of clients."
        })
final class ClientKeyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "For the private key. A file that exists is never replaced.")
    Path file = Path.of("");

    @Option(names = "--name", paramLabel = "NAME", description = "What to call the client in the server's list.")
    String name = "";

    @Option(names = "--public", description = "Make nothing, and print the line of the key that FILE holds.")
    boolean existing;

    private final Console console;

    ClientKeyCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        FvdsPrivateKey key = existing ? PuzzleOptions.readKey(file) : create();
        console.out()
                .writeBytes(ClientKeyFiles.writePublic(key.publicKey(), name).getBytes(UTF_8));
        String shown = Text.printable(file.toString());
        console.err()
                .println((existing ? "" : "wrote " + shown + "; keep it secret. ")
                        + "Add the public key's line to the file that the server's sporf.puzzles.known-clients names, and"
                        + " give this client --client-key " + ShellWords.quote(shown));
        return Exit.VERIFIED;
    }

    private FvdsPrivateKey create() {
        FvdsPrivateKey key = FvdsPrivateKey.generate();
        try {
            SecretFile.create(file, ClientKeyFiles.writePrivate(key).getBytes(UTF_8));
            return key;
        } catch (FileAlreadyExistsException e) {
            String advice = " exists, and was left as it is. Choose another name, or see its key with --public";
            throw new Failure(Exit.USAGE, Text.printable(file.toString()) + advice, e);
        } catch (IOException e) {
            throw Failure.cannot("write", file, e);
        }
    }
}
