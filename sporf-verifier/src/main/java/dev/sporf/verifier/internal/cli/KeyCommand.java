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

/** Makes a key that signs envelopes. */
abstract class KeyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "For the private key. A file that exists is never replaced.")
    Path file = Path.of("");

    @Option(names = "--public", description = "Make nothing, and print the public half of the key that FILE holds.")
    boolean existing;

    private final Console console;
    private final String advice;

    private KeyCommand(Console console, String advice) {
        this.console = console;
        this.advice = advice;
    }

    @Command(
            name = "publisher-key",
            description = {
                "Make a key that signs one policy. Staging and production each need their own.",
                "Standard output has the public key as PEM, which clients pin."
            })
    static final class OfPublisher extends KeyCommand {
        OfPublisher(Console console) {
            super(console, "sign only one policy with it");
        }
    }

    @Command(
            name = "issuer-key",
            description = {
                "Make a key that certifies machines.",
                "Standard output has the public key as PEM, for policy issuer."
            })
    static final class OfIssuer extends KeyCommand {
        OfIssuer(Console console) {
            super(console, "off the nodes that it certifies");
        }
    }

    @Override
    public Integer call() {
        P256PublicKey key = (existing ? PemFiles.readPrivate(file) : create()).publicKey();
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
            String problem = " exists, and was left as it is. Choose another name, or see its key with --public";
            throw new Failure(Exit.USAGE, shown + problem, e);
        } catch (IOException e) {
            throw Failure.cannot("write", file, e);
        }
        console.err().println("wrote " + shown + "; keep it secret, and " + advice);
        return key;
    }
}
