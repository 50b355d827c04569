package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystems;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import jdk.net.ExtendedSocketOptions;

/** Who is at the other end of a Unix socket, by the kernel's word. */
public final class PeerUsers {
    private PeerUsers() {}

    /** The user that connected, or that listens. */
    public static UserPrincipal of(SocketChannel socket) throws IOException {
        if (!socket.supportedOptions().contains(ExtendedSocketOptions.SO_PEERCRED)) {
            throw new RefusedException("this system cannot tell who is at the other end of a socket (SO_PEERCRED)");
        }
        return socket.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
    }

    /** Finds a user by name or by number. Two users are equal if their numbers are. */
    public static UserPrincipal named(String user, String property) throws IOException {
        try {
            return FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(user);
        } catch (UserPrincipalNotFoundException e) {
            throw new RefusedException(property + " names " + Text.printable(user) + ", but there is no such user");
        }
    }
}
