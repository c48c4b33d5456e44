package weft.net;

import static java.net.StandardSocketOptions.IP_MULTICAST_TTL;
import static java.net.StandardSocketOptions.IP_TOS;
import static java.net.StandardSocketOptions.SO_KEEPALIVE;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_REUSEPORT;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionContractTest extends ContractFixture {
    @Test
    void defaultsAreTheJdks() throws IOException {
        Socket socket = sockets.unconnected();
        assertThat(List.of(
                        socket.getTcpNoDelay(), socket.getKeepAlive(), socket.getOOBInline(), socket.getReuseAddress()))
                .containsOnly(false);
        assertThat(List.of(socket.getSoLinger(), socket.getSoTimeout(), socket.getTrafficClass()))
                .containsExactly(-1, 0, 0);
        assertThat(sockets.unbound().getReuseAddress()).isTrue();
    }

    @Test
    void oldAndNewApisSeeTheSameValues() throws IOException {
        client.setTcpNoDelay(true);
        client.setSoLinger(true, 7);
        client.setTrafficClass(0x10);
        client.setOption(SO_KEEPALIVE, true).setOption(SO_REUSEADDR, true).setOption(SO_RCVBUF, 20_000);
        assertThat(client.getOption(TCP_NODELAY)).isTrue();
        assertThat(client.getOption(SO_LINGER)).isEqualTo(7);
        assertThat(client.getOption(IP_TOS)).isEqualTo(0x10);
        assertThat(client.getKeepAlive() && client.getReuseAddress()).isTrue();
        assertThat(client.getReceiveBufferSize()).isEqualTo(20_000);
        client.setSoLinger(false, 7);
        assertThat(client.getOption(SO_LINGER)).isEqualTo(-1);
    }

    @Test
    void optionsSetBeforeTheConnectStay() throws IOException {
        Socket socket = sockets.unconnected().setOption(TCP_KEEPIDLE, 77);
        socket.setSendBufferSize(30_000);
        socket.setOOBInline(true);
        socket.connect(server.getLocalSocketAddress());
        assertThat(socket.getOption(TCP_KEEPIDLE)).isEqualTo(77);
        assertThat(socket.getSendBufferSize()).isEqualTo(30_000);
        assertThat(socket.getOOBInline()).isTrue();
    }

    @Test
    void supportedOptionsAreTheJdksAndEachCanBeRead() throws IOException {
        assertThat(client.supportedOptions())
                .map(SocketOption::name)
                .contains(
                        "IP_TOS", "SO_KEEPALIVE", "SO_LINGER", "SO_RCVBUF", "SO_SNDBUF", "TCP_NODELAY", "TCP_KEEPCOUNT")
                .doesNotContain("SO_OOBINLINE");
        assertThat(server.supportedOptions())
                .map(SocketOption::name)
                .contains("IP_TOS", "SO_RCVBUF", "SO_REUSEADDR", "SO_REUSEPORT")
                .doesNotContain("SO_LINGER", "TCP_NODELAY");
        for (SocketOption<?> option : client.supportedOptions()) {
            assertThat(client.getOption(option)).isInstanceOf(option.type());
        }
        for (SocketOption<?> option : server.supportedOptions()) {
            assertThat(server.getOption(option)).isInstanceOf(option.type());
        }
    }

    @Test
    void listenersTypeOfServicePassesToWhatItAccepts() throws IOException {
        ServerSocket listener = sockets.unbound().setOption(IP_TOS, 0x13);
        listener.bind(new InetSocketAddress(Sockets.LOOPBACK, 0));
        assertThat(listener.getOption(IP_TOS)).isEqualTo(0x10);
        assertThat(sockets.connect(listener).peer().getTrafficClass()).isEqualTo(0x10);
    }

    @Test
    void listenersCanShareAPort() throws IOException {
        ServerSocket first = sockets.unbound().setOption(SO_REUSEPORT, true);
        ServerSocket second = sockets.unbound().setOption(SO_REUSEPORT, true);
        first.bind(new InetSocketAddress(Sockets.LOOPBACK, 0));
        second.bind(first.getLocalSocketAddress());
        assertThat(second.getLocalPort()).isEqualTo(first.getLocalPort());
    }

    @Test
    void badOptionsAndValuesAreRefused() {
        assertThatThrownBy(() -> client.getOption(IP_MULTICAST_TTL)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> server.setOption(TCP_NODELAY, true)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> client.setOption(SO_RCVBUF, -1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> client.setOption(SO_LINGER, null)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> server.setOption(IP_TOS, 256)).hasMessage("Invalid IP_TOS value");
        assertThatThrownBy(() -> server.setOption(IP_TOS, null)).hasMessage("Invalid value 'null'");
    }
}
