package weft.sim;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SelectorContractTest extends NioContract {
    private SelectionKey register(SelectableChannel channel, int operations) throws IOException {
        return channel.configureBlocking(false).register(own(Selector.open()), operations);
    }

    private Pipe pipe() throws IOException {
        Pipe pipe = Pipe.open();
        own(pipe.source());
        own(pipe.sink());
        return pipe;
    }

    @Test
    void reportsConnectsAndAccepts() throws Exception {
        ServerSocketChannel listener = listener();
        SelectionKey accepting = register(listener, OP_ACCEPT);
        assertThat(accepting.selector().select(1)).isZero();
        assertThat(listener.accept()).isNull();
        SocketChannel client = own(SocketChannel.open());
        SelectionKey connecting = register(client, OP_CONNECT | OP_READ);
        if (!client.connect(listener.getLocalAddress())) {
            assertThat(connecting.selector().select()).isOne();
            assertThat(connecting.readyOps()).isEqualTo(OP_CONNECT);
            assertThat(client.finishConnect()).isTrue();
        }
        assertThat(accepting.selector().select()).isOne();
        assertThat(own(listener.accept()).isBlocking()).isTrue();
    }

    @Test
    void selectedKeyStaysAndCountsOnlyWhenItsReadySetGrows() throws Exception {
        Connection pair = connection();
        SelectionKey key = register(pair.client(), OP_READ | OP_WRITE);
        Selector selector = key.selector();
        assertThat(selector.select()).isOne();
        assertThat(key.readyOps()).isEqualTo(OP_WRITE);
        assertThat(selector.select()).isZero();
        pair.server().write(bytes("a"));
        await(pair.client(), OP_READ);
        assertThat(selector.selectNow()).isOne();
        assertThat(read(pair.client())).isEqualTo("a");
        assertThat(selector.selectNow()).isZero();
        assertThat(key.readyOps()).isEqualTo(OP_READ | OP_WRITE);
        assertThat(selector.selectedKeys().remove(key)).isTrue();
        assertThat(selector.selectNow()).isOne();
        assertThat(key.readyOps()).isEqualTo(OP_WRITE);
    }

    @Test
    void actionGetsEachReadyKeyAndLeavesTheSelectedSetAlone() throws Exception {
        SelectionKey key = register(pipe().sink(), OP_WRITE);
        Selector selector = key.selector();
        List<SelectionKey> given = new ArrayList<>();
        assertThat(selector.select(given::add) + selector.selectNow(given::add)).isEqualTo(2);
        assertThat(given).containsExactly(key, key);
        assertThat(selector.selectedKeys()).isEmpty();
        assertThatThrownBy(() -> selector.select(_ -> {
                    try {
                        selector.selectNow();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }))
                .hasMessage("select in progress");
    }

    @Test
    void misuseIsRefused() throws Exception {
        Pipe pipe = pipe();
        SelectionKey key = register(pipe.source(), OP_READ);
        Selector selector = key.selector();
        assertThatThrownBy(() -> selector.keys().clear()).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> selector.selectedKeys().add(key)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> key.interestOps(OP_WRITE)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> selector.select(-1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> pipe.sink().register(selector, 0)).isInstanceOf(IllegalBlockingModeException.class);
    }

    @Test
    void cancelledKeyLeavesAtTheNextSelect() throws Exception {
        SelectableChannel sink = pipe().sink();
        SelectionKey key = register(sink, OP_WRITE);
        Selector selector = key.selector();
        selector.select();
        key.cancel();
        assertThat(selector.keys()).containsExactly(key);
        assertThatThrownBy(key::readyOps).isInstanceOf(CancelledKeyException.class);
        assertThatThrownBy(() -> sink.register(selector, OP_WRITE)).isInstanceOf(CancelledKeyException.class);
        for (SelectionKey _ : selector.keys()) {
            assertThat(selector.selectNow()).isZero();
        }
        assertThat(selector.keys()).isEmpty();
        assertThat(selector.selectedKeys()).isEmpty();
        assertThat(sink.isRegistered()).isFalse();
        assertThat(sink.register(selector, OP_WRITE)).isNotEqualTo(key);
        assertThat(selector.select()).isOne();
    }

    @Test
    void oneChannelWakesSeveralSelectors() throws Exception {
        Pipe pipe = pipe();
        Call<Integer> first = blocked(register(pipe.source(), OP_READ).selector()::select);
        Call<Integer> second = blocked(register(pipe.source(), OP_READ).selector()::select);
        pipe.sink().write(bytes("a"));
        assertThat(List.of(first.result().get(), second.result().get())).containsOnly(1);
    }

    @Test
    void interestThatChangesDuringASelectCountsFromTheNext() throws Exception {
        SelectionKey key = register(pipe().sink(), 0);
        Call<Integer> select = blocked(key.selector()::select);
        key.interestOps(OP_WRITE);
        key.selector().wakeup();
        assertThat(select.result().get()).isZero();
        assertThat(key.selector().select()).isOne();
    }

    @Test
    void wakeUpIsKeptForOneSelect() throws Exception {
        Selector selector = own(Selector.open());
        assertThat(selector.wakeup().wakeup().select()).isZero();
        assertThat(selector.wakeup().selectNow()).isZero();
        Call<Integer> select = blocked(selector::select);
        assertThat(select.result()).isNotDone();
        selector.wakeup();
        assertThat(select.result().get()).isZero();
    }

    @Test
    void interruptEndsASelectAndIsKept() throws Exception {
        Selector selector = own(Selector.open());
        Call<Boolean> select = blocked(() -> selector.select() + selector.select() == 0 && Thread.interrupted());
        select.thread().interrupt();
        assertThat(select.result().get()).isTrue();
        assertThat(selector.isOpen()).isTrue();
    }

    @Test
    void closeEndsASelectAndFreesItsChannels() throws Exception {
        SelectionKey key = register(pipe().source(), OP_READ);
        Call<Integer> select = blocked(key.selector()::select);
        key.selector().close();
        assertThat(select.result().get()).isZero();
        assertThat(key.isValid() || key.channel().isRegistered()).isFalse();
        assertThat(key.channel().isOpen()).isTrue();
        assertThatThrownBy(key.selector()::keys).isInstanceOf(ClosedSelectorException.class);
        assertThatThrownBy(key.selector()::selectNow).isInstanceOf(ClosedSelectorException.class);
    }

    @Test
    void loopsThatPollLetOtherThreadsRun() throws Exception {
        Pipe pipe = pipe();
        Selector selector = register(pipe.source(), OP_READ).selector();
        Callable<Integer> write = () -> pipe.sink().write(bytes("a"));
        Thread.ofPlatform().start(new FutureTask<>(write));
        while (selector.selectNow() == 0) {
            assertThat(selector.selectedKeys()).isEmpty();
        }
        assertThat(read(pipe.source())).isEqualTo("a");
        Thread.ofPlatform().start(new FutureTask<>(write));
        ByteBuffer second = ByteBuffer.allocate(1);
        while (second.hasRemaining()) {
            pipe.source().read(second);
        }
        assertThat(text(second)).isEqualTo("a");
    }

    @Test
    void pipeFillsUpAndEnds() throws Exception {
        Pipe pipe = pipe();
        SelectionKey key = register(pipe.sink(), OP_WRITE);
        int written = pipe.sink().write(ByteBuffer.allocate(4 << 20));
        assertThat(key.selector().selectNow()).isZero();
        assertThat(pipe.source().read(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(written)}))
                .isEqualTo(written);
        assertThat(key.selector().selectNow()).isOne();
        Call<Integer> reader = blocked(() -> pipe.source().read(ByteBuffer.allocate(1)));
        key.selector().close();
        pipe.sink().close();
        assertThat(reader.result().get()).isEqualTo(-1);
    }

    @Test
    void pipeWithNoReaderIsBroken() throws Exception {
        Pipe pipe = pipe();
        pipe.source().close();
        assertThatThrownBy(() -> pipe.sink().write(bytes("a"))).hasMessage("Broken pipe");
    }
}
