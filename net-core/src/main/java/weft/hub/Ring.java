package weft.hub;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A FIFO list whose elements are their own links, so that any of them can leave at once, and for free. */
@SuppressWarnings("ReferenceEquality") // Links are identities.
public final class Ring<N extends Ring.Node> {
    /** An element. It is in at most one ring at a time. */
    public static class Node {
        Node previous = this;
        Node next = this;
    }

    private final Node sentinel = new Node();
    private int size;

    public void add(N node) {
        node.previous = sentinel.previous;
        node.next = sentinel;
        sentinel.previous.next = node;
        sentinel.previous = node;
        size++;
    }

    /** Does nothing if the node is in no ring. */
    public void remove(N node) {
        if (node.next != node) {
            node.previous.next = node.next;
            node.next.previous = node.previous;
            node.previous = node;
            node.next = node;
            size--;
        }
    }

    public @Nullable N first() {
        return size == 0 ? null : element(sentinel.next);
    }

    /** The element after one that is in the ring, if any. Unlike {@link #toList}, this needs no memory. */
    public @Nullable N after(N node) {
        return node.next == sentinel ? null : element(node.next);
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** A copy, which stays whole while the ring changes. */
    public List<N> toList() {
        List<N> nodes = new ArrayList<>(size);
        for (Node node = sentinel.next; node != sentinel; node = node.next) {
            nodes.add(element(node));
        }
        return nodes;
    }

    @SuppressWarnings("unchecked") // Only add() links a node, and it takes an N.
    private N element(Node node) {
        return (N) node;
    }
}
