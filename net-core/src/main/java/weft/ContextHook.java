package weft;

/** A hook that {@link Weft#carryContext} has added. To close it removes it. */
public interface ContextHook extends AutoCloseable {
    @Override
    void close();
}
