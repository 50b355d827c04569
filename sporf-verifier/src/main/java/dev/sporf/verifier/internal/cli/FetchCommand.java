package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.TrustRoot;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fetch",
        description = {
            "Send a request, like curl, and verify the response.",
            "No byte of the body is released before the verdict. The body goes to standard output, and the verdict"
                    + " to standard error. A verified 404 or 500 exits 0."
        })
final class FetchCommand implements Callable<Integer> {
    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

    @Mixin
    RequestOptions requestOptions = new RequestOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Mixin
    Judging judging = new Judging();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the body here, whole or not at all.")
    @Nullable
    Path output;

    @Mixin
    BindingOptions binding = new BindingOptions();

    @Option(names = "--receipt", paramLabel = "FILE", description = "Keep the exchange and its proofs, for verify.")
    @Nullable
    Path receipt;

    @Option(
            names = "--object",
            paramLabel = "URL",
            description = "Also verify this object of the page, under the same static proof. Repeatable.")
    List<String> objects = new ArrayList<>();

    private final Console console;

    FetchCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        SporfClient.Builder settings = binding.settings(judging.policy.open(console));
        HttpRequest request = requestOptions.toRequest(console.in());
        SporfClient client = serverOptions.client(settings, request.uri());
        Outputs.check(judging.policy.files(), bodyFile().orElse(null), receipt);
        VerifiedResponse response = null;
        try {
            response = send(client, request);
            if (judging.until == State.SEALED) {
                response = response.awaitSeal();
            }
            return accept(response);
        } catch (VerificationException e) {
            return refuse(e.verdict(), request, response);
        }
    }

    private VerifiedResponse send(SporfClient client, HttpRequest request) throws VerificationException {
        try {
            if (!objects.isEmpty()) {
                return sendWithObjects(client, request);
            }
            return binding.subject == null ? client.send(request) : client.send(request, binding.subject);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(e);
        }
    }

    /** The page's response, once all its objects have passed too. */
    private VerifiedResponse sendWithObjects(SporfClient client, HttpRequest page) throws VerificationException {
        if (binding.subject != null || !page.method().equals("GET")) {
            throw Failure.usage("--object goes only with a GET, and not with --subject");
        }
        List<HttpRequest> requests = new ArrayList<>(List.of(page));
        objects.forEach(object -> requests.add(requestFor(object, page)));
        List<VerifiedResponse> responses = client.sendAll(requests);
        for (VerifiedResponse object : responses.subList(1, responses.size())) {
            VerifiedResponse judged = judging.until == State.SEALED ? object.awaitSeal() : object;
            console.err().println(Text.printable(judged.url()) + ": " + judged);
        }
        return responses.get(0);
    }

    /** With the page's fields, which may be credentials, and so only on its origin. */
    private static HttpRequest requestFor(String object, HttpRequest page) {
        Target from = Target.of(page.uri());
        try {
            Target target = from.resolve(object);
            if (!target.origin().equals(from.origin())) {
                throw Failure.usage("--object must be on the page's origin: " + Text.printable(object));
            }
            return HttpRequest.newBuilder(page, (name, value) -> true)
                    .uri(target.toUri())
                    .build();
        } catch (MalformedException e) {
            throw Failure.usage("--object " + Text.printable(object) + ": " + e.getMessage());
        }
    }

    private int accept(VerifiedResponse response) {
        Optional<Path> bodyFile = bodyFile();
        if (bodyFile.isEmpty() && !judging.json) {
            console.body(response.body());
        }
        console.verdict(response.verdict(), judging.json);
        if (response.root() == TrustRoot.SOFTWARE) {
            console.warnOfSoftwareRoot();
        }
        // The receipt holds the body too, so either file saves the response when the other cannot be written.
        boolean bodySaved = bodyFile.isEmpty() || save("the body", bodyFile.get(), response.body());
        boolean receiptSaved = receipt == null || saveReceipt(response, receipt);
        return bodySaved && receiptSaved ? Exit.VERIFIED : Exit.USAGE;
    }

    private int refuse(Verdict verdict, HttpRequest request, @Nullable VerifiedResponse provisional) {
        console.verdict(verdict, judging.json);
        if (!SAFE_METHODS.contains(request.method())) {
            console.warn("The server may still have carried out this " + request.method() + ".");
        }
        if (receipt != null) {
            keepWhatWasShown(verdict, provisional, receipt);
        }
        return judging.exitCode(verdict);
    }

    private void keepWhatWasShown(Verdict verdict, @Nullable VerifiedResponse provisional, Path file) {
        if (provisional == null) {
            console.warn("No receipt was written, since the response was not even provisional.");
        } else if (verdict.outcome() == Verdict.Outcome.REJECTED) {
            // Without the seal that failed, it would pass off-line as provisional.
            console.warn("No receipt was written, since the response's seal was rejected.");
        } else if (saveReceipt(provisional, file)) {
            console.warn("The receipt in " + file + " has no seal. Do not use the body that it holds.");
        }
    }

    private boolean save(String what, Path file, byte[] content) {
        try {
            AtomicFile.write(file, content);
            return true;
        } catch (IOException e) {
            console.error(Failure.cannot("write " + what + " to", file, e));
            return false;
        }
    }

    private boolean saveReceipt(VerifiedResponse response, Path file) {
        try {
            response.receipt().write(file);
            return true;
        } catch (IOException e) {
            console.error(Failure.cannot("write the receipt to", file, e));
            return false;
        }
    }

    private Optional<Path> bodyFile() {
        return Optional.ofNullable(output).filter(file -> !file.toString().equals("-"));
    }
}
