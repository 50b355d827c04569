package dev.sporf.internal.doctor;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The families of Linux whose remedies differ. */
enum Distribution {
    DEBIAN("Debian", "debian"),
    UBUNTU("Ubuntu", "ubuntu"),
    RHEL("a host of RHEL's family", "rhel", "centos", "fedora"),
    AMAZON("Amazon Linux", "amzn"),
    OTHER("a host of an unknown distribution");

    private final String words;
    private final String ids;

    Distribution(String words, String... ids) {
        this.words = words;
        this.ids = String.join(" ", ids);
    }

    /** By its own id, or else by the closest that it says it is like. */
    static Distribution of(ExaminedHost host) {
        String osRelease = host.text(host.has("/etc/os-release") ? "/etc/os-release" : "/usr/lib/os-release");
        for (String id : (valueOf("ID", osRelease) + " " + valueOf("ID_LIKE", osRelease)).split(" ", -1)) {
            for (Distribution known : values()) {
                if (!id.isEmpty() && List.of(known.ids.split(" ")).contains(id)) {
                    return known;
                }
            }
        }
        return OTHER;
    }

    private static String valueOf(String key, String osRelease) {
        Matcher line = Pattern.compile("(?im)^[\\uFEFF \\t]*+" + key + "=[\"']?([\\w. -]*)")
                .matcher(osRelease);
        return line.find() ? line.group(1).toLowerCase(Locale.ROOT) : "";
    }

    @Override
    public String toString() {
        return words;
    }
}
