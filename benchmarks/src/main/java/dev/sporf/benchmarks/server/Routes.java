package dev.sporf.benchmarks.server;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sporf.Sporf;
import dev.sporf.SporfStatus;
import dev.sporf.spring.SporfSigned;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The measured routes, and one that reports the server's own state. */
@RestController
@RequestMapping(produces = MediaType.APPLICATION_JSON_VALUE)
class Routes {
    record Message(int id, String from, String text, boolean read) {}

    record Footprint(long heapBytes, long retainedLeaves, long keysMadeInLine, String engine) {}

    // 2.5 KB of JSON, which is the paper's average for an AJAX response.
    private static final List<Message> INBOX = IntStream.range(10, 30)
            .mapToObj(id -> new Message(id, "user" + id, "x".repeat(78), id % 2 == 0))
            .toList();

    private final Sporf sporf;
    private final ObjectMapper json;

    Routes(Sporf sporf, ObjectMapper json) {
        this.json = json;
        this.sporf = sporf;
    }

    @GetMapping("/unsigned")
    byte[] unsigned() throws IOException {
        return inbox();
    }

    @GetMapping("/passing")
    byte[] passing() throws IOException {
        return inbox();
    }

    @SporfSigned
    @GetMapping("/signed")
    byte[] signed() throws IOException {
        return inbox();
    }

    @GetMapping("/hash-only")
    byte[] hashOnly() throws IOException {
        return inbox();
    }

    @GetMapping("/corretto-ed25519")
    byte[] correttoEd25519() throws IOException {
        return inbox();
    }

    @GetMapping("/corretto-p256")
    byte[] correttoP256() throws IOException {
        return inbox();
    }

    @GetMapping("/compiler-millis")
    long compilerMillis() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    @GetMapping("/footprint")
    Footprint footprint() {
        ManagementFactory.getMemoryMXBean().gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        SporfStatus status = sporf.status();
        return new Footprint(heap, status.retainedLeaves(), status.keysMadeInLine(), status.engine());
    }

    /** As bytes, so that the unsigned route too sends a length and writes once. Chunked, it would flatter every filter. */
    private byte[] inbox() throws IOException {
        return json.writeValueAsBytes(INBOX);
    }
}
