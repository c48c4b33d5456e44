package weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static weft.net.Sockets.LOOPBACK;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ConnectContractTest extends ContractFixture {
    @Test
    void bothEndsKnowTheirAddresses() {
        assertThat(client.getRemoteSocketAddress()).isEqualTo(server.getLocalSocketAddress());
        assertThat(peer.getRemoteSocketAddress()).isEqualTo(client.getLocalSocketAddress());
        assertThat(peer.getLocalSocketAddress()).isEqualTo(server.getLocalSocketAddress());
        assertThat(client.getChannel()).isNull();
        assertThat(client)
                .hasToString(
                        "Socket[addr=/127.0.0.1,port=" + server.getLocalPort() + ",localport=" + peer.getPort() + "]");
        assertThat(server).hasToString("ServerSocket[addr=/127.0.0.1,localport=" + server.getLocalPort() + "]");
    }

    @Test
    void addressesSurviveClose() throws IOException {
        int localPort = client.getLocalPort();
        client.close();
        server.close();
        assertThat(client.getRemoteSocketAddress()).isEqualTo(server.getLocalSocketAddress());
        assertThat(client.getLocalPort()).isEqualTo(localPort);
        assertThat(client.getLocalAddress().isAnyLocalAddress()).isTrue();
    }

    @Test
    void listenerReportsTheAddressThatItWasGiven() throws IOException {
        InetAddress named = InetAddress.getByAddress("named", LOOPBACK.getAddress());
        assertThat(sockets.listen(named, 0).getInetAddress()).isSameAs(named);
    }

    @Test
    void boundClientConnectsFromItsAddress() throws IOException {
        Socket socket = sockets.unconnected();
        socket.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.2"), 0));
        SocketAddress local = socket.getLocalSocketAddress();
        assertSocketException("Already bound", () -> socket.bind(null));
        socket.connect(server.getLocalSocketAddress());
        try (Socket accepted = server.accept()) {
            assertThat(accepted.getRemoteSocketAddress()).isEqualTo(local);
        }
    }

    @Test
    void portInUseIsABindExceptionAndTheSocketCanTryAgain() throws IOException {
        ServerSocket second = sockets.unbound();
        assertThatThrownBy(() -> second.bind(server.getLocalSocketAddress())).isInstanceOf(BindException.class);
        assertThatThrownBy(() -> sockets.unconnected().bind(server.getLocalSocketAddress()))
                .isInstanceOf(BindException.class);
        second.bind(new InetSocketAddress(LOOPBACK, 0));
        assertThat(sockets.connect(second).client().isConnected()).isTrue();
    }

    @Test
    void refusedConnectClosesTheSocket() throws IOException {
        server.close();
        Socket socket = sockets.unconnected();
        assertThatThrownBy(() -> socket.connect(server.getLocalSocketAddress()))
                .isExactlyInstanceOf(ConnectException.class)
                .hasMessage("Connection refused");
        assertThat(socket.isClosed()).isTrue();
    }

    @Test
    void unresolvedAddressIsAnUnknownHost() {
        assertThatThrownBy(() -> sockets.unconnected().connect(InetSocketAddress.createUnresolved("far.invalid", 80)))
                .isExactlyInstanceOf(UnknownHostException.class)
                .hasMessage("far.invalid");
    }

    @Test
    void connectTimesOut() throws IOException {
        SocketAddress unresponsive = sockets.unresponsive();
        Socket socket = sockets.unconnected();
        assertThatThrownBy(() -> socket.connect(unresponsive, 250))
                .isExactlyInstanceOf(SocketTimeoutException.class)
                .hasMessage("Connect timed out");
        assertThat(socket.isClosed()).isTrue();
    }

    @Test
    void acceptTimesOutAndTheListenerStaysUsable() throws IOException {
        server.setSoTimeout(1);
        assertThatThrownBy(server::accept)
                .isExactlyInstanceOf(SocketTimeoutException.class)
                .hasMessage("Accept timed out");
        server.setSoTimeout(30_000);
        assertThat(sockets.connect(server).peer().getSoTimeout()).isZero();
    }

    @Test
    void acceptWaitsForAClient() throws Exception {
        Socket socket = sockets.unconnected();
        Future<?> connected = onceBlocked(() -> socket.connect(server.getLocalSocketAddress()));
        try (Socket accepted = server.accept()) {
            connected.get();
            assertThat(accepted.getPort()).isEqualTo(socket.getLocalPort());
        }
    }

    @Test
    void callsOutOfOrderAreRefused() throws IOException {
        assertSocketException("Already connected", () -> client.connect(server.getLocalSocketAddress()));
        assertSocketException("Socket is not bound yet", sockets.unbound()::accept);
        assertSocketException("Socket is not connected", sockets.unconnected()::getInputStream);
        assertSocketException("Not connected", () -> sockets.unconnected().sendUrgentData(1));
    }

    @Test
    void ipv6Works() throws IOException {
        InetAddress loopback = InetAddress.ofLiteral("::1");
        assumeTrue(NetworkInterface.getByInetAddress(loopback) != null, "This machine has no IPv6 loopback");
        Sockets.Pair pair = sockets.connect(sockets.listen(loopback, 0));
        pair.client().getOutputStream().write(6);
        assertThat(pair.peer().getInputStream().read()).isEqualTo(6);
        assertThat(pair.peer().getInetAddress()).isEqualTo(loopback);
    }

    @Test
    void wildcardAddressMeansTheLocalHost() throws IOException {
        Socket socket = sockets.unconnected();
        socket.connect(new InetSocketAddress(server.getLocalPort()));
        assertThat(socket.getInetAddress()).isEqualTo(InetAddress.getLocalHost());
    }
}
