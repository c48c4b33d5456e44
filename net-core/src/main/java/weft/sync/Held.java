package weft.sync;

/** A lock or a permit that a {@code try} block gives back. */
public interface Held extends AutoCloseable {
    @Override
    void close();
}
