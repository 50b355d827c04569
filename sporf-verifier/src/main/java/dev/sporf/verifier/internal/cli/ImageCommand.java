package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.boot.UnifiedImage;
import dev.sporf.verifier.internal.policy.ListedImage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "image",
        description = {
            "Predict the PCRs of a unified kernel image, in the SHA-256 bank.",
            "PCR 4 is for the usual firmware. Give the final file, since signing may change it."
        })
final class ImageCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The image, such as uki.efi.")
    Path file = Path.of("");

    @Option(names = "--json", description = "Print one line of JSON.")
    boolean json;

    private final Console console;

    ImageCommand(Console console) {
        this.console = console;
    }

    static UnifiedImage read(Path file) {
        try {
            return UnifiedImage.read(Inputs.file("the image", file, UnifiedImage.MAX_BYTES));
        } catch (MalformedException e) {
            throw Failure.cannot("predict the image", file, e);
        }
    }

    @Override
    public Integer call() {
        UnifiedImage image = read(file);
        ListedImage listed = image.measurements();
        Map<Integer, Set<Hash>> pcrs = listed.after(List.of(ListedImage.USUAL_PREFIX));
        if (json) {
            console.json(new JsonObject()
                    .put("stub", image.stub())
                    .put("commandLine", image.commandLine())
                    .put("uki", listed.uki())
                    .put("kernel", listed.kernel().orElse(null))
                    .put("pcrs", pcrs)
                    .toString());
            return Exit.VERIFIED;
        }
        console.out().println("systemd-stub " + image.stub());
        console.out().println("command line: " + Text.printable(image.commandLine()));
        pcrs.forEach((index, values) -> console.out()
                .printf("PCR %2d  %s%n", index, values.stream().map(Hash::hex).collect(Collectors.joining(" or "))));
        return Exit.VERIFIED;
    }
}
