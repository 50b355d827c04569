package dev.sporf.internal.statics;

import dev.sporf.internal.protocol.http.StaticSpelling;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.internal.statics.Source.Found;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the static tree from its sources, and reads again only what has changed. For one thread at a time. */
public final class Catalogue {
    private static final Logger log = LoggerFactory.getLogger(Catalogue.class);

    private static final String WELCOME_PAGE = "index.html";

    /** A container refuses these directories in any case of letters, and Spring any path with their names in it. */
    private static final Pattern NEVER_SERVED = Pattern.compile("(?i:/(?:WEB|META)-INF/)|(?:WEB|META)-INF");

    /** Such as {@code .git} and {@code .env}, which get into a site's directory by accident. */
    private static final Pattern HIDDEN = Pattern.compile("/\\.(?!well-known/)");

    /** About what a file takes beside its content, so that the memory's limit bounds their number too. */
    private static final int OVERHEAD = 1024;

    /**
     * What to list, and how.
     *
     * @param base the public path of the application, decoded and without a slash at its end
     * @param excluded asked of each path within the application, and of each welcome page's directory
     * @param types the content type of a path, if it has one
     */
    public record Rules(
            String base,
            Predicate<String> excluded,
            Function<String, @Nullable String> types,
            boolean lastModified,
            long maxFileSize,
            long maxMemory) {}

    private record Read(StaticFile file, @Nullable Object version) {}

    private final List<Source> sources;
    private final Rules rules;

    private Map<String, Read> known = Map.of();
    private Map<String, String> reported = Map.of();
    private StaticTree tree = new StaticTree(Map.of());

    /** Where two sources have a path, the first one's file is listed. */
    public Catalogue(List<Source> sources, Rules rules) {
        this.sources = List.copyOf(sources);
        this.rules = rules;
    }

    /** The tree as it is now: the same object for as long as nothing changes. */
    public StaticTree scan() throws IOException {
        Map<String, Read> next = new HashMap<>();
        Map<String, String> leftOut = new TreeMap<>();
        long room = rules.maxMemory();
        for (Found found : list().values()) {
            try {
                Read read = read(found, room - OVERHEAD);
                next.put(found.path(), read);
                room -= read.file().length() + OVERHEAD;
            } catch (Unlisted e) {
                leftOut.put(found.path(), String.valueOf(e.getMessage()));
            }
        }
        report(leftOut);
        if (next.size() != known.size() || !next.entrySet().stream().allMatch(this::isKnown)) {
            tree = new StaticTree(byPublicPath(next));
        }
        known = next;
        return tree;
    }

    private Map<String, Found> list() throws IOException {
        Map<String, Found> byPath = new LinkedHashMap<>();
        for (Source source : sources) {
            source.list().forEach(found -> byPath.putIfAbsent(found.path(), found));
        }
        byPath.keySet()
                .removeIf(NEVER_SERVED.asPredicate().or(HIDDEN.asPredicate()).or(rules.excluded()));
        return byPath;
    }

    private Read read(Found found, long room) throws Unlisted {
        checkSize(found.size(), room);
        Read before = known.get(found.path());
        if (before != null && found.version() != null && found.version().equals(before.version())) {
            return before;
        }
        if (!StaticSpelling.isListable(rules.base() + found.path())) {
            throw new Unlisted(
                    "its path is too long, or has a backslash, semicolon, percent sign or control character");
        }
        String type = Objects.requireNonNullElse(rules.types().apply(found.path()), "application/octet-stream");
        StaticFile file =
                new StaticFile(type, contentOf(found, room), rules.lastModified() ? found.modifiedMillis() : 0);
        boolean isSame = before != null && before.file().digest().equals(file.digest());
        return new Read(before != null && isSame ? before.file() : file, found.version());
    }

    private byte[] contentOf(Found found, long room) throws Unlisted {
        try (InputStream in = found.content().open()) {
            byte[] content = in.readNBytes(Math.toIntExact(rules.maxFileSize() + 1));
            checkSize(content.length, room); // It may have grown since it was listed.
            return content;
        } catch (IOException e) {
            throw new Unlisted("it cannot be read (" + e + ")");
        }
    }

    private void checkSize(long size, long room) throws Unlisted {
        if (size > rules.maxFileSize()) {
            throw new Unlisted("it is larger than sporf.static.max-file-size");
        }
        if (size > room) {
            throw new Unlisted("the files need more than sporf.static.max-memory");
        }
    }

    private boolean isKnown(Map.Entry<String, Read> entry) {
        Read before = known.get(entry.getKey());
        return before != null && before.file().equals(entry.getValue().file());
    }

    private Map<String, StaticFile> byPublicPath(Map<String, Read> files) {
        Map<String, StaticFile> listed = new HashMap<>();
        files.forEach((path, read) -> {
            listed.put(rules.base() + path, read.file());
            String directory = path.substring(0, path.lastIndexOf('/') + 1);
            if (path.equals(directory + WELCOME_PAGE) && !rules.excluded().test(directory)) {
                listed.put(rules.base() + directory, read.file());
            }
        });
        return listed;
    }

    /** Once for each file, and on one line however many there are. */
    private void report(Map<String, String> leftOut) {
        List<String> news = leftOut.keySet().stream()
                .filter(path -> !reported.containsKey(path))
                .toList();
        if (!news.isEmpty()) {
            log.warn(
                    "Sporf does not attest {}, since {}{}",
                    Text.printable(news.get(0)),
                    leftOut.get(news.get(0)),
                    news.size() > 1 ? ". " + (news.size() - 1) + " more files are left out" : "");
        }
        reported = leftOut;
    }

    /** Why a file is left out of the tree. */
    private static final class Unlisted extends Exception {
        private static final long serialVersionUID = 1L;

        Unlisted(String why) {
            super(why, null, false, false);
        }
    }
}
