package dev.sporf.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * The shared store on the application's own Redis connection. Each call is one script, and so one round trip: a
 * pipeline would open a connection of its own each time, unless the application has a pool.
 */
final class RedisStore implements SharedStore {
    private static final String PUT = """
            for i, key in ipairs(KEYS) do redis.call('SET', key, ARGV[2 * i - 1], 'PX', ARGV[2 * i]) end
            return {}""";

    // A key of another type counts as absent, so that its owner writes over it.
    private static final String GET = """
            local values = {}
            for i, key in ipairs(KEYS) do
              local value = redis.pcall('GETRANGE', key, 0, ARGV[1])
              if type(value) ~= 'string' and not string.find(value.err, 'WRONGTYPE') then return value end
              values[i] = type(value) == 'string' and value or ''
            end
            return values""";

    private static final String RENEW = """
            local missing = {}
            for _, key in ipairs(KEYS) do
              if redis.call('PEXPIRE', key, ARGV[1]) == 0 then table.insert(missing, key) end
            end
            return missing""";

    private final RedisConnectionFactory connections;

    /** Ends the keys of proofs that are behind a login, so that no other application on the database serves them. */
    private final String owner;

    private RedisStore(RedisConnectionFactory connections, String owner) {
        this.connections = connections;
        this.owner = owner;
    }

    static SharedStore of(BeanFactory beans) {
        RedisConnectionFactory connections =
                beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique();
        if (connections == null) {
            throw new IllegalStateException("sporf.store is redis, but the application has no RedisConnectionFactory,"
                    + " or several and no primary one. spring-boot-starter-data-redis configures one");
        }
        boolean guarded = !beans.getBean(SporfProperties.class).hasPublicProofs();
        String application = beans.getBean(Environment.class).getProperty("spring.application.name", "");
        return new RedisStore(connections, guarded ? "@" + application : "");
    }

    @Override
    public void put(List<Entry> entries) throws IOException {
        List<byte[]> arguments = new ArrayList<>();
        for (Entry entry : entries) {
            arguments.add(entry.value());
            arguments.add(digits(entry.lifetime().toMillis()));
        }
        run(PUT, owned(entries.stream().map(Entry::key).toList()), arguments);
    }

    @Override
    public List<byte[]> get(List<String> keys, int maxBytes) throws IOException {
        List<byte[]> last = List.of(digits(maxBytes - 1L));
        List<byte[]> values = run(GET, owned(keys), last);
        // Public proofs are anyone's to serve, as they are while a fleet's nodes go over to guarding theirs.
        boolean foreign = !owner.isEmpty() && values.stream().allMatch(value -> value.length == 0);
        return foreign ? run(GET, keys, last) : values;
    }

    @Override
    public boolean renew(List<String> keys, Duration lifetime) throws IOException {
        return run(RENEW, owned(keys), List.of(digits(lifetime.toMillis()))).isEmpty();
    }

    @Override
    public String name() {
        return "redis";
    }

    private List<String> owned(List<String> keys) {
        return keys.stream().map(key -> key + owner).toList();
    }

    private List<byte[]> run(String script, List<String> keys, List<byte[]> arguments) throws IOException {
        byte[][] keysAndArguments = Stream.concat(keys.stream().map(key -> key.getBytes(UTF_8)), arguments.stream())
                .toArray(byte[][]::new);
        try (RedisConnection connection = connections.getConnection()) {
            List<byte[]> reply = connection
                    .scriptingCommands()
                    .eval(script.getBytes(UTF_8), ReturnType.MULTI, keys.size(), keysAndArguments);
            return reply == null ? List.of() : reply;
        } catch (RuntimeException e) {
            throw new IOException(NestedExceptionUtils.getMostSpecificCause(e).toString(), e);
        }
    }

    private static byte[] digits(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }
}
