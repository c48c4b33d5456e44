package weft.sim.nio;

import java.net.DatagramPacket;
import java.net.DatagramSocketImpl;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;

/** Every other constructor of DatagramSocket opens a channel. A {@link DatagramSocketView} overrides all that would come here. */
@SuppressWarnings({"deprecation", "removal"})
final class UnusedDatagramImpl extends DatagramSocketImpl {
    @Override
    protected void create() {
        throw new AssertionError();
    }

    @Override
    protected void bind(int port, InetAddress address) {
        throw new AssertionError();
    }

    @Override
    protected void send(DatagramPacket packet) {
        throw new AssertionError();
    }

    @Override
    protected int peek(InetAddress address) {
        throw new AssertionError();
    }

    @Override
    protected int peekData(DatagramPacket packet) {
        throw new AssertionError();
    }

    @Override
    protected void receive(DatagramPacket packet) {
        throw new AssertionError();
    }

    @Override
    protected void setTTL(byte hops) {
        throw new AssertionError();
    }

    @Override
    protected byte getTTL() {
        throw new AssertionError();
    }

    @Override
    protected void setTimeToLive(int hops) {
        throw new AssertionError();
    }

    @Override
    protected int getTimeToLive() {
        throw new AssertionError();
    }

    @Override
    protected void join(InetAddress group) {
        throw new AssertionError();
    }

    @Override
    protected void leave(InetAddress group) {
        throw new AssertionError();
    }

    @Override
    protected void joinGroup(SocketAddress group, NetworkInterface through) {
        throw new AssertionError();
    }

    @Override
    protected void leaveGroup(SocketAddress group, NetworkInterface through) {
        throw new AssertionError();
    }

    @Override
    protected void close() {
        throw new AssertionError();
    }

    @Override
    public void setOption(int id, Object value) {
        throw new AssertionError();
    }

    @Override
    public Object getOption(int id) {
        throw new AssertionError();
    }
}
