import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.regex.Matcher.quoteReplacement;
import static java.util.stream.Collectors.joining;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.encoder.Encoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes the sporf.js that the starter serves: a first file with all that the sources import statically, and a file for
 * each entry of {@code parts/parts.js}, whose hash is in the first.
 *
 * <p>esbuild's own splitting will not do, since its chunks import each other by URL, which nothing pins. Here a part
 * imports nothing. It is one function, and the first file calls it with the values that they share.
 *
 * <p>Arguments: the sources, a directory to work in, one for the output, and esbuild, as a file or in the class path.
 */
final class Bundle {
    private static final Pattern IMPORT = Pattern.compile("(?m)^(import|export) \\{([^}]*)} from '([^']+)';");
    private static final Pattern PART = Pattern.compile("(\\w+): \\(\\) => import\\('([^']+)'\\)");
    private static final Pattern WORKER = Pattern.compile("new URL\\('([^']+\\.js)', import\\.meta\\.url\\)");

    private final Path sources;
    private final Path work;
    private final Path output;
    private final Path esbuild;

    /** The modules of the first file. */
    private final Set<Path> first = new HashSet<>();

    /** What the parts import from those. */
    private final List<Binding> shared = new ArrayList<>();

    private record Binding(Path module, String name) {}

    public static void main(String[] args) throws Exception {
        new Bundle(args).make();
    }

    private Bundle(String[] args) throws IOException {
        sources = Path.of(args[0]).toAbsolutePath().normalize();
        work = emptied(Path.of(args[1]));
        output = emptied(Path.of(args[2]));
        esbuild = Files.isRegularFile(Path.of(args[3])) ? Path.of(args[3]).toAbsolutePath() : unpack(args[3]);
    }

    private void make() throws Exception {
        Path table = sources.resolve("parts/parts.js");
        include(sources.resolve("sporf.js"));
        include(sources.resolve("parts/pinned.js"));

        // The first file's modules are not yet copied, so esbuild refuses an import that would duplicate one.
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path module : files.filter(Files::isRegularFile)
                    .sorted(Comparator.comparing(this::nameOf))
                    .toList()) {
                if (!first.contains(module)) {
                    write(module, asInAPart(module));
                }
            }
        }
        String pinned = Files.readString(table);
        for (MatchResult part : all(PART, pinned)) {
            String loader = makePart(part.group(1), resolve(table, part.group(2)));
            pinned = pinned.replace(part.group(), part.group(1) + ": " + loader);
        }

        for (Path module : first) {
            write(module, module.equals(table) ? pinned + sharing() : Files.readString(module));
        }
        publish("sporf.js", build("sporf.js", sources.resolve("sporf.js"), "--format=esm"));
    }

    private void include(Path module) throws IOException {
        if (first.add(module)) {
            for (MatchResult imported : all(IMPORT, Files.readString(module))) {
                include(resolve(module, imported.group(3)));
            }
        }
    }

    /** The module with its worker's text in place of the URL, and with shared values in place of their imports. */
    private String asInAPart(Path module) throws Exception {
        String text = Files.readString(module);
        for (MatchResult worker : all(WORKER, text)) {
            Path script = work.resolve("worker.out");
            esbuild(resolve(module, worker.group(1)).toString(), "--format=esm", "--outfile=" + script);
            String literal = Files.readString(script).strip().replaceAll("[\\\\`$]", "\\\\$0");
            text = text.replace(
                    worker.group(), "URL.createObjectURL(new Blob([`" + literal + "`], { type: 'text/javascript' }))");
        }
        return IMPORT.matcher(text).replaceAll(imported -> {
            Path from = resolve(module, imported.group(3));
            boolean isShared = imported.group(1).equals("import") && first.contains(from);
            return quoteReplacement(isShared ? share(from, imported.group(2)) : imported.group());
        });
    }

    private String share(Path module, String names) {
        return Stream.of(names.strip().split("\\s*,\\s*"))
                .map(imported -> {
                    String[] nameAndAlias = imported.split(" as ");
                    Binding binding = new Binding(module, nameAndAlias[0]);
                    if (!shared.contains(binding)) {
                        shared.add(binding);
                    }
                    return nameAndAlias[nameAndAlias.length - 1] + " = SHARED[" + shared.indexOf(binding) + "]";
                })
                .collect(joining(", ", "const ", ";"));
    }

    /** What the table of parts needs to hand them their shared values. */
    private String sharing() {
        StringBuilder imports = new StringBuilder("import { pinned } from './pinned.js';\n");
        List<String> aliases = new ArrayList<>();
        for (Binding binding : shared) {
            String alias = "shared" + aliases.size();
            imports.append(
                    "import { " + binding.name + " as " + alias + " } from '../" + nameOf(binding.module) + "';\n");
            aliases.add(alias);
        }
        return imports + "function shared() { return " + aliases + "; }\n";
    }

    /** Returns the expression that loads it. */
    private String makePart(String name, Path entry) throws Exception {
        byte[] script = build(
                name + ".js",
                entry,
                "--format=iife",
                "--global-name=part",
                "--banner:js=export default SHARED=>{",
                "--footer:js=return part}");
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(script);
        String file = name + "." + HexFormat.of().formatHex(hash, 0, 4) + ".js";
        publish(file, script);
        return "pinned('" + file + "', 'sha256-" + Base64.getEncoder().encodeToString(hash) + "', shared)";
    }

    private byte[] build(String name, Path entry, String... options) throws Exception {
        String built = name + ".out";
        List<String> arguments =
                new ArrayList<>(List.of("./" + nameOf(entry), "--sourcemap=external", "--outfile=" + built));
        arguments.addAll(List.of(options));
        esbuild(arguments.toArray(String[]::new));
        Files.move(work.resolve(built + ".map"), output.resolve(name + ".map"));
        return (Files.readString(work.resolve(built)) + "//# sourceMappingURL=" + name + ".map\n").getBytes(UTF_8);
    }

    /** With Brotli beside it, which no JDK can make. The starter makes gzip itself. */
    private void publish(String file, byte[] script) throws IOException {
        Files.write(output.resolve(file), script);
        if (Brotli4jLoader.isAvailable()) {
            Files.write(
                    output.resolve(file + ".br"), Encoder.compress(script, new Encoder.Parameters().setQuality(11)));
        } else {
            System.err.println("Brotli does not run on this platform, so " + file + " will be served with gzip");
        }
    }

    private void esbuild(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                esbuild.toString(),
                "--bundle",
                "--minify",
                "--target=es2022",
                "--tsconfig-raw={}",
                "--log-level=warning"));
        command.addAll(List.of(arguments));
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .directory(work.toFile())
                    .inheritIO()
                    .start();
        } catch (IOException e) {
            throw new IOException("esbuild does not run here. Install it, and build with -Desbuild=<its path>", e);
        }
        if (process.waitFor() != 0) {
            throw new IOException("esbuild failed on " + arguments[0]);
        }
    }

    private Path unpack(String resource) throws IOException {
        Path program = work.resolve(resource.substring(resource.lastIndexOf('/') + 1));
        try (InputStream in = ClassLoader.getSystemResourceAsStream(resource)) {
            if (in == null) {
                throw new IOException("There is no esbuild at " + resource);
            }
            Files.copy(in, program);
        }
        program.toFile().setExecutable(true);
        return program;
    }

    private void write(Path module, String text) throws IOException {
        Path copy = work.resolve(nameOf(module));
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, text);
    }

    private String nameOf(Path module) {
        return sources.relativize(module).toString().replace('\\', '/');
    }

    private static Path resolve(Path module, String specifier) {
        return module.resolveSibling(specifier).normalize();
    }

    private static List<MatchResult> all(Pattern pattern, String text) {
        return pattern.matcher(text).results().toList();
    }

    private static Path emptied(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(Files.createDirectories(directory))) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
        return directory.toAbsolutePath();
    }
}
