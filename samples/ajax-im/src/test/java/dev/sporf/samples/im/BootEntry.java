package dev.sporf.samples.im;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;

/** Does to a new OVMF's variables what {@code efibootmgr --create --unicode} and {@code --bootnext} would. */
final class BootEntry {
    private static final Path EMPTY_STORE = Path.of("/usr/share/OVMF/OVMF_VARS_4M.fd");
    private static final int FIRST_VARIABLE = 0x64;
    private static final byte[] GLOBAL_GUID = HexFormat.of().parseHex("61dfe48bca93d211aa0d00e098032b8c");
    private static final int END_OF_PATH = 0x0004ff7f;

    private BootEntry() {}

    static void write(Path variables, String commandLine) throws IOException {
        byte[] file = text("\\EFI\\BOOT\\BOOTX64.EFI");
        ByteBuffer option = ByteBuffer.allocate(1024).order(LITTLE_ENDIAN);
        option.putInt(/* active */ 1).putShort((short) (file.length + 8)).put(text("Other arguments"));
        option.putShort(/* a file's path */ (short) 0x0404).putShort((short) (file.length + 4));
        option.put(file).putInt(END_OF_PATH).put(text(commandLine));

        ByteBuffer store = ByteBuffer.wrap(Files.readAllBytes(EMPTY_STORE)).order(LITTLE_ENDIAN);
        store.position(FIRST_VARIABLE);
        add(store, "Boot0100", Arrays.copyOf(option.array(), option.position()));
        add(store, "BootNext", new byte[] {0x00, 0x01});
        Files.write(variables, store.array());
    }

    private static void add(ByteBuffer store, String name, byte[] value) {
        store.putInt(/* start mark, and the state "added" */ 0x003f55aa).putInt(/* kept, and readable */ 7);
        store.put(/* not authenticated */ new byte[28]);
        store.putInt(text(name).length).putInt(value.length).put(GLOBAL_GUID);
        store.put(text(name)).put(value);
        store.position((store.position() + 3) & ~3);
    }

    private static byte[] text(String text) {
        return (text + '\0').getBytes(UTF_16LE);
    }
}
