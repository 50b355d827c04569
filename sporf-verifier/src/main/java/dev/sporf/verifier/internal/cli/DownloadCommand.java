package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.AttestedFile;
import dev.sporf.verifier.FileDownloader;
import dev.sporf.verifier.MirrorFault;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.TrustRoot;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "download",
        description = {
            "Download a large file from mirrors, and verify each block.",
            "The file gets its name only once all of it has verified. Run the command again to resume."
        })
final class DownloadCommand implements Callable<Integer> {
    @Parameters(paramLabel = "URL", description = "Where the server answers with the file's signed metadata.")
    String url = "";

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "Where the file goes.")
    Path output = Path.of("");

    @Mixin
    Judging judging = new Judging();

    @Option(
            names = "--mirror",
            paramLabel = "URL",
            description = "Use this mirror, and not those that the server lists. Repeatable.")
    List<String> mirrors = new ArrayList<>();

    @Option(names = "--min-revision", paramLabel = "N", description = "Reject an earlier revision.")
    long minRevision;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long a mirror may take for each 16 KiB. Default: 30.")
    int timeout = 30;

    @Option(names = "--progress", negatable = true, description = "Show a progress bar. Default: on a terminal.")
    @Nullable
    Boolean progress;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "A header for the request for the metadata. Mirrors never get it. Repeatable.")
    List<String> headers = new ArrayList<>();

    @Mixin
    BindingOptions binding = new BindingOptions();

    @Option(
            names = "--receipt",
            paramLabel = "FILE",
            description = "Keep the metadata and its proofs, for verify --file.")
    @Nullable
    Path receipt;

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final Console console;
    private final List<MirrorFault> faults = new ArrayList<>();

    DownloadCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (output.toString().equals("-")) {
            throw Failure.usage("-o must name a file, since blocks arrive in any order");
        }
        AttestedFile file = null;
        try {
            VerifiedResponse response = fetchMetadata();
            file = AttestedFile.of(response);
            download(file.requireRevision(minRevision));
            return accept(response, file);
        } catch (VerificationException e) {
            print(e.verdict(), file);
            return judging.exitCode(e.verdict());
        } catch (IllegalArgumentException e) {
            throw Failure.usage(e);
        }
    }

    private VerifiedResponse fetchMetadata() throws VerificationException {
        HttpRequest.Builder builder = HttpRequest.newBuilder(Inputs.url(url));
        headers.forEach(header -> RequestOptions.addHeader(builder, "-H", header));
        HttpRequest request = builder.build();
        SporfClient client = serverOptions.client(binding.settings(judging.policy.open(console)), request.uri());
        Outputs.check(judging.policy.files(), output, receipt);
        VerifiedResponse response =
                binding.subject == null ? client.send(request) : client.send(request, binding.subject);
        return judging.until == State.SEALED ? response.awaitSeal() : response;
    }

    private void download(AttestedFile file) throws VerificationException {
        FileDownloader.Builder downloader = FileDownloader.builder(file).timeout(Duration.ofSeconds(timeout));
        if (!mirrors.isEmpty()) {
            downloader.mirrors(mirrors.stream().map(Inputs::url).toList());
        }
        try (ProgressBar bar = new ProgressBar(console.err(), file.size())) {
            if (Objects.requireNonNullElse(progress, console.terminal())) {
                downloader.onProgress(bar::show);
            }
            downloader.onFault(fault -> {
                faults.add(fault);
                bar.erase();
                console.warn(fault.toString());
            });
            downloader.build().downloadTo(output);
        } catch (IOException e) {
            throw Failure.cannot("write", output, e);
        }
    }

    private int accept(VerifiedResponse response, AttestedFile file) {
        print(response.verdict(), file);
        if (!judging.json) {
            console.err().println(output + " is " + file + " (" + file.size() + " bytes)");
        }
        if (response.root() == TrustRoot.SOFTWARE) {
            console.warnOfSoftwareRoot();
        }
        // Last, so that a download that fails leaves the receipt of the file that is still there.
        if (receipt != null) {
            try {
                response.receipt().write(receipt);
            } catch (IOException e) {
                throw Failure.cannot("write the receipt to", receipt, e);
            }
        }
        return Exit.VERIFIED;
    }

    private void print(Verdict verdict, @Nullable AttestedFile file) {
        if (judging.json) {
            console.json(DownloadReport.json(verdict, file, faults));
        } else {
            console.err().println(verdict);
        }
    }
}
