package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import java.net.URI;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a receipt cannot show of static files: when they arrived, and where their proof is asked for. */
class StaticOnLineTest extends OnLineFixture {
    private static final String PROOF = "/sporf/v1/static";

    @Test
    void aTreeAgesUntilTheLastFileOfItsBatchArrives() throws Exception {
        Verifier verifier = serve(List.of("/a", "/b"));

        assertThat(verifier.verifyAll(List.of(file("/a", PROOF, 0), file("/b", PROOF, 28))))
                .hasSize(2);
        assertRejected(() -> verifier.verifyAll(List.of(file("/a", PROOF, 0), file("/b", PROOF, 29))), Reason.STALE);
    }

    @Test
    void eachApplicationIsAskedForItsOwnFiles() throws Exception {
        serve(List.of("/a", "/b")).verifyAll(List.of(file("/a", PROOF, 0), file("/b", "/other" + PROOF, 0)));

        assertThat(server.seen("/other"))
                .extracting(ScriptedServer.Seen::target)
                .containsExactly("/other" + PROOF + "?path=/b");
    }

    @Test
    void longPathsTakeMoreRequests() throws Exception {
        List<String> paths =
                IntStream.range(0, 6).mapToObj(i -> "/" + i + "a".repeat(1000)).toList();

        serve(paths).verifyAll(paths.stream().map(path -> file(path, PROOF, 0)).toList());

        assertThat(server.seen(PROOF)).hasSize(2);
    }

    @Test
    void aProofsNameInAFragmentLocatesNothing() {
        assertRejected(() -> serve(List.of("/a")).verify(file("/a", "/#" + PROOF, 0)), Reason.MALFORMED);
    }

    /** Answers every request for a proof with these files, as they were two seconds ago. */
    private Verifier serve(List<String> paths) {
        MerkleTree tree = new MerkleTree(8);
        paths.forEach(path -> tree.append(Leaves.staticFile(path, "", Host.hash(path))));
        TreeHead head = tree.head();
        List<StaticProof.File> files = new ArrayList<>();
        paths.forEach(path -> files.add(
                new StaticProof.File(path, tree.inclusion(files.size(), head).orElseThrow())));
        long currentAt = now.minusSeconds(2).toEpochMilli();
        Seal seal = site.seal(List.of(site.record(Leaves.staticTree(head.size(), head.root(), currentAt))));
        StaticProof.Tree leaf = new StaticProof.Tree(
                head.size(), head.root(), currentAt, seal.leaves().get(0));
        String proof = new StaticProof(seal.epoch(), leaf, files).toJson().toString();
        for (String url : List.of(PROOF, "/other" + PROOF)) {
            server.script(url, exchange -> ScriptedServer.answer(exchange, 200, proof));
        }
        return Verifier.builder(site.policy())
                .clock(Clock.fixed(now, ZoneOffset.UTC))
                .build();
    }

    private Exchange file(String path, String attestUrl, long secondsLater) {
        return Exchange.request("GET", URI.create("http://" + server.authority() + path), Map.of())
                .arrivedAt(now.plusSeconds(secondsLater))
                .response(200, Map.of("X-Attest-URL", List.of(attestUrl)), path.getBytes(UTF_8));
    }
}
