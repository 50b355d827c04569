package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualLinksTest {
    /** A link without a scheme: its file and its anchor, either of which may be empty. */
    private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)#]*)#?([^)]*)\\)");

    private static final Pattern HEADING = Pattern.compile("^#+ (.*)$", Pattern.MULTILINE);

    @ParameterizedTest
    @MethodSource("dev.sporf.spring.Manual#pages")
    void everyRelativeLinkResolves(Path page) throws IOException {
        assertThat(brokenLinks(page)).as("Broken links in %s", page).isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsReported(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("other.md"), "## 1. A cloud's `tpm` keys\n```sh\n# Comment\n```\n");
        Path page = Files.writeString(directory.resolve("page.md"), """
                # Title
                [a](other.md) [b](other.md#1-a-clouds-tpm-keys) [c](#title) [d](https://example.org/#x) `[e](code)`
                ![f](gone.png) [g](other.md#title) [h](#gone) [i](other.md#comment)
                """);

        assertThat(brokenLinks(page)).containsExactly("gone.png", "other.md#title", "#gone", "other.md#comment");
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Matcher link = LINK.matcher(prose(page).replaceAll("`[^`]*`", "")); link.find(); ) {
            String file = link.group(1);
            String anchor = link.group(2);
            Path target = file.isEmpty() ? page : page.resolveSibling(file);
            if (!Files.exists(target) || (!anchor.isEmpty() && !anchors(target).contains(anchor))) {
                broken.add(anchor.isEmpty() ? file : file + "#" + anchor);
            }
        }
        return broken;
    }

    /** As GitHub derives them from headings. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Manual.BLOCK.matcher(Files.readString(page)).replaceAll("");
    }
}
