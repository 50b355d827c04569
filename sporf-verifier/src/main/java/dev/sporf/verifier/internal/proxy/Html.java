package dev.sporf.verifier.internal.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Collectors;

/** The markup of the proxy's pages. All that it takes is text, but for a page's body. */
final class Html {
    static final String MEDIA_TYPE = "text/html;charset=UTF-8";

    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>%1$s</title>
            <style>
            :root { color-scheme: light dark; }
            body { font: 1rem/1.5 system-ui, sans-serif; max-width: 40rem; margin: 3rem auto; padding: 0 1rem; }
            p, li { overflow-wrap: anywhere; }
            h2, strong { font-size: 1.2rem; font-weight: 600; }
            li, .fine { font-size: .875rem; }
            .fine { opacity: .7; }
            section { border: 1px solid #c77700; border-radius: .5rem; padding: 0 1rem; }
            button { font: inherit; padding: .3rem 1.2rem; }
            a + a { margin-left: 1rem; }
            </style>
            <h1>%1$s</h1>
            %2$s
            </html>
            """;

    private Html() {}

    static byte[] page(String title, String body) {
        return PAGE.formatted(escape(title), body).getBytes(UTF_8);
    }

    static String element(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
    }

    static String each(String tag, List<String> texts) {
        return texts.stream().map(text -> element(tag, text)).collect(Collectors.joining());
    }

    static String list(List<String> items) {
        return "<ul>" + each("li", items) + "</ul>\n";
    }

    static String finePrint(String text) {
        return "<p class=\"fine\">" + escape(text) + "</p>\n";
    }

    static String link(String url, String text) {
        return "<a href=\"" + escape(url) + "\">" + escape(text) + "</a>";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
