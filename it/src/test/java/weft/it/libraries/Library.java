package weft.it.libraries;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.time.Duration;
import java.util.List;

/** Someone else's library, with its default settings, as an application would use it. */
abstract class Library implements AutoCloseable {
    /** What a caller does while it holds whatever the library lends: a connection, a lock, a permit. */
    interface Holder {
        void hold(Echo echo) throws Exception;
    }

    /** Real I/O, over what is held. */
    interface Echo {
        /** Has the word come back, after a pause on the other side. */
        String echo(String word, Duration pause) throws Exception;
    }

    private final int capacity;
    private final List<AutoCloseable> resources;

    Library(int capacity, AutoCloseable... resources) {
        this.capacity = capacity;
        this.resources = List.of(resources);
    }

    /** How many can hold it at once. The rest wait. */
    final int capacity() {
        return capacity;
    }

    abstract void use(Holder holder) throws Exception;

    @Override
    public final void close() {
        resources.forEach(resource -> assertThatCode(resource::close).doesNotThrowAnyException());
    }
}
