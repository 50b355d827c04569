package dev.sporf.internal.machine.measurement;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every place, the JDK aside, from which this JVM has been told to load code. */
final class ProcessCode {
    private static final Pattern CODE_OPTION = Pattern.compile(
            "(-javaagent:|-agentpath:|-agentlib:|-Xrun|-Xbootclasspath/a:|--module-path=|--upgrade-module-path="
                    + "|--patch-module=|-XX:SharedArchiveFile=|-XX:AOTCache=)(.+)",
            Pattern.DOTALL);

    private final CodeInventory inventory;

    private ProcessCode(CodeInventory inventory) {
        this.inventory = inventory;
    }

    static void addTo(CodeInventory inventory, ClassLoader loader) throws IOException {
        ProcessCode code = new ProcessCode(inventory);
        code.addPaths(classPath(System.getProperty("java.class.path", "")));
        for (String option : jvmOptions()) {
            code.addOption(option);
        }
        code.addLoader(loader);
        code.addLoader(ProcessCode.class.getClassLoader());
    }

    /** Also those from JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS and argument files. */
    private static List<String> jvmOptions() throws IOException {
        if (ModuleLayer.boot().findModule("java.management").isEmpty()) {
            throw new IOException("Cannot list this JVM's agents. Start it with --add-modules java.management.");
        }
        return ManagementFactory.getRuntimeMXBean().getInputArguments();
    }

    /** An empty element means the working directory, but not under a main module, nor where Surefire adds one. */
    static List<Path> classPath(String property) throws IOException {
        return loadsFromWorkingDirectory() ? paths(property) : nonEmptyPaths(property);
    }

    private static boolean loadsFromWorkingDirectory() throws IOException {
        Path working = Path.of("").toAbsolutePath();
        for (URL root : Collections.list(ClassLoader.getSystemResources(""))) {
            Optional<Path> directory = CodeLocation.fileOf(root.toString()).filter(Files::isDirectory);
            if (directory.isPresent() && Files.isSameFile(directory.get(), working)) {
                return true;
            }
        }
        return false;
    }

    /** An agent's own options are left out: they often hold a licence key or a password. */
    private void addOption(String option) throws IOException {
        Matcher matcher = CODE_OPTION.matcher(option);
        if (!matcher.matches()) {
            return;
        }
        String value = matcher.group(2);
        switch (matcher.group(1)) {
            case "-javaagent:" -> inventory.addAgent(Path.of(before('=', value)));
            case "-agentpath:" -> addNativeAgent(Path.of(before('=', value)));
            case "-agentlib:" -> addNativeAgent(before('=', value));
            case "-Xrun" -> addNativeAgent(before(':', value));
            case "-Xbootclasspath/a:" -> addPaths(nonEmptyPaths(value));
            case "--patch-module=" -> addPaths(nonEmptyPaths(value.substring(value.indexOf('=') + 1)));
            case "--module-path=", "--upgrade-module-path=" -> addModules(paths(value));
            default -> addClassArchives(nonEmptyPaths(value));
        }
    }

    private void addPaths(List<Path> paths) throws IOException {
        for (Path path : paths) {
            inventory.addPath(path);
        }
    }

    private void addModules(List<Path> modulePath) throws IOException {
        for (Path path : modulePath) {
            if (!Files.isDirectory(path) || isModule(path)) {
                inventory.addPath(path);
            } else {
                try (Stream<Path> children = Files.list(path)) {
                    addPaths(children.filter(ProcessCode::isModule).sorted().toList());
                }
            }
        }
    }

    private static boolean isModule(Path path) {
        return path.toString().endsWith(".jar") || Files.exists(path.resolve("module-info.class"));
    }

    private void addClassArchives(List<Path> archives) throws IOException {
        for (Path archive : archives) {
            inventory.addMapped("class-archive", archive);
        }
    }

    private void addNativeAgent(String library) throws IOException {
        String fileName = System.mapLibraryName(library);
        Optional<Path> found = Stream.of("sun.boot.library.path", "java.library.path")
                .flatMap(property -> nonEmptyPaths(System.getProperty(property, "")).stream())
                .map(directory -> directory.resolve(fileName))
                .filter(Files::isRegularFile)
                .findFirst();
        if (found.isPresent()) {
            addNativeAgent(found.get());
        } else {
            inventory.addUnmeasured("native-agent/" + fileName);
        }
    }

    private void addNativeAgent(Path library) throws IOException {
        String name = "native-agent/" + library.getFileName();
        // A bare name is looked up by the system's loader, not in the working directory.
        if (library.getParent() != null && Files.isRegularFile(library)) {
            inventory.addMapped(name, library);
        } else {
            inventory.addUnmeasured(name);
        }
    }

    private void addLoader(@Nullable ClassLoader loader) throws IOException {
        if (loader == null) {
            return;
        }
        addLoader(loader.getParent());
        if (loader instanceof URLClassLoader withUrls) {
            for (URL url : withUrls.getURLs()) {
                inventory.addUrl(url.toString());
            }
        } else if (!loader.getClass().getName().startsWith("jdk.internal.loader.ClassLoaders$")) {
            inventory.addUnmeasured("loader/" + loader.getClass().getName());
        }
    }

    /** An empty element is the working directory. */
    private static List<Path> paths(String searchPath) {
        return Arrays.stream(searchPath.split(File.pathSeparator, -1))
                .map(element -> Path.of(element).toAbsolutePath())
                .toList();
    }

    private static List<Path> nonEmptyPaths(String searchPath) {
        return Arrays.stream(searchPath.split(File.pathSeparator))
                .filter(element -> !element.isEmpty())
                .map(element -> Path.of(element).toAbsolutePath())
                .toList();
    }

    private static String before(char separator, String text) {
        int end = text.indexOf(separator);
        return end < 0 ? text : text.substring(0, end);
    }
}
