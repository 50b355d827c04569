package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.SecretFile;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "publisher-key",
        description = {
            "Make a key that signs one policy. Staging and production each need their own.",
            "Standard output has the public key as PEM, which clients pin."
        })
final class PublisherKeyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "For the private key. A file that exists is never replaced.")
    Path file = Path.of("");

    @Option(names = "--public", description = "Make nothing, and print the public half of the key that FILE holds.")
    boolean existing;

    private final Console console;

    PublisherKeyCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        P256PublicKey key = (existing ? KeyFiles.readPrivate(file) : create()).publicKey();
        console.out().writeBytes(key.pem().getBytes(US_ASCII));
        console.err().println("the key's id is " + key.id());
        return Exit.VERIFIED;
    }

    private P256PrivateKey create() {
        P256PrivateKey key = P256PrivateKey.generate();
        String shown = Text.printable(file.toString());
        try {
            SecretFile.create(file, key.pem().getBytes(US_ASCII));
        } catch (FileAlreadyExistsException e) {
            String advice = " exists, and was left as it is. Choose another name, or see its key with --public";
            throw new Failure(Exit.USAGE, shown + advice, e);
        } catch (IOException e) {
            throw Failure.cannot("write", file, e);
        }
        console.err().println("wrote " + shown + "; keep it secret, and sign only one policy with it");
        return key;
    }
}
