package dev.sporf.internal.daemon.link;

import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.key.PoolStatus;
import java.util.Optional;

/** The daemon's status, for the application's health and meters. */
public final class Statuses {
    private Statuses() {}

    public static byte[] of(LoopStatus status) {
        Payload out = new Payload().optional(status.outage(), Payload::text);
        write(out, status.quoting());
        write(out, status.time());
        write(out, status.keys());
        write(out, status.store());
        return out.text(status.delay()).list(status.warnings(), Payload::text).toArray();
    }

    public static LoopStatus read(Cursor in) {
        return new LoopStatus(
                trouble(in), quoting(in), time(in), keys(in), store(in), in.text(), in.list(Cursor::text));
    }

    private static void write(Payload out, LoopStatus.Quoting quoting) {
        out.text(quoting.root()).flag(quoting.softwareRoot()).number(quoting.epochs());
        out.optional(quoting.epochAge(), Payload::duration).optional(quoting.trouble(), Payload::text);
    }

    private static LoopStatus.Quoting quoting(Cursor in) {
        return new LoopStatus.Quoting(in.text(), in.flag(), in.number(), in.optional(Cursor::duration), trouble(in));
    }

    private static void write(Payload out, LoopStatus.Time time) {
        out.text(time.source()).list(time.failingServers(), Payload::text).optional(time.trouble(), Payload::text);
    }

    private static LoopStatus.Time time(Cursor in) {
        return new LoopStatus.Time(in.text(), in.list(Cursor::text), trouble(in));
    }

    private static void write(Payload out, LoopStatus.Keys keys) {
        PoolStatus pool = keys.pool();
        out.text(keys.engine()).flag(keys.beingMade());
        out.integer(pool.available()).integer(pool.capacity()).number(pool.madeInLine());
        out.optional(pool.trouble(), Payload::text).text(pool.protection()).number(keys.signatures());
    }

    private static LoopStatus.Keys keys(Cursor in) {
        return new LoopStatus.Keys(
                in.text(),
                in.flag(),
                new PoolStatus(in.integer(), in.integer(), in.number(), trouble(in), in.text()),
                in.number());
    }

    private static void write(Payload out, LoopStatus.Store store) {
        out.text(store.name()).optional(store.trouble(), Payload::text);
        out.number(store.retainedLeaves()).integer(store.waiting());
    }

    private static LoopStatus.Store store(Cursor in) {
        return new LoopStatus.Store(in.text(), trouble(in), in.number(), in.integer());
    }

    private static Optional<String> trouble(Cursor in) {
        return in.optional(Cursor::text);
    }
}
