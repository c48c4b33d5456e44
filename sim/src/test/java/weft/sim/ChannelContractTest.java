package weft.sim;

import static java.net.StandardSocketOptions.IP_MULTICAST_TTL;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.AlreadyBoundException;
import java.nio.channels.AlreadyConnectedException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.NoConnectionPendingException;
import java.nio.channels.NotYetBoundException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChannelContractTest extends NioContract {
    private static final SocketAddress UNRESOLVED = InetSocketAddress.createUnresolved("nobody.invalid", 1);

    @Test
    void scattersAndGathers() throws Exception {
        Connection pair = connection();
        assertThat(pair.client().write(new ByteBuffer[] {bytes("x"), bytes("ab"), bytes(""), bytes("cde")}, 1, 3))
                .isEqualTo(5);
        ByteBuffer[] into = {ByteBuffer.allocate(0), ByteBuffer.allocateDirect(3), ByteBuffer.allocate(9)};
        assertThat(pair.server().read(into)).isEqualTo(5);
        assertThat(Arrays.stream(into).map(NioContract::text)).containsExactly("", "abc", "de");
        assertThat(pair.server().read(ByteBuffer.allocate(0))).isZero();
    }

    @Test
    void blockingWritesAreWholeAndDoNotMix() throws Exception {
        Connection pair = connection();
        pair.client().setOption(SO_SNDBUF, 65_536);
        pair.server().setOption(SO_RCVBUF, 65_536);
        int size = 1 << 20;
        Call<Integer> first = blocked(() -> pair.client().write(bytes("a".repeat(size))));
        Call<Integer> second = blocked(() -> pair.client().write(bytes("b".repeat(size))));
        assertThat(pair.server().socket().getInputStream().readNBytes(2 * size))
                .isEqualTo(bytes("a".repeat(size) + "b".repeat(size)).array());
        assertThat(List.of(first.result().get(), second.result().get())).containsOnly(size);
    }

    @Test
    void callsInTheWrongStateAreRefused() throws Exception {
        SocketChannel fresh = own(SocketChannel.open());
        assertThatThrownBy(() -> read(fresh)).isInstanceOf(NotYetConnectedException.class);
        assertThatThrownBy(() -> fresh.write(bytes(""))).isInstanceOf(NotYetConnectedException.class);
        assertThatThrownBy(fresh::shutdownOutput).isInstanceOf(NotYetConnectedException.class);
        assertThatThrownBy(fresh::finishConnect).isInstanceOf(NoConnectionPendingException.class);
        assertThatThrownBy(() -> fresh.connect(UNRESOLVED)).isInstanceOf(UnresolvedAddressException.class);
        assertThatThrownBy(own(ServerSocketChannel.open())::accept).isInstanceOf(NotYetBoundException.class);
        assertThatThrownBy(() -> listener().bind(ANY_PORT)).isInstanceOf(AlreadyBoundException.class);
        SocketChannel client = connection().client();
        assertThatThrownBy(() -> client.bind(ANY_PORT)).isInstanceOf(AlreadyBoundException.class);
        assertThatThrownBy(() -> client.connect(client.getRemoteAddress()))
                .isInstanceOf(AlreadyConnectedException.class);
        assertThatThrownBy(() -> client.read(bytes("a").asReadOnlyBuffer()))
                .isInstanceOf(IllegalArgumentException.class);
        client.close();
        assertThat(client.isConnected()).isFalse();
        assertThatThrownBy(() -> read(client)).isExactlyInstanceOf(ClosedChannelException.class);
        assertThatThrownBy(client::getLocalAddress).isExactlyInstanceOf(ClosedChannelException.class);
    }

    @Test
    void refusedConnectClosesTheChannel() throws Exception {
        SocketAddress deaf = own(SocketChannel.open()).bind(ANY_PORT).getLocalAddress();
        for (boolean blocking : List.of(true, false)) {
            SocketChannel client = own(SocketChannel.open());
            client.configureBlocking(blocking);
            assertThatThrownBy(() -> {
                        client.connect(deaf);
                        await(client, OP_CONNECT);
                        client.finishConnect();
                    })
                    .isInstanceOf(ConnectException.class);
            assertThat(client.isOpen()).isFalse();
        }
    }

    @Test
    void eachDirectionEndsByItself() throws Exception {
        Connection pair = connection();
        pair.client().shutdownOutput();
        assertThatThrownBy(() -> pair.client().write(bytes("a"))).isInstanceOf(ClosedChannelException.class);
        assertThat(pair.server().read(ByteBuffer.allocate(1))).isEqualTo(-1);
        pair.server().write(bytes("b"));
        assertThat(read(pair.client())).isEqualTo("b");
        Call<Integer> reader = blocked(() -> pair.client().read(ByteBuffer.allocate(1)));
        pair.client().shutdownInput();
        assertThat(reader.result().get()).isEqualTo(-1);
    }

    @Test
    void resetIsReportedToEachRead() throws Exception {
        Connection pair = connection();
        pair.server().setOption(SO_LINGER, 0).close();
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> read(pair.client()))
                    .isInstanceOf(SocketException.class)
                    .hasMessage("Connection reset");
        }
    }

    @Test
    void closeEndsABlockedCall() throws Exception {
        SocketChannel client = connection().client();
        ServerSocketChannel listener = listener();
        List<Call<?>> calls = List.of(blocked(() -> read(client)), blocked(listener::accept));
        client.close();
        listener.close();
        for (Call<?> call : calls) {
            assertThatThrownBy(call.result()::get).hasCauseExactlyInstanceOf(AsynchronousCloseException.class);
        }
    }

    @Test
    void interruptClosesOnlyABlockingChannel() throws Exception {
        Connection pair = connection();
        ServerSocketChannel listener = listener();
        for (Call<?> call : List.of(blocked(() -> read(pair.client())), blocked(listener::accept))) {
            call.thread().interrupt();
            assertThatThrownBy(call.result()::get).hasCauseInstanceOf(ClosedByInterruptException.class);
        }
        assertThat(pair.client().isOpen() || listener.isOpen()).isFalse();
        Thread.currentThread().interrupt();
        pair.server().configureBlocking(false);
        assertThat(read(pair.server())).isEmpty();
        pair.server().configureBlocking(true);
        assertThatThrownBy(() -> pair.server().write(bytes("a"))).isInstanceOf(ClosedByInterruptException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void portWithALiveConnectionIsFreeOnlyUnderReuseAddress() throws Exception {
        ServerSocketChannel listener = listener();
        SocketAddress address = listener.getLocalAddress();
        own(SocketChannel.open(address));
        own(listener.accept());
        ServerSocketChannel second = own(ServerSocketChannel.open());
        assertThatThrownBy(() -> second.bind(address)).isInstanceOf(BindException.class);
        listener.close();
        assertThatThrownBy(() -> second.setOption(SO_REUSEADDR, false).bind(address))
                .isInstanceOf(BindException.class);
        assertThat(second.setOption(SO_REUSEADDR, true).bind(address).getLocalAddress())
                .isEqualTo(address);
    }

    @Test
    void viewSharesItsChannelsOptions() throws Exception {
        SocketChannel channel = own(SocketChannel.open());
        Socket view = channel.socket();
        assertThat(channel.socket()).isSameAs(view);
        assertThat(view.getChannel()).isSameAs(channel);
        view.setTcpNoDelay(true);
        view.setKeepAlive(true);
        view.setSoLinger(true, 3);
        view.setTrafficClass(16);
        assertThat(List.of(
                        channel.getOption(TCP_NODELAY),
                        view.getKeepAlive(),
                        view.getSoLinger(),
                        view.getTrafficClass()))
                .isEqualTo(List.of(true, true, 3, 16));
        assertThatThrownBy(() -> view.setSendBufferSize(0)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> view.setTrafficClass(256)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> channel.getOption(IP_MULTICAST_TTL)).isInstanceOf(UnsupportedOperationException.class);
        view.close();
        assertThatThrownBy(view::getTcpNoDelay).isInstanceOf(SocketException.class);
    }

    @Test
    void viewsConnectAcceptAndTimeOut() throws Exception {
        ServerSocket server = own(ServerSocketChannel.open()).socket();
        assertThatThrownBy(server::accept).isInstanceOf(Exception.class).hasMessageContaining("not bound");
        server.bind(ANY_PORT);
        server.setSoTimeout(1);
        assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        server.setSoTimeout(0);
        Socket client = own(SocketChannel.open()).socket();
        assertThat(List.of(client.getPort(), client.getLocalPort())).containsExactly(0, -1);
        assertThatThrownBy(client::getInputStream).isInstanceOf(SocketException.class);
        client.connect(server.getLocalSocketAddress(), 60_000);
        Socket accepted = own(server.accept());
        assertThat(accepted.getRemoteSocketAddress()).isEqualTo(client.getLocalSocketAddress());
        InputStream input = client.getInputStream();
        client.setSoTimeout(1);
        assertThatThrownBy(input::read).isInstanceOf(SocketTimeoutException.class);
        client.setSoTimeout(0);
        accepted.getOutputStream().write(new byte[] {-1, 2});
        assertThat(List.of(input.read(), input.available())).containsExactly(255, 1);
        input.close();
        assertThat(client.isClosed() && client.isBound()).isTrue();
        assertThat(client.getPort()).isEqualTo(server.getLocalPort());
    }

    @Test
    void viewsThrowASocketsExceptions() throws Exception {
        SocketChannel channel = connection().client();
        Socket view = channel.socket();
        assertThatThrownBy(() -> view.connect(view.getRemoteSocketAddress())).isInstanceOf(SocketException.class);
        assertThatThrownBy(() -> view.bind(ANY_PORT)).isInstanceOf(SocketException.class);
        assertThatThrownBy(() -> own(SocketChannel.open()).socket().connect(UNRESOLVED))
                .isInstanceOf(UnknownHostException.class);
        channel.configureBlocking(false);
        assertThatThrownBy(view.getInputStream()::read).isInstanceOf(IllegalBlockingModeException.class);
        assertThatThrownBy(() -> view.getOutputStream().write(1)).isInstanceOf(IllegalBlockingModeException.class);
        ServerSocketChannel listener = listener();
        listener.configureBlocking(false);
        assertThatThrownBy(listener.socket()::accept).isInstanceOf(IllegalBlockingModeException.class);
    }
}
