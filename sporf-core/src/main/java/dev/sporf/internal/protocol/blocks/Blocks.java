package dev.sporf.internal.protocol.blocks;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** How a file is cut into blocks. The last may be short, and an empty file has none. */
public record Blocks(long size, int blockSize) {
    /** The least power of two that makes a file's tree less than 1% of the file. */
    public static final int MIN_BLOCK_SIZE = 1 << 12;

    public static final int MAX_BLOCK_SIZE = 1 << 20;
    public static final int MAX_COUNT = 1 << 22;

    /** Blocks within the protocol's limits. */
    public static Blocks checked(long size, long blockSize) {
        if (blockSize < MIN_BLOCK_SIZE || blockSize > MAX_BLOCK_SIZE) {
            throw new MalformedException(
                    "blockSize must be from " + MIN_BLOCK_SIZE + " to " + MAX_BLOCK_SIZE + ", not " + blockSize);
        }
        if (size > blockSize * MAX_COUNT) {
            throw new MalformedException("a file may have " + MAX_COUNT + " blocks at most; use a larger blockSize");
        }
        return new Blocks(size, (int) blockSize);
    }

    public int count() {
        return (int) ((size + blockSize - 1) / blockSize);
    }

    /** Where a block starts; for the one after the last, the file's size. */
    public long offset(int index) {
        return Math.min(size, (long) index * blockSize);
    }

    public int length(int index) {
        return (int) (offset(index + 1) - offset(index));
    }

    /** Hands over each block's leaf hash, and returns whether the content had exactly this size. */
    public boolean hash(InputStream content, Consumer<Hash> leaves) throws IOException {
        byte[] block = new byte[blockSize];
        for (int index = 0; index < count(); index++) {
            int length = length(index);
            if (content.readNBytes(block, 0, length) < length) {
                return false;
            }
            leaves.accept(Leaves.block(block, 0, length));
        }
        return content.read() < 0;
    }
}
