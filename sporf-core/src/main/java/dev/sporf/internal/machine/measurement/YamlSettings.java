package dev.sporf.internal.machine.measurement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the scalars of a YAML text, and the keys that they stand under. It is no parser: it takes any text, and gives
 * a scalar of several lines as several values.
 */
final class YamlSettings {
    private static final int MAX_KEY_LENGTH = 256;
    private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^']++|'')*+'";
    private static final Pattern INDENT = Pattern.compile("(?:\\s++|-(?=\\s|$))*+");
    private static final Pattern KEY =
            Pattern.compile("(" + QUOTED + "|[^\\s\"'{\\[#](?:[^:#]++|:(?=\\S)|(?<=\\S)#)*+)\\s*+:(?:\\s++|$)");
    private static final Pattern TAG_OR_ANCHOR = Pattern.compile("([!&])(\\S*+)\\s*+");
    private static final Pattern BLOCK = Pattern.compile("[|>][-+0-9]*+");
    private static final Pattern SCALAR = Pattern.compile(QUOTED + "|(?:[^#]++|(?<=\\S)#)*+");
    private static final Pattern IN_FLOW = Pattern.compile(QUOTED
            + "|#.*+|[\\[\\]{},:]|(?! )(?:\\$\\{[^}]{0,256}+}|[^\\s\\[\\]{},:]|:(?=[^\\s,}\\]])| ++(?=[^\\s#:]))++");
    private static final Pattern NULL = Pattern.compile("~|null|Null|NULL");

    private record Level(int indent, String key, boolean block) {}

    private final List<Assignment> settings = new ArrayList<>();
    private final Deque<Level> levels = new ArrayDeque<>();
    private final Map<String, String> anchors = new HashMap<>();

    /** The keys of the brackets that are open. */
    private final Deque<String> flow = new ArrayDeque<>();

    private String keyInFlow = "";
    private String anchor = "";

    private YamlSettings() {}

    static List<Assignment> of(String text) {
        YamlSettings yaml = new YamlSettings();
        text.lines().filter(line -> !line.isBlank()).forEach(yaml::read);
        return yaml.settings;
    }

    private void read(String line) {
        if (line.startsWith("---")) {
            flow.clear();
            levels.clear();
            return;
        }
        int spaces = line.length() - line.stripLeading().length();
        if (!flow.isEmpty()) {
            readFlow(line);
        } else if (!levels.isEmpty()
                && levels.peek().block()
                && spaces > levels.peek().indent()) {
            add(levels.peek().key(), line.strip());
        } else if (line.charAt(spaces) != '#') {
            readNode(line);
        }
    }

    private void readNode(String line) {
        int indent = prefix(INDENT, line).length();
        while (!levels.isEmpty() && levels.peek().indent() >= indent) {
            levels.pop();
        }
        String key = levels.isEmpty() ? "" : levels.peek().key();
        String rest = line.substring(indent);
        Matcher named = KEY.matcher(rest);
        boolean hasKey = named.lookingAt();
        if (hasKey) {
            key = join(key, unquote(named.group(1).strip()));
            rest = rest.substring(named.end());
            anchor = "";
        }
        rest = withoutTagAndAnchor(rest);
        String scalar = prefix(SCALAR, rest).strip();
        boolean block = BLOCK.matcher(scalar).matches();
        if (hasKey) {
            levels.push(new Level(indent, key, block));
        }
        if (rest.startsWith("{") || rest.startsWith("[")) {
            keyInFlow = key;
            readFlow(rest);
        } else if (!block) {
            addScalar(key, scalar);
        }
    }

    private void readFlow(String text) {
        List<String> tokens = IN_FLOW.matcher(text.strip())
                .results()
                .map(token -> token.group().strip())
                .filter(token -> !token.isEmpty())
                .toList();
        for (int i = 0; i < tokens.size() && !tokens.get(i).startsWith("#"); i++) {
            String token = tokens.get(i);
            String around = flow.isEmpty() ? "" : flow.peek();
            switch (token) {
                case "{", "[" -> flow.push(keyInFlow);
                case "}", "]" -> flow.poll();
                case "," -> keyInFlow = around;
                case ":" -> {}
                default -> {
                    if (i + 1 < tokens.size() && tokens.get(i + 1).equals(":")) {
                        keyInFlow = join(around, unquote(token));
                    } else {
                        addScalar(keyInFlow, withoutTagAndAnchor(token));
                    }
                }
            }
        }
    }

    private String withoutTagAndAnchor(String text) {
        Matcher property = TAG_OR_ANCHOR.matcher(text);
        int start = 0;
        while (property.region(start, text.length()).lookingAt()) {
            anchor = property.group(1).equals("&") ? property.group(2) : anchor;
            start = property.end();
        }
        return text.substring(start);
    }

    private void addScalar(String key, String scalar) {
        if (scalar.startsWith("*")) {
            add(key, anchors.getOrDefault(scalar.substring(1), ""));
        } else if (!scalar.isEmpty() && !NULL.matcher(scalar).matches()) {
            add(key, unquote(scalar));
        }
    }

    private void add(String key, String value) {
        settings.add(new Assignment(key, value));
        if (!anchor.isEmpty()) {
            anchors.put(anchor, value);
            anchor = "";
        }
    }

    /** Only a key's end decides anything, and deep nesting must not make keys grow without bound. */
    private static String join(String parent, String name) {
        String key = parent.isEmpty() ? name : parent + "." + name;
        return key.substring(Math.max(0, key.length() - MAX_KEY_LENGTH));
    }

    private static String prefix(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.lookingAt() ? matcher.group() : "";
    }

    private static String unquote(String scalar) {
        boolean quoted = scalar.length() > 1
                && (scalar.startsWith("\"") || scalar.startsWith("'"))
                && scalar.endsWith(scalar.substring(0, 1));
        return quoted ? scalar.substring(1, scalar.length() - 1) : scalar;
    }
}
