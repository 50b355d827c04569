package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.ListedRelease;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The software that answered, as the policy names it. Its source and commit are the word of the policy's author. */
public final class Release {
    private final String name;
    private final Optional<String> sourceUrl;
    private final Optional<String> commit;

    Release(ListedRelease listed) {
        this.name = listed.name();
        this.sourceUrl = listed.sourceUrl();
        this.commit = listed.commit();
    }

    /** Such as {@code 1.5}. */
    public String name() {
        return name;
    }

    /** Where its source is kept. */
    public Optional<String> sourceUrl() {
        return sourceUrl;
    }

    /** The commit that it was built from. */
    public Optional<String> commit() {
        return commit;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Release that
                && name.equals(that.name)
                && sourceUrl.equals(that.sourceUrl)
                && commit.equals(that.commit);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, sourceUrl, commit);
    }

    /** For people, such as {@code 1.5 from commit abc123}. */
    @Override
    public String toString() {
        return Text.printable(name)
                + commit.map(id -> " from commit " + Text.printable(id)).orElse("");
    }
}
