package dev.sporf.benchmarks.server;

import dev.sporf.Sporf;
import dev.sporf.SporfStatus;
import dev.sporf.spring.SporfSigned;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The measured routes, and one that reports the server's own state. */
@RestController
class Routes {
    record Message(int id, String from, String text, boolean read) {}

    record Footprint(long heapBytes, long retainedLeaves, long keysMadeInLine, String engine) {}

    // 2.5 KB of JSON, which is the paper's average for an AJAX response.
    private static final List<Message> INBOX = IntStream.range(10, 30)
            .mapToObj(id -> new Message(id, "user" + id, "x".repeat(78), id % 2 == 0))
            .toList();

    private final Sporf sporf;

    Routes(Sporf sporf) {
        this.sporf = sporf;
    }

    @GetMapping("/unsigned")
    List<Message> unsigned() {
        return INBOX;
    }

    @GetMapping("/passing")
    List<Message> passing() {
        return INBOX;
    }

    @SporfSigned
    @GetMapping("/signed")
    List<Message> signed() {
        return INBOX;
    }

    @GetMapping("/hash-only")
    List<Message> hashOnly() {
        return INBOX;
    }

    @GetMapping("/corretto-ed25519")
    List<Message> correttoEd25519() {
        return INBOX;
    }

    @GetMapping("/corretto-p256")
    List<Message> correttoP256() {
        return INBOX;
    }

    @GetMapping("/footprint")
    Footprint footprint() {
        ManagementFactory.getMemoryMXBean().gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        SporfStatus status = sporf.status();
        return new Footprint(heap, status.retainedLeaves(), status.keysMadeInLine(), status.engine());
    }
}
