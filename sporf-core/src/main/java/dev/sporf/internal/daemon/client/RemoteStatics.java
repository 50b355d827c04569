package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.RefusedException;
import dev.sporf.internal.daemon.link.StaticRequest;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.statics.StaticContent;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the daemon enter each scan of the static files. Only the tree's size and root leave this process. */
final class RemoteStatics {
    private static final Logger log = LoggerFactory.getLogger(RemoteStatics.class);

    private static final Duration FIRST_QUOTE = Duration.ofSeconds(5);

    private record Offer(StaticContent.Scan scan, Attachment attachment) {}

    private final StaticContent content;
    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(true);
    private volatile @Nullable Offer quoted;

    RemoteStatics(StaticContent content) {
        this.content = content;
    }

    /** So that the first file that is served has its proof. */
    void awaitFirst(Attachment attached) {
        offer(attached);
        underWay.handle((result, failure) -> true)
                .completeOnTimeout(false, FIRST_QUOTE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Sends the newest scan, unless this daemon has quoted it or is busy with another. It does not wait. */
    void offer(Attachment attached) {
        StaticContent.Scan scan = content.newest();
        if (scan == null || !underWay.isDone() || new Offer(scan, attached).equals(quoted)) {
            return;
        }
        TreeHead files = scan.tree().head();
        Duration age = Duration.ofNanos(System.nanoTime() - scan.nanoTime());
        underWay = attached.proofs()
                .request(Op.STATIC_TREE, new StaticRequest(files.size(), files.root(), age).toBytes())
                .thenAccept(answer -> publish(new Offer(scan, attached), answer));
    }

    private void publish(Offer offer, Frame answer) {
        try {
            StaticRequest.Reply reply = answer.granted().read(StaticRequest.Reply::read);
            content.publish(
                    offer.scan(),
                    reply.currentAt(),
                    reply.seal().epoch(),
                    reply.seal().leaves().get(0));
            quoted = offer;
        } catch (RefusedException e) {
            log.debug("The daemon has not quoted the static files, and is asked again", e);
        }
    }
}
