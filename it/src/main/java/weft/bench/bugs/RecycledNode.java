package weft.bench.bugs;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** ABA: a lock-free pool reuses its nodes. The top is taken and put back, so a late compare-and-set installs a next that is in use. */
public final class RecycledNode {
    private static final class Buffer {
        final AtomicBoolean inUse = new AtomicBoolean();
    }

    private static final class Node {
        final Buffer buffer;
        volatile @Nullable Node next;

        Node(Buffer buffer) {
            this.buffer = buffer;
        }
    }

    private final AtomicReference<@Nullable Node> top = new AtomicReference<>();
    private final boolean fixed;

    private RecycledNode(boolean fixed) {
        this.fixed = fixed;
    }

    private Node pop() {
        while (true) {
            Node node = top.get();
            if (node == null) {
                return new Node(new Buffer());
            }
            if (top.compareAndSet(node, node.next)) {
                return node;
            }
        }
    }

    private void push(Node node) {
        do {
            node.next = top.get();
        } while (!top.compareAndSet(node.next, node));
    }

    private Node borrow() {
        Node node = pop();
        if (node.buffer.inUse.getAndSet(true)) {
            throw new AssertionError("A buffer was lent twice");
        }
        return node;
    }

    private void giveBack(Node node) {
        node.buffer.inUse.set(false);
        push(fixed ? new Node(node.buffer) : node);
    }

    private void sendMessage() {
        Node header = borrow();
        Node body = borrow();
        giveBack(header);
        giveBack(body);
    }

    static void run(boolean fixed) throws Exception {
        RecycledNode pool = new RecycledNode(fixed);
        for (int i = 0; i < 4; i++) {
            pool.push(new Node(new Buffer()));
        }
        Together.run(pool::sendMessage, pool::sendMessage, pool::sendMessage);
    }

    public static void main(String[] args) throws Exception {
        run(false);
    }
}
