package dev.sporf.internal.paper.scheme;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One of the ten schemes in one of the two profiles. {@link #toString} is its name on the wire. */
public record SchemeName(ManyTimes manyTimes, OneTime oneTime, Profile profile) {
    private static final List<SchemeName> ALL = combine();

    /** What signs each one-time verification key, off-line. */
    public enum ManyTimes {
        GHR,
        CS
    }

    /** What signs a document, on-line. */
    public enum OneTime {
        OTS,
        DL,
        RSA,
        DL2,
        RSA2
    }

    public static Optional<SchemeName> parse(String alg) {
        return ALL.stream().filter(name -> name.toString().equals(alg)).findFirst();
    }

    /** In the order of the paper's Table 1, with the default profile first. */
    public static List<SchemeName> all() {
        return ALL;
    }

    /** The bytes of {@code sigma ‖ pi}. */
    public int signatureLength() {
        return manyTimesScheme().signatureLength() + oneTimeScheme().signatureLength();
    }

    public boolean isPaperProfile() {
        return profile == Profile.PAPER;
    }

    @Override
    public String toString() {
        return isPaperProfile() ? scheme() + "-1024" : scheme();
    }

    /** The name without its profile. */
    String scheme() {
        return (manyTimes + "-" + oneTime).toLowerCase(Locale.ROOT);
    }

    ManyTimesScheme manyTimesScheme() {
        return switch (manyTimes) {
            case GHR -> new Ghr(profile);
            case CS -> new CramerShoup(profile);
        };
    }

    OneTimeScheme oneTimeScheme() {
        return switch (oneTime) {
            case OTS -> new HashChains(profile);
            case DL -> new DlCommitments<>(profile.group(), 1);
            case DL2 -> new DlCommitments<>(profile.group(), 2);
            case RSA -> new RsaCommitments(profile, 1);
            case RSA2 -> new RsaCommitments(profile, 2);
        };
    }

    private static List<SchemeName> combine() {
        List<SchemeName> names = new ArrayList<>();
        for (Profile profile : Profile.values()) {
            for (ManyTimes manyTimes : ManyTimes.values()) {
                for (OneTime oneTime : OneTime.values()) {
                    names.add(new SchemeName(manyTimes, oneTime, profile));
                }
            }
        }
        return List.copyOf(names);
    }
}
