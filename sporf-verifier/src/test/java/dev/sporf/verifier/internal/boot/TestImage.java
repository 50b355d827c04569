package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A unified kernel image whose sections hold texts. */
public final class TestImage {
    private static final int TABLE = 328;
    private static final int HEADERS = 1024;
    private static final int SLOT = 256;

    private final List<Map.Entry<String, String>> sections = new ArrayList<>();

    public static TestImage of(String stub, String commandLine) {
        return new TestImage()
                .with(".sdmagic", "#### LoaderInfo: systemd-stub " + stub + " ####\0")
                .with(".sbat", "sbat")
                .with(".cmdline", commandLine)
                .with(".linux", "kernel");
    }

    TestImage with(String name, String content) {
        sections.add(Map.entry(name, content));
        return this;
    }

    TestImage without(String name) {
        sections.removeIf(section -> section.getKey().equals(name));
        return this;
    }

    static int row(int section) {
        return TABLE + 40 * section;
    }

    public byte[] bytes() {
        ByteBuffer file = ByteBuffer.allocate(HEADERS + SLOT * sections.size()).order(ByteOrder.LITTLE_ENDIAN);
        file.putChar(0, (char) 0x5a4d).putInt(0x3c, 64).putInt(64, 0x4550);
        file.putChar(70, (char) sections.size()).putChar(84, (char) 240).putChar(88, (char) 0x20b);
        file.putInt(148, HEADERS).putInt(196, 16);
        for (int i = 0; i < sections.size(); i++) {
            byte[] content = sections.get(i).getValue().getBytes(UTF_8);
            int offset = HEADERS + SLOT * i;
            file.put(row(i), sections.get(i).getKey().getBytes(UTF_8)).put(offset, content);
            file.putInt(row(i) + 8, content.length).putInt(row(i) + 12, offset);
            file.putInt(row(i) + 16, SLOT).putInt(row(i) + 20, offset);
        }
        return file.array();
    }
}
