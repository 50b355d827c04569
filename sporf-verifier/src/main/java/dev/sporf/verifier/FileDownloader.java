package dev.sporf.verifier;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.download.Fault;
import dev.sporf.verifier.internal.download.Mirrors;
import dev.sporf.verifier.internal.download.RemoteTree;
import dev.sporf.verifier.internal.download.Transfer;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.Ranges;
import dev.sporf.verifier.internal.file.PartFile;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Fetches a large file from mirrors that are trusted for nothing. Safe for any number of threads. A call that the
 * mirrors cannot satisfy throws {@link RejectedException} if one of them lied, and else {@link UnavailableException}.
 *
 * <pre>{@code
 * AttestedFile file = AttestedFile.of(client.send(request).awaitSeal());
 * FileDownloader.builder(file).build().downloadTo(Path.of("disk.img"));
 * }</pre>
 */
public final class FileDownloader {
    private final FileMetadata file;
    private final List<URI> urls;
    private final Ranges ranges;
    private final RemoteTree tree;
    private final LongConsumer onProgress;
    private final Consumer<MirrorFault> onFault;

    private FileDownloader(Builder settings) {
        this.file = settings.file.metadata();
        this.urls = settings.mirrors.stream().distinct().toList();
        this.ranges = new Ranges(settings.httpClient.map(Http::plain).orElseGet(Http::newClient), settings.timeout);
        this.tree = new RemoteTree(file);
        this.onProgress = settings.onProgress;
        this.onFault = settings.onFault;
    }

    /** Starts a downloader for this file. */
    public static Builder builder(AttestedFile file) {
        return new Builder(file);
    }

    /**
     * Makes {@code target} this file, whole or not at all. Until then the blocks are kept beside it, in a file whose
     * name ends in {@code .sporf-part}, from which a later call resumes. A target that is already right is left alone.
     *
     * @throws IOException if the disk fails, or another download has the same target
     */
    public void downloadTo(Path target) throws VerificationException, IOException {
        long size = file.blocks().size();
        if (Files.isRegularFile(target) && Files.size(target) == size && file.describes(target)) {
            onProgress.accept(size);
            return;
        }
        Attempt attempt = new Attempt();
        try (PartFile part = PartFile.open(target, size)) {
            if (!new Transfer(attempt.mirrors, file.blocks(), part).run(attempt::report)) {
                throw attempt.failure("the whole file");
            }
        } catch (InterruptedException e) {
            throw new UnavailableException(FetchException.interrupted(e));
        }
    }

    /**
     * Fetches and verifies one block, whatever else has been read. The mirrors are tried in order.
     *
     * @throws IndexOutOfBoundsException if there is no such block
     */
    public byte[] readBlock(int index) throws VerificationException {
        Objects.checkIndex(index, file.blocks().count());
        Attempt attempt = new Attempt();
        try {
            Optional<byte[]> block = attempt.mirrors.readBlock(index);
            attempt.reportFaults();
            return block.orElseThrow(() -> attempt.failure("block " + index));
        } catch (InterruptedException e) {
            throw new UnavailableException(FetchException.interrupted(e));
        }
    }

    /** One call, in which every mirror starts with a clean record. */
    private final class Attempt {
        private final Mirrors mirrors = new Mirrors(file, tree, urls, ranges);
        private int reported;

        void report(long verifiedBytes) {
            reportFaults();
            onProgress.accept(verifiedBytes);
        }

        void reportFaults() {
            List<Fault> faults = mirrors.faults();
            while (reported < faults.size()) {
                onFault.accept(new MirrorFault(faults.get(reported++)));
            }
        }

        VerificationException failure(String what) {
            if (urls.isEmpty()) {
                return new UnavailableException("the metadata lists no mirror, and none was given");
            }
            List<Fault> faults = mirrors.faults();
            String detail = urls.stream()
                    .flatMap(url -> worstOf(url, faults).stream())
                    .map(fault -> "; " + new MirrorFault(fault))
                    .collect(joining("", "the mirrors could not supply " + what, ""));
            return faults.stream().anyMatch(Fault::lied)
                    ? new RejectedException(Reason.NOT_INCLUDED, detail)
                    : new UnavailableException(detail);
        }

        /** A mirror's first lie, or else its last failure. */
        private Optional<Fault> worstOf(URI url, List<Fault> faults) {
            return faults.stream()
                    .filter(fault -> fault.mirror().equals(url))
                    .reduce((earlier, later) -> earlier.lied() ? earlier : later);
        }
    }

    /** A downloader's settings. */
    public static final class Builder {
        private final AttestedFile file;
        private List<URI> mirrors;
        private Optional<HttpClient> httpClient = Optional.empty();
        private Duration timeout = Duration.ofSeconds(30);
        private LongConsumer onProgress = bytes -> {};
        private Consumer<MirrorFault> onFault = fault -> {};

        private Builder(AttestedFile file) {
            this.file = file;
            this.mirrors = file.mirrors();
        }

        /**
         * Uses these in place of the mirrors that the server lists.
         *
         * @throws IllegalArgumentException unless they are up to 16 URLs of directories
         */
        public Builder mirrors(List<URI> urls) {
            if (urls.size() > FileMetadata.MAX_MIRRORS) {
                throw new IllegalArgumentException("a file may have " + FileMetadata.MAX_MIRRORS + " mirrors at most");
            }
            try {
                this.mirrors = urls.stream()
                        .map(url -> file.resolve(FileMetadata.mirrorOf(url.toASCIIString())))
                        .toList();
            } catch (MalformedException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
            return this;
        }

        /** Reaches mirrors as this client does, but without its cookies, and following no redirects. */
        public Builder httpClient(HttpClient client) {
            this.httpClient = Optional.of(client);
            return this;
        }

        /** How long a mirror may take for each 16 KiB: from 1 ms to an hour, and 30 seconds by default. */
        public Builder timeout(Duration timeout) {
            if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException("the timeout must be from 1 ms to an hour");
            }
            this.timeout = timeout;
            return this;
        }

        /** Is told how many bytes have verified, about ten times a second, on the thread that downloads. */
        public Builder onProgress(LongConsumer listener) {
            this.onProgress = requireNonNull(listener);
            return this;
        }

        /** Is told of each mirror that lies or fails, on the calling thread. */
        public Builder onFault(Consumer<MirrorFault> listener) {
            this.onFault = requireNonNull(listener);
            return this;
        }

        /** Makes the downloader. */
        public FileDownloader build() {
            return new FileDownloader(this);
        }
    }
}
