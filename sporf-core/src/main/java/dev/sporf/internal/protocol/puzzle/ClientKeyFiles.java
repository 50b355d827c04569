package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A client's private key, and a server's list of public ones: a key to a line, with blank lines and # comments. */
public final class ClientKeyFiles {
    /** The largest file that is worth reading: some 30,000 keys. */
    public static final int MAX_SIZE = 16 << 20;

    private static final String PUBLIC = "sporf-fvds-3072";
    private static final String PRIVATE = "sporf-fvds-3072-private";
    private static final int MODULUS_LENGTH = FvdsPublicKey.BITS / Byte.SIZE;
    private static final int PRIME_LENGTH = MODULUS_LENGTH / 2;

    private ClientKeyFiles() {}

    /** A line for a server's list. The name is for people, and may be empty. */
    public static String writePublic(FvdsPublicKey key, String name) {
        return (PUBLIC + " " + key.encoded().base64() + " " + Text.printable(name)).strip() + "\n";
    }

    public static String writePrivate(FvdsPrivateKey key) {
        return PRIVATE + " " + base64(key.p()) + " " + base64(key.q()) + "\n";
    }

    /** Reads a server's list. A {@link MalformedException} names the line. */
    public static List<FvdsPublicKey> readPublic(byte[] saved) {
        return lines(saved, ClientKeyFiles::publicKey);
    }

    /** Reads a client's key. A {@link MalformedException} names the line, and never shows it. */
    public static FvdsPrivateKey readPrivate(byte[] saved) {
        List<FvdsPrivateKey> keys = lines(saved, ClientKeyFiles::privateKey);
        if (keys.size() != 1) {
            throw new MalformedException("expected one private key, but found " + keys.size());
        }
        return keys.get(0);
    }

    private static <T> List<T> lines(byte[] saved, Function<String[], T> reader) {
        List<T> keys = new ArrayList<>();
        List<String> lines = SavedText.lines(SavedText.decode(saved));
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replace('\u00A0', ' ').strip();
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    keys.add(reader.apply(line.split("\\s+", -1)));
                }
            } catch (MalformedException e) {
                throw new MalformedException("line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        return keys;
    }

    private static FvdsPublicKey publicKey(String[] words) {
        if (words[0].equals(PRIVATE)) {
            throw new MalformedException("this is a private key, which stays with its client; list the public one");
        }
        if (!words[0].equals(PUBLIC) || words.length < 2) {
            throw new MalformedException("expected \"" + PUBLIC + "\", a key in base64, and an optional name");
        }
        for (int i = 2; i < words.length; i++) {
            if (words[i].contains(PUBLIC)) {
                throw new MalformedException("two keys are on one line");
            }
        }
        return new FvdsPublicKey(number(words[1], MODULUS_LENGTH));
    }

    private static FvdsPrivateKey privateKey(String[] words) {
        if (words[0].equals(PUBLIC)) {
            throw new MalformedException("this is a public key, but a client needs the private one");
        }
        if (!words[0].equals(PRIVATE) || words.length != 3) {
            throw new MalformedException("expected \"" + PRIVATE + "\" and two primes in base64");
        }
        BigInteger p = number(words[1], PRIME_LENGTH);
        BigInteger q = number(words[2], PRIME_LENGTH);
        if (!p.isProbablePrime(4) || !q.isProbablePrime(4)) {
            throw new MalformedException("the key is damaged: its numbers are not prime");
        }
        return new FvdsPrivateKey(p, q);
    }

    private static BigInteger number(String base64, int length) {
        byte[] bytes = Text.parseBase64(base64);
        if (bytes.length != length || bytes[0] >= 0) {
            throw new MalformedException("expected a number of exactly " + length * Byte.SIZE + " bits");
        }
        return new BigInteger(1, bytes);
    }

    private static String base64(BigInteger prime) {
        return Bytes.of(Enc.unsigned(prime, PRIME_LENGTH)).base64();
    }
}
