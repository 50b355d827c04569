package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles every {@code java} block of the manual, from outside Sporf's packages. A block is a public class, or
 * else statements or members, which may use the variables of {@link #GIVEN}. It gets {@link #IMPORTS}, unless it
 * declares its package.
 */
class ManualSnippetsTest {
    private static final String IMPORTS = """
            import static org.assertj.core.api.Assertions.*;
            import dev.sporf.*;
            import dev.sporf.spring.*;
            import dev.sporf.verifier.*;
            import dev.sporf.verifier.UnavailableException;
            import jakarta.servlet.*;
            import jakarta.servlet.annotation.*;
            import jakarta.servlet.http.*;
            import java.io.*;
            import java.net.URI;
            import java.net.http.*;
            import java.nio.file.*;
            import java.time.*;
            import java.util.*;
            import org.junit.jupiter.api.Test;
            import org.springframework.boot.test.context.SpringBootTest;
            import org.springframework.boot.test.web.server.LocalServerPort;
            import org.springframework.beans.factory.annotation.Qualifier;
            import org.springframework.context.annotation.Bean;
            import org.springframework.web.bind.annotation.*;
            import org.springframework.web.client.RestClient;
            import org.springframework.web.client.support.RestClientAdapter;
            import org.springframework.web.service.annotation.GetExchange;
            import org.springframework.web.service.invoker.HttpServiceProxyFactory;
            """;
    private static final String GIVEN =
            "Policy policy; SporfClient client; HttpRequest request; Sporf sporf; ServletContext context;";
    private static final Pattern PUBLIC_CLASS = Pattern.compile("public class (\\w+)");
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    @AfterAll
    static void closeJars() throws IOException {
        FILES.close();
    }

    @Test
    void everySnippetCompiles() throws IOException {
        List<Source> sources = new ArrayList<>();
        for (Path page : Manual.pages()) {
            addSnippets(page.getFileName().toString(), Files.readString(page), sources);
        }

        assertThat(sources).isNotEmpty();
        assertThat(errors(sources, JavacTask::analyze)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "client.sned(request);",
                "@SporfSigned void send() { client.sned(request); }",
                "package shop; public class Shop { Object topic = dev.sporf.SporfTopic.sned(); }"
            })
    void aWrongMethodIsReportedAtItsLine(String code) throws IOException {
        List<Source> sources = new ArrayList<>();
        addSnippets("page.md", "# Title\n\n```java\n" + code + "\n```\n", sources);

        assertThat(errors(sources, JavacTask::analyze))
                .singleElement()
                .asString()
                .startsWith("page.md:4:")
                .contains("sned");
    }

    private static void addSnippets(String page, String text, List<Source> sources) throws IOException {
        for (Matcher block = Manual.BLOCK.matcher(text); block.find(); ) {
            if (block.group(1).equals("java")) {
                // With these, the compiler's line numbers are the page's.
                String linesBefore = text.substring(0, block.start(2)).replaceAll("[^\n]", "");
                sources.add(wrap(page, "snippet" + sources.size(), linesBefore + block.group(2)));
            }
        }
    }

    private static Source wrap(String page, String ownPackage, String code) throws IOException {
        String imports = "package " + ownPackage + "; " + IMPORTS.replace('\n', ' ');
        Matcher declared = PUBLIC_CLASS.matcher(code);
        if (declared.find()) {
            return new Source(page, declared.group(1), code.strip().startsWith("package ") ? code : imports + code);
        }
        String head = imports + "class Snippet { " + GIVEN;
        Source statements = new Source(page, "Snippet", head + "void run() throws Exception {" + code + "}}");
        return errors(List.of(statements), JavacTask::parse).isEmpty()
                ? statements
                : new Source(page, "Snippet", head + code + "}");
    }

    private static List<String> errors(List<Source> sources, Phase phase) throws IOException {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        phase.run((JavacTask) JAVAC.getTask(null, FILES, found, List.of("-proc:none"), null, sources));
        return found.getDiagnostics().stream()
                .filter(one -> one.getKind() == Diagnostic.Kind.ERROR)
                .map(one -> one.getSource() + ":" + one.getLineNumber() + ": " + one.getMessage(Locale.ROOT))
                .toList();
    }

    private interface Phase {
        void run(JavacTask task) throws IOException;
    }

    private static final class Source extends SimpleJavaFileObject {
        private final String page;
        private final String code;

        Source(String page, String className, String code) {
            super(URI.create("string:///" + className + ".java"), Kind.SOURCE);
            this.page = page;
            this.code = code;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return code;
        }

        @Override
        public String toString() {
            return page;
        }
    }
}
