package weft.sim.nio;

import java.lang.invoke.VarHandle;
import java.net.DatagramPacket;
import weft.hub.JdkAccess;
import weft.sim.tcp.Mailbox.Datagram;

/** A packet that is used again has room for more than it last held, which only its hidden fields can say. */
final class Packets {
    private static final VarHandle LENGTH = field("length");
    private static final VarHandle CAPACITY = field("bufLength");

    private Packets() {}

    static void fill(DatagramPacket packet, Datagram datagram) {
        int length = Math.min((int) CAPACITY.get(packet), datagram.bytes().length);
        System.arraycopy(datagram.bytes(), 0, packet.getData(), packet.getOffset(), length);
        LENGTH.set(packet, length);
        packet.setSocketAddress(datagram.sender());
    }

    private static VarHandle field(String name) {
        try {
            return JdkAccess.lookup().findVarHandle(DatagramPacket.class, name, int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK's DatagramPacket has no field '" + name + "'", e);
        }
    }
}
