package dev.sporf.internal.doctor;

import dev.sporf.internal.protocol.wire.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words the remedies that depend on the distribution. A line that begins with spaces is a command for root. */
final class Remedy {
    private static final String NO_INITRD = "/etc/default/grub.d/40-force-partuuid.cfg";
    private static final Pattern BEFORE_5_16 = Pattern.compile("([0-4]\\.\\d+|5\\.(\\d|1[0-5]))\\b");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./-]+");

    private final ExaminedHost host;
    private final Distribution distribution;

    Remedy(ExaminedHost host) {
        this.host = host;
        this.distribution = Distribution.of(host);
    }

    Distribution distribution() {
        return distribution;
    }

    String addTpm() {
        return distribution == Distribution.AMAZON
                ? "Launch an instance type that has NitroTPM, from an image that was registered with"
                        + " --boot-mode uefi --tpm-support v2.0."
                : "Switch a TPM 2.0 on in the firmware, or in the virtual machine's settings. Pass it into a container.";
    }

    String grantDevice() {
        String rule = switch (distribution) {
            case DEBIAN, UBUNTU -> "  apt-get install tpm-udev\n";
            case RHEL, AMAZON -> "  dnf install tpm2-tss\n";
            case OTHER -> "Have udev give the device to the group tss, with the mode 0660.\n";
        };
        return "Run with the group tss, as the unit does, and see that the device belongs to it.\n" + rule;
    }

    String grantLog(Path log) {
        return "Give it to the service's group after each boot, as the unit does:\n  chgrp sporf " + quoted(log);
    }

    String addArguments(String arguments) {
        return switch (distribution) {
            case DEBIAN, UBUNTU ->
                "Add " + arguments + " to GRUB_CMDLINE_LINUX in /etc/default/grub.\n  update-grub && reboot";
            case RHEL, AMAZON ->
                "Change the kernel's command line:\n  grubby --update-kernel=ALL --args='" + arguments + "' && reboot";
            case OTHER -> "Add " + arguments + " to the kernel's command line, and reboot.";
        };
    }

    String removeArgument(String name) {
        return switch (distribution) {
            case DEBIAN, UBUNTU ->
                "Remove " + name + " from /etc/default/grub and /etc/default/grub.d.\n  update-grub && reboot";
            case RHEL, AMAZON ->
                "Change the kernel's command line:\n  grubby --update-kernel=ALL --remove-args=" + name + " && reboot";
            case OTHER -> "Remove " + name + " from the kernel's command line, and reboot.";
        };
    }

    String measureBoot() {
        return "Boot under UEFI, through a boot loader that measures"
                + switch (distribution) {
                    case DEBIAN, UBUNTU -> ":\n  apt-get install shim-signed grub-efi-amd64-signed && grub-install";
                    case RHEL -> ":\n  dnf install shim-x64 grub2-efi-x64";
                    case AMAZON -> ", from an image that was registered with --boot-mode uefi.";
                    case OTHER -> ", such as GRUB with its tpm module, or as a unified kernel image.";
                };
    }

    String getBootLog() {
        return "Boot under UEFI with the TPM on. In a container, mount the log and name it with --sporf.boot.log."
                + (distribution == Distribution.DEBIAN
                        ? "\nSwitch Secure Boot on: without it, Debian 12's GRUB can leave the kernel with no log."
                        : "");
    }

    /** How to load the shipped policy, and what is known to keep this host from loading it. */
    String loadPolicy() {
        List<String> lines = new ArrayList<>();
        String kernel = host.text("/proc/sys/kernel/osrelease");
        Matcher old = BEFORE_5_16.matcher(kernel);
        if (old.lookingAt()) {
            lines.add("This is Linux " + old.group() + ". The policy needs 5.16, or its rule fgroup= as a backport.");
        }
        if (host.has(NO_INITRD)) {
            lines.add("This image boots without an initrd, which is what loads the policy:");
            lines.add("  rm " + NO_INITRD + " && update-grub");
        }
        lines.add("In a copy of docs/deploy:");
        lines.add("  install -D -m 0644 ima-policy /etc/sporf/ima-policy");
        lines.addAll(usesDracut() ? withDracut() : withInitramfsTools());
        lines.add("If that is done, dmesg | grep -i ima says why the kernel refused the policy.");
        if (distribution == Distribution.RHEL) {
            lines.add(
                    "With Secure Boot it may want the policy signed: see \"A signed IMA policy\" in docs/deployment.md.");
        }
        return String.join("\n", lines);
    }

    private boolean usesDracut() {
        return switch (distribution) {
            case RHEL, AMAZON -> true;
            case DEBIAN, UBUNTU -> host.has("/usr/bin/dracut");
            case OTHER -> !host.has("/usr/sbin/update-initramfs");
        };
    }

    private static List<String> withInitramfsTools() {
        return List.of(
                "  install initramfs-hook /etc/initramfs-tools/hooks/sporf-ima",
                "  install initramfs-script /etc/initramfs-tools/scripts/init-bottom/sporf-ima",
                "  update-initramfs -u && reboot");
    }

    private static List<String> withDracut() {
        return List.of(
                "  install -D -t /usr/lib/dracut/modules.d/98sporf-ima module-setup.sh initramfs-hook initramfs-script",
                "  dracut --force && reboot");
    }

    /** A path as one word for a shell. */
    static String quoted(Path path) {
        String name = Text.printable(path.toString());
        return PLAIN_WORD.matcher(name).matches() ? name : "'" + name.replace("'", "'\\''") + "'";
    }
}
