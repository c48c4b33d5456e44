package weft.sim.nio;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import weft.sim.tcp.ByteQueue;
import weft.sim.tcp.Node;

/** A pipe within a host. It takes no time, and leaves no trace. */
final class MemoryPipe extends Pipe {
    private static final int CAPACITY = 64 * 1024;

    private final ByteQueue unread = new ByteQueue();
    private final Source source;
    private final Sink sink;
    private boolean sourceIsClosed;
    private boolean sinkIsClosed;

    MemoryPipe(MemoryTransport transport, Node.Life host) {
        source = new Source(transport, host);
        sink = new Sink(transport, host);
    }

    @Override
    public SourceChannel source() {
        return source;
    }

    @Override
    public SinkChannel sink() {
        return sink;
    }

    private void changed() {
        source.gate.changed();
        sink.gate.changed();
    }

    private final class Source extends SourceChannel implements MemoryKey.Source {
        private final Gate gate;

        Source(MemoryTransport transport, Node.Life host) {
            super(transport);
            gate = new Gate(transport, host, this, true);
        }

        @Override
        public Gate gate() {
            return gate;
        }

        @Override
        public int readyOperations() {
            return unread.size() > 0 || sinkIsClosed ? SelectionKey.OP_READ : 0;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            return (int) read(new ByteBuffer[] {into});
        }

        @Override
        public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
            return read(Buffers.range(buffers, offset, length));
        }

        @Override
        public long read(ByteBuffer[] buffers) throws IOException {
            gate.begin("Pipe.SourceChannel.read");
            if (!Buffers.haveRoom(buffers)) {
                return 0;
            }
            while (unread.size() == 0) {
                if (sinkIsClosed) {
                    return -1;
                } else if (!gate.awaitChange()) {
                    return 0;
                }
            }
            long count = 0;
            for (ByteBuffer buffer : buffers) {
                count += unread.moveTo(buffer);
            }
            changed();
            return count;
        }

        @Override
        @SuppressWarnings("EqualsHashCode") // Equality is identity.
        public int hashCode() {
            return gate.hash;
        }

        @Override
        public String toString() {
            return "a pipe's source";
        }

        @Override
        protected void implCloseSelectableChannel() {
            if (gate.transport.callerIsInside()) {
                sourceIsClosed = true;
                changed();
            }
        }

        @Override
        protected void implConfigureBlocking(boolean block) {}
    }

    private final class Sink extends SinkChannel implements MemoryKey.Source {
        private final Gate gate;

        Sink(MemoryTransport transport, Node.Life host) {
            super(transport);
            gate = new Gate(transport, host, this, true);
        }

        @Override
        public Gate gate() {
            return gate;
        }

        @Override
        public int readyOperations() {
            return unread.size() < CAPACITY || sourceIsClosed ? SelectionKey.OP_WRITE : 0;
        }

        @Override
        public int write(ByteBuffer from) throws IOException {
            return (int) write(new ByteBuffer[] {from});
        }

        @Override
        public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
            return write(Buffers.range(buffers, offset, length));
        }

        @Override
        public long write(ByteBuffer[] buffers) throws IOException {
            return gate.write("Pipe.SinkChannel.write", buffers, this::writeWhatFits);
        }

        @Override
        @SuppressWarnings("EqualsHashCode") // Equality is identity.
        public int hashCode() {
            return gate.hash;
        }

        @Override
        public String toString() {
            return "a pipe's sink";
        }

        @Override
        protected void implCloseSelectableChannel() {
            if (gate.transport.callerIsInside()) {
                sinkIsClosed = true;
                changed();
            }
        }

        @Override
        protected void implConfigureBlocking(boolean block) {}

        private int writeWhatFits(ByteBuffer[] buffers) throws IOException {
            if (sourceIsClosed) {
                throw new IOException("Broken pipe");
            }
            byte[] bytes = Buffers.gather(buffers, CAPACITY - unread.size());
            if (bytes.length > 0) {
                unread.add(ByteBuffer.wrap(bytes));
                changed();
            }
            return bytes.length;
        }
    }
}
