package dev.sporf.internal.protocol.source;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.BareItem.BytesValue;
import dev.sporf.internal.protocol.http.BareItem.IntegerValue;
import dev.sporf.internal.protocol.http.BareItem.StringValue;
import dev.sporf.internal.protocol.http.BareItem.TokenValue;
import dev.sporf.internal.protocol.http.Member.Item;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.source.ListedSource.Disclosure;
import dev.sporf.internal.protocol.source.ListedSource.Failed;
import dev.sporf.internal.protocol.source.ListedSource.Verified;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A tree of sources as the items of a list: each source is followed by its own, whose depth is one more. */
final class SourceItems {
    private static final String DEPTH = "depth";
    private static final String VIA = "via";
    private static final String KEY = "key";
    private static final String LEAF = "leaf";
    private static final String HASH = "hash";
    private static final String BASE = "base";
    private static final String SIGNATURE = "sig";
    private static final String FAILED = "failed";
    private static final String REASON = "reason";
    private static final String REJECTED = "rejected";
    private static final String UNAVAILABLE = "unavailable";

    private SourceItems() {}

    static List<ListedSource> read(List<Item> items) {
        Deque<Item> rest = new ArrayDeque<>(items);
        List<ListedSource> sources = read(rest, 1);
        if (!rest.isEmpty()) {
            throw new MalformedException("expected each source to follow the one that called it, to a depth of"
                    + " at most " + SourceList.MAX_DEPTH);
        }
        return sources;
    }

    static List<Item> write(List<ListedSource> sources) {
        List<Item> items = new ArrayList<>();
        write(sources, 1, items);
        return items;
    }

    static long depth(Item item) {
        return find(item, DEPTH, IntegerValue.class).map(IntegerValue::value).orElse(1L);
    }

    static Item undisclosed(Item item) {
        Map<String, BareItem> parameters = new LinkedHashMap<>(item.parameters());
        parameters.remove(BASE);
        parameters.remove(SIGNATURE);
        return new Item(item.value(), parameters);
    }

    private static List<ListedSource> read(Deque<Item> rest, int depth) {
        List<ListedSource> sources = new ArrayList<>();
        while (depth <= SourceList.MAX_DEPTH && !rest.isEmpty() && depth(rest.getFirst()) == depth) {
            Item item = rest.removeFirst();
            if (!(item.value() instanceof StringValue origin)) {
                throw new MalformedException("expected a source's origin, in quotes");
            }
            List<ListedSource> own = read(rest, depth + 1);
            sources.add(new ListedSource(
                    origin.value(),
                    get(item, VIA, StringValue.class).value(),
                    item.parameters().containsKey(FAILED) ? failed(item, own) : verified(item, own)));
        }
        return sources;
    }

    private static Verified verified(Item item, List<ListedSource> sources) {
        boolean discloses =
                item.parameters().containsKey(BASE) || item.parameters().containsKey(SIGNATURE);
        return new Verified(
                KeyId.parse(get(item, KEY, StringValue.class).value()),
                get(item, LEAF, IntegerValue.class).value(),
                Hash.of(bytes(item, HASH).toArray()),
                discloses ? new Disclosure(bytes(item, BASE), bytes(item, SIGNATURE)) : null,
                sources);
    }

    private static Failed failed(Item item, List<ListedSource> sources) {
        return new Failed(
                !get(item, FAILED, TokenValue.class).value().equals(UNAVAILABLE),
                find(item, REASON, TokenValue.class).map(TokenValue::value).orElse(null),
                find(item, KEY, StringValue.class)
                        .map(key -> KeyId.parse(key.value()))
                        .orElse(null),
                sources);
    }

    private static Bytes bytes(Item item, String name) {
        return get(item, name, BytesValue.class).value();
    }

    private static <T extends BareItem> T get(Item item, String name, Class<T> type) {
        return find(item, name, type).orElseThrow(() -> new MalformedException("a source has no \"" + name + "\""));
    }

    private static <T extends BareItem> Optional<T> find(Item item, String name, Class<T> type) {
        BareItem value = item.parameters().get(name);
        if (value != null && !type.isInstance(value)) {
            throw new MalformedException("a source's \"" + name + "\" has the wrong type");
        }
        return Optional.ofNullable(type.cast(value));
    }

    private static void write(List<ListedSource> sources, int depth, List<Item> items) {
        for (ListedSource source : sources) {
            Map<String, BareItem> parameters = new LinkedHashMap<>();
            if (depth > 1) {
                parameters.put(DEPTH, new IntegerValue(depth));
            }
            parameters.put(VIA, new StringValue(source.via()));
            if (source.outcome() instanceof Verified verified) {
                describe(verified, parameters);
            } else {
                describe((Failed) source.outcome(), parameters);
            }
            items.add(new Item(new StringValue(source.origin()), parameters));
            write(source.sources(), depth + 1, items);
        }
    }

    private static void describe(Verified verified, Map<String, BareItem> parameters) {
        parameters.put(KEY, new StringValue(verified.key().toString()));
        parameters.put(LEAF, new IntegerValue(verified.leaf()));
        parameters.put(HASH, new BytesValue(Bytes.of(verified.hash().bytes())));
        Disclosure disclosure = verified.disclosure();
        if (disclosure != null) {
            parameters.put(BASE, new BytesValue(disclosure.base()));
            parameters.put(SIGNATURE, new BytesValue(disclosure.signature()));
        }
    }

    private static void describe(Failed failed, Map<String, BareItem> parameters) {
        parameters.put(FAILED, new TokenValue(failed.isRejected() ? REJECTED : UNAVAILABLE));
        Optional.ofNullable(failed.reason()).ifPresent(reason -> parameters.put(REASON, new TokenValue(reason)));
        Optional.ofNullable(failed.key()).ifPresent(key -> parameters.put(KEY, new StringValue(key.toString())));
    }
}
